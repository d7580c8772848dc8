"""Quotes ranked on one horizon, and how far each fact would have to move to change the order. No rate is forecast."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import groupby, islice

from hdis_shared.base.errors import UserError
from hdis_shared.base.formats import counted
from hdis_shared.base.frozen import settle
from hdis_shared.base.money import ZERO, cents
from hdis_shared.mortgage.quote_cost import QuoteOnLoan
from hdis_shared.mortgage.quotes import Lead, LoanQuote, RankedQuote, Ranking, RenewalTie
from hdis_shared.mortgage.rules import rules_on
from hdis_shared.mortgage.schedule import Loan, trigger_rate

_RATES = range(40_001)  # in thousandths of a point


@dataclass(frozen=True)
class _Race:
    """The quotes that can still be taken, by their place among all of them."""

    offers: dict[int, QuoteOnLoan]
    horizon: int
    leaves: bool

    def cost(self, offer: QuoteOnLoan) -> Decimal:
        return cents(offer.leaving(self.horizon).cost) if self.leaves else offer.cost_of_keeping(self.horizon)

    def order(self) -> list[int]:
        return sorted(self.offers, key=lambda place: self.cost(self.offers[place]))

    def rate_to_match(self, offer: QuoteOnLoan, rival: QuoteOnLoan) -> float | None:
        return _highest_rate(lambda rate: self.cost(offer.at_rate(rate)), self.cost(rival))


def rank_quotes(
    quotes: Sequence[LoanQuote],
    loan: float,
    years: int,
    day: date,
    prime: float | None = None,
    leave_after: int | None = None,
    closing: date | None = None,
) -> Ranking:
    """Over `leave_after` months with the cost of leaving then, or else over the shortest term."""
    _check(quotes, loan, years, prime, leave_after)
    rules, months = rules_on(day), max(leave_after or 0, *(quote.term_months for quote in quotes))
    offers = [
        QuoteOnLoan(
            quote, Loan(cents(loan), _rate(quote, prime), years, quote.frequency, quote.compounding), rules, months
        )
        for quote in quotes
    ]
    live = {place: offer for place, offer in enumerate(offers) if not _ends_before(offer.terms, day)}
    running = live or dict(enumerate(offers))
    race = _Race(running, leave_after or min(o.terms.term_months for o in running.values()), bool(leave_after))
    order = race.order()
    monthly = {place: replace(o, loan=replace(o.loan, frequency="monthly")) for place, o in running.items()}
    return Ranking(
        as_of=day,
        loan=loan,
        amortization_years=years,
        prime=prime,
        leave_after=leave_after,
        horizon_months=race.horizon,
        quotes=tuple(
            _ranked(place, offer, label, race, order, day, closing)
            for place, (offer, label) in enumerate(zip(offers, _labels(offers), strict=True))
        ),
        best=order[0],
        best_if_monthly=replace(race, offers=monthly).order()[0],
        leads=tuple(_leads(race, order)),
        renewal_tie=_renewal_tie(race, order),
    )


def _check(quotes: Sequence[LoanQuote], loan: float, years: int, prime: float | None, leave_after: int | None) -> None:
    if not quotes:
        raise UserError("There is no quote to rank. Add at least one.")
    if loan < 1:
        raise UserError("Nothing is borrowed, so there is no loan to quote on. Lower the down payment.")
    if leave_after is not None and not 1 <= leave_after <= 12 * years:
        raise UserError(f"You cannot leave after {leave_after} months. Give a number from 1 to {12 * years}.")
    for quote in quotes:
        if quote.term_months > 12 * years:
            raise UserError(
                f"{quote.lender}'s term of {counted(quote.term_years, 'year')} is longer than the loan, which is "
                f"repaid in {counted(years, 'year')}. Shorten the term, or take longer to repay."
            )
        if quote.variable and prime is None:
            raise UserError(f"{quote.lender}'s rate follows prime. Give today's prime rate, from any bank's site.")
        if _rate(quote, prime) < 0:
            raise UserError(f"{quote.lender}'s rate comes out below zero. Check it, and the prime rate.")


def _rate(quote: LoanQuote, prime: float | None) -> float:
    return settle(quote.rate + (prime or 0)) if quote.variable else quote.rate


def _ends_before(quote: LoanQuote, day: date | None) -> bool:
    return bool(quote.expires and day and quote.expires < day)


def _labels(offers: Sequence[QuoteOnLoan]) -> Iterator[str]:
    lenders = [offer.terms.lender for offer in offers]
    described = [
        f"{o.terms.lender} ({o.terms.term_years:.3g}-year {'variable' if o.terms.variable else 'fixed'})"
        for o in offers
    ]
    for place, (lender, label) in enumerate(zip(lenders, described, strict=True)):
        if lenders.count(lender) == 1:
            yield lender
        else:
            yield label if described.count(label) == 1 else f"{lender} (quote {place + 1})"


def _highest_rate(cost_at: Callable[[float], Decimal], budget: Decimal) -> float | None:
    """The highest rate that costs no more than `budget`; None if it is outside any that a lender could charge."""
    count = bisect_left(_RATES, True, key=lambda rate: cost_at(rate / 1000) > budget)
    return (count - 1) / 1000 if 0 < count < len(_RATES) else None


def _ranked(
    place: int, offer: QuoteOnLoan, label: str, race: _Race, order: list[int], day: date, closing: date | None
) -> RankedQuote:
    terms, loan, term = offer.terms, offer.loan, offer.terms.term_months
    fixed = next((race.offers[each] for each in order if not race.offers[each].terms.variable), None)
    tying = race.rate_to_match(offer, fixed) if terms.variable and fixed else None
    return RankedQuote(
        place=place,
        lender=terms.lender,
        label=label,
        terms=terms,
        rate=loan.rate,
        payment=float(loan.payment),
        interest=float(offer.interest(term)),
        balance=float(offer.balance(term)),
        cash_back=float(offer.cash_back),
        cost=float(offer.cost_of_keeping(term)),
        apr=offer.apr,
        horizon_cost=float(race.cost(offer)),
        rank=order.index(place) + 1 if place in order else None,
        expired=_ends_before(terms, day),
        expires_before_closing=_ends_before(terms, closing),
        leaving=offer.leaving(race.horizon if race.leaves else race.horizon // 2),
        cost_by_month=tuple(offer.leaving(month).cost for month in range(1, term + 1)),
        trigger_rate=round(trigger_rate(loan.payment, loan.per_year, loan.principal), 3) if terms.variable else None,
        prime_rise_to_tie=None if tying is None else round(tying - loan.rate, 3),
        rate_to_win=race.rate_to_match(offer, race.offers[order[0]]) if place in order[1:] else None,
    )


def _leads(race: _Race, order: list[int]) -> Iterator[Lead]:
    """Until the longest term ends. A shorter one runs on at its rate, as it does when ranked on leaving."""
    months = range(1, max(offer.terms.term_months for offer in race.offers.values()) + 1)

    def cheapest(month: int) -> int:
        return min(order, key=lambda place: race.offers[place].leaving(month).cost)

    for place, run in groupby(months, cheapest):
        if place != order[0]:
            span = list(run)
            yield Lead(quote=place, first_month=span[0], last_month=span[-1])


def _renewal_tie(race: _Race, order: list[int]) -> RenewalTie | None:
    """Between the best quote and the best of those with another term."""
    term = {place: race.offers[place].terms.term_months for place in order}
    other = next((place for place in order if term[place] != term[order[0]]), None)
    if other is None or race.leaves:
        return None
    shorter, longer = sorted((order[0], other), key=term.__getitem__)
    first, done = race.offers[shorter], term[shorter]
    renewed = replace(first.loan, principal=first.balance(done), years=first.loan.years - done / 12)
    count = (term[longer] - done) * renewed.per_year // 12

    def interest(rate: float) -> Decimal:
        return sum((each.interest for each in islice(replace(renewed, rate=rate).instalments(), count)), ZERO)

    rate = _highest_rate(interest, race.offers[longer].cost_of_keeping(term[longer]) - first.cost_of_keeping(done))
    return None if rate is None else RenewalTie(shorter=shorter, longer=longer, rate=rate)
