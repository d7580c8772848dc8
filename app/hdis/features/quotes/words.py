"""A ranking of quotes in words."""

import math
from collections.abc import Iterator

from hdis.features.quotes.store import QuoteRemoval
from hdis_shared.base.formats import counted, day_name, dollars, listed
from hdis_shared.base.frozen import settle
from hdis_shared.base.money import dollars_up
from hdis_shared.mortgage.quote_parsing import FREQUENCY_LABELS
from hdis_shared.mortgage.quotes import Lead, RankedQuote, Ranking

COST = "A quote's cost is its interest and fees, less cash back. Repaying the loan itself is not a cost."
APR = (
    "The APR counts interest and fees, but not cash back or mortgage insurance. "
    "With half-yearly compounding it can be a little under the rate."
)
NO_FORECAST = "Every figure keeps rates where they are today. None is a forecast, or a lender's own statement."


def span(months: int) -> str:
    return counted(months // 12, "year") if months % 12 == 0 else counted(months, "month")


def rate(percent: float) -> str:
    return f"{percent:.3f}".removesuffix("0") + "%"


def kind(quote: RankedQuote) -> str:
    """Like "4.19% fixed for 5 years"."""
    terms = quote.terms
    spread = f" {'+' if terms.rate > 0 else '-'} {abs(terms.rate):g}" if terms.rate else ""
    how = f"variable (prime{spread})" if terms.variable else "fixed"
    return f"{rate(quote.rate)} {how} for {span(terms.term_months)}"


def removal(removed: QuoteRemoval) -> str:
    quote = removed.newest
    if removed.size > 1:
        return f"Removed {counted(removed.size, 'quote')} from {quote.lender}."
    how = "variable" if quote.variable else f"{rate(quote.rate)} fixed"
    return f"Removed {quote.lender}'s quote, {how} for {span(quote.term_months)}."


def frequency(quote: RankedQuote) -> str:
    return FREQUENCY_LABELS[quote.terms.frequency]


def loan(ranking: Ranking, price: float, down: float) -> str:
    insured = " with its mortgage insurance" if round(ranking.loan + down - price) > 0 else ""
    return (
        f"{dollars(price)} with {dollars_up(down)} down is a loan of {dollars(ranking.loan)}{insured}, "
        f"over {counted(ranking.amortization_years, 'year')}."
    )


def over_its_term(quote: RankedQuote) -> str:
    fees = [f"{dollars(quote.terms.fees)} of fees"] if quote.terms.fees else []
    paid = listed([f"{dollars(quote.interest)} of interest", *fees])
    back = f", less {dollars(quote.cash_back)} of cash back" if quote.cash_back else ""
    return f"Over its {span(quote.terms.term_months)} you pay {paid}{back}, and then owe {dollars(quote.balance)}."


def horizon(ranking: Ranking) -> str:
    if ranking.leave_after:
        return f"if you leave after {span(ranking.horizon_months)}"
    return f"over {span(ranking.horizon_months)}"


def why(ranking: Ranking) -> str:
    """One sentence: who wins, by how much, and on what."""
    best, *others = (quote for quote in ranking.in_order if quote.rank)
    if not others:
        only = "the only quote still open" if len(ranking.quotes) > 1 else "the only quote"
        return f"{best.label} is {only}. It costs {dollars(best.horizon_cost)} {horizon(ranking)}."
    second = others[0]
    if (lead := second.horizon_cost - best.horizon_cost) < 0.5:
        return f"{best.label} and {second.label} cost the same {horizon(ranking)}, so choose on their other terms."
    mine, theirs = _parts(best, ranking), _parts(second, ranking)
    edges = {part: theirs[part] - mine[part] for part in mine}
    gains = [
        _edge(part, best, second, better=True) for part in sorted(edges, key=lambda p: -edges[p]) if edges[part] >= 0.5
    ]
    losses = [_edge(part, best, second, better=False) for part in edges if edges[part] <= -0.5]
    reason = (f", thanks to {listed(gains)}" if gains else "") + (f", despite {listed(losses)}" if losses else "")
    return f"{best.label} costs {dollars(lead)} less than {second.label} {horizon(ranking)}{reason}."


def _parts(quote: RankedQuote, ranking: Ranking) -> dict[str, float]:
    if ranking.leave_after:
        leaving = quote.leaving
        parts = {"fees": quote.terms.fees, "cash back": leaving.clawback - quote.cash_back, "penalty": leaving.penalty}
    else:
        share = min(1.0, ranking.horizon_months / quote.terms.term_months)
        parts = {"fees": quote.terms.fees * share, "cash back": -quote.cash_back * share}
    return {"interest": quote.horizon_cost - sum(parts.values()), **parts}


def _edge(part: str, best: RankedQuote, second: RankedQuote, *, better: bool) -> str:
    if part == "interest":
        if best.rate != second.rate and (best.rate < second.rate) == better:
            return "its lower rate" if better else "its higher rate"
        if best.terms.frequency != second.terms.frequency:
            return "its faster payments" if better else "its slower payments"
        return "compounding less often" if better else "compounding more often"
    good, bad = {
        "fees": ("its lower fees", "its fees"),
        "cash back": ("its cash back", "less cash back"),
        "penalty": ("its smaller penalty", "its larger penalty"),
    }[part]
    return good if better else bad


def what_would_change(ranking: Ranking) -> list[str]:
    quotes, best = ranking.quotes, ranking.quotes[ranking.best]
    lines = list(_if_prime_moved(ranking))
    lines += [_if_you_left(lead, ranking) for lead in ranking.leads[:2]]
    if tie := ranking.renewal_tie:
        shorter, longer = quotes[tie.shorter], quotes[tie.longer]
        lines.append(
            f"Over {span(longer.terms.term_months)}, {shorter.label} beats {longer.label} only if you can renew "
            f"below {tie.rate:.2f}% when its {span(shorter.terms.term_months)} are up."
        )
    if ranking.best_if_monthly != ranking.best:
        lines.append(
            f"Paid monthly like for like, {quotes[ranking.best_if_monthly].label} would be the cheapest. "
            "Ask each lender for the same payments."
        )
    second = next((quote for quote in quotes if quote.rank == 2), None)
    if second and second.rate_to_win is not None and second.horizon_cost - best.horizon_cost >= 0.5:
        asking = math.floor(settle(100 * second.rate_to_win)) / 100
        lines.append(
            f"{second.label} would win at {asking:.2f}% instead of {rate(second.rate)}, so it is worth asking."
        )
    return lines


def _if_you_left(lead: Lead, ranking: Ranking) -> str:
    quote, first, last = ranking.quotes[lead.quote], lead.first_month, lead.last_month
    if first == 1:
        when = f"within {span(last)}"
    elif last == max(each.terms.term_months for each in ranking.quotes if each.rank):
        when = f"from month {first} on"
    else:
        when = f"in month {first}" if first == last else f"in months {first} to {last}"
    renewed = ", supposing that it renews at the same rate" if last > quote.terms.term_months else ""
    return f"If you sell or refinance {when}, {quote.label} is the cheapest{renewed}."


def _if_prime_moved(ranking: Ranking) -> Iterator[str]:
    running = [quote for quote in ranking.in_order if quote.rank]
    variable = next((quote for quote in running if quote.terms.variable), None)
    fixed = next((quote for quote in running if not quote.terms.variable), None)
    if variable and fixed and (points := variable.prime_rise_to_tie) is not None:
        move = f"by more than {abs(points):.2f} points at once and stayed there"
        if points >= 0:
            yield f"If prime rose {move}, {fixed.label} would beat {variable.label}."
        else:
            yield f"If prime fell {move}, {variable.label} would beat {fixed.label}."


def leaving(quote: RankedQuote) -> str:
    """What walking away costs, beyond the interest until then."""
    left = quote.leaving
    owed = [f"a penalty of {dollars(left.penalty)}"] if left.penalty else []
    owed += [f"{dollars(left.clawback)} of cash back to return"] if left.clawback else []
    line = f"Leaving after {span(left.months)}: {listed(owed) or 'nothing to pay'}."
    if left.penalty_per_point > left.penalty / 2 and quote.terms.comparison_rate is None:
        larger = dollars(2 * left.penalty_per_point)
        line += f" Were the lender's rates 2 points lower by then, the penalty would be {larger}."
    elif left.penalty_per_point and quote.terms.comparison_rate is not None:
        line += f" Each point that the lender's rates fall adds up to {dollars(left.penalty_per_point)}."
    return line


def trigger(quote: RankedQuote) -> str | None:
    if quote.trigger_rate is None:
        return None
    return f"Its trigger rate is {quote.trigger_rate:.2f}%: there, this payment would cover only the interest."


def warnings(ranking: Ranking) -> list[str]:
    lines = []
    for quote in ranking.quotes:
        terms = quote.terms
        if terms.expires and quote.expired:
            left_out = ", so it is not ranked" if quote.rank is None else ""
            lines.append(f"{quote.label}'s rate hold ended on {day_name(terms.expires)}{left_out}. Ask for a new one.")
        elif terms.expires and quote.expires_before_closing:
            lines.append(f"{quote.label}'s rate hold ends on {day_name(terms.expires)}, before you close. Extend it.")
        if terms.penalty == "posted" and terms.comparison_rate is None:
            lines.append(
                f"{quote.label}'s penalty goes by posted rates, and can be far above the figure here. "
                "Add its posted rate for a shorter term to see it."
            )
        if quote.rank and terms.term_months < ranking.horizon_months:
            lines.append(
                f"{quote.label}'s term ends before you leave. It is taken to run on at its rate, with no penalty."
            )
    if not ranking.leave_after and len({quote.terms.term_months for quote in ranking.quotes if quote.rank}) > 1:
        lines.append(
            f"The terms differ, so all are compared over the shortest, {span(ranking.horizon_months)}, "
            "with fees and cash back spread over each one's term."
        )
    return lines
