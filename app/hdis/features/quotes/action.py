"""Lenders' quotes: keeping a buyer's, and ranking them on one loan."""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

from hdis.features.call.decide import DecisionRequest
from hdis.features.cost.fields import LOAN, LOAN_OPTIONS
from hdis.features.cost.typed_purchase import (
    GoingFor,
    going_for,
    read_purchase,
    refuse_if_forbidden,
    stored_market,
    whose,
)
from hdis.features.quotes import words
from hdis.features.quotes.store import QuoteBook
from hdis.home import Home
from hdis_shared.base.errors import FieldError, UserError
from hdis_shared.base.money import given
from hdis_shared.buyers.profile import Profile
from hdis_shared.forms.merging import Submission
from hdis_shared.forms.reading import Fields, read_values, tidied
from hdis_shared.mortgage.pricing import Pricer
from hdis_shared.mortgage.quote_parsing import QUOTE_FIELDS, load_quotes, parse_quote
from hdis_shared.mortgage.quotes import LoanQuote, Ranking
from hdis_shared.mortgage.ranking import rank_quotes
from hdis_shared.mortgage.rules import rules_on
from hdis_shared.policy.schema import Policy


class ComparedQuotes(Ranking):
    price: float
    down_payment: float
    insurance_premium: float  # part of the loan
    winner: str
    why: str
    what_would_change: tuple[str, ...]
    warnings: tuple[str, ...]
    sample: bool = False  # any market figure in it is synthetic


def rank(
    quotes: Sequence[LoanQuote],
    profile: Profile,
    typed: Mapping[str, object],
    market: GoingFor,
    day: date,
    policy: Policy,
) -> ComparedQuotes:
    """`typed` holds profile keys and `LOAN_OPTIONS`. A mistake in one of them is a `FieldError`."""
    profile, options = read_purchase(profile, typed, LOAN_OPTIONS)
    prime, leave_after, closing = prime_for(quotes, None, options["prime"]), options["leave_after"], options["closing"]
    # The rate matters to the loan's size only through the penalty on a home to sell.
    quoted_rate = min((quote.rate + (prime or 0) if quote.variable else quote.rate for quote in quotes), default=0.0)
    going = going_for(profile, market, rate=max(0.0, quoted_rate))
    rules = rules_on(day)
    priced = Pricer(profile, going, rules, policy.buyer).as_planned()
    refuse_if_forbidden(priced, rules, day)
    ranking = rank_quotes(quotes, float(priced.closing.loan), priced.deal.years, day, prime, leave_after, closing)
    return ComparedQuotes(
        **dict(ranking),
        price=float(priced.deal.price),
        down_payment=float(priced.deal.down),
        insurance_premium=float(priced.closing.insurance_premium),
        winner=ranking.quotes[ranking.best].lender,
        why=words.why(ranking),
        what_would_change=tuple(words.what_would_change(ranking)),
        warnings=tuple(words.warnings(ranking)),
    )


def compare(home: Home, request: DecisionRequest, file: Path | None, typed: Mapping[str, object]) -> ComparedQuotes:
    """The quotes in `file`; with none, those kept for the buyer, on the loan kept with them."""
    if file:
        quotes, profile = load_quotes(file), whose(home, request).profile
    else:
        buyer, book = home.buyer(request.buyer), QuoteBook(home.settings)
        quotes, typed = [kept.quote for kept in book.quotes(buyer.id)], {**book.loan(buyer.id), **typed}
        profile = whose(home, request).profile if request.profile else buyer.profile
        if not quotes:
            raise UserError("No quotes are kept for this buyer. Name a file of them, or add some on the Quotes page.")
    market = stored_market(home, request, needs=("price",))
    ranked = rank(quotes, profile, typed, market, request.as_of or home.today(), home.policy())
    return ranked.model_copy(update={"sample": home.settings.sample})


def as_shown(fields: Fields, typed: Mapping[str, str]) -> dict[str, str]:
    return {key: text for key, field in fields.items() if (text := tidied(field, typed.get(key, "")))}


def loan_after(home: Home, buyer: str, sent: Submission) -> dict[str, str]:
    """The kept loan with what was changed, each value checked."""
    now = as_shown(LOAN, QuoteBook(home.settings).loan(buyer))
    loan = now | sent.onto(now)
    read_values(LOAN, loan)
    return as_shown(LOAN, loan)


def keep_quote(home: Home, buyer: str, sent: Submission, prime: str, number: int | None = None) -> LoanQuote:
    """A new quote, or a correction of the one with this number."""
    book = QuoteBook(home.settings)
    now = {} if number is None else as_shown(QUOTE_FIELDS, book.quote(buyer, number).typed)
    typed = now | sent.onto(now)
    quote, values = parse_quote(typed), as_shown(QUOTE_FIELDS, typed)
    book.keep(buyer, values, quote, number, prime_for([quote], prime, book.for_properties(buyer).prime))
    return quote


def prime_for(quotes: Sequence[LoanQuote], typed: str | None, kept: float | None) -> float | None:
    """The prime rate that came with new quotes, or else the one that is kept. A variable quote needs one."""
    prime = given(read_values(LOAN_OPTIONS, {"prime": typed})["prime"], kept)
    if prime is None and (variable := next((quote for quote in quotes if quote.variable), None)):
        raise FieldError(
            {"prime": f"{variable.lender}'s rate is variable. Give today's prime rate, from any bank's site."}
        )
    return prime
