"""What a property's advisers say, in words."""

from collections.abc import Iterator

from hdis_services.journey.models.advice import CostedFinding, InspectionAdvice, InsuranceAdvice, RatedCover
from hdis_services.journey.words.fields import LABELS
from hdis_shared.base.formats import counted, day_name, dollars, listed
from hdis_shared.property.loan_quotes import DatedQuote
from hdis_shared.property.state import InsuranceQuote

_QUESTIONS = {
    "deductible": "What is the deductible?",
    "liability": "What is the liability limit?",
    "contents": "How much of my belongings is covered?",
    "sewer_backup": "Is sewer back-up covered, and to what limit?",
    "overland_water": "Is overland water covered?",
    "rebuild_limit": "What is the limit for rebuilding?",
    "guaranteed_replacement": "Would you rebuild even if it cost more than the limit?",
    "improvements": "Are improvements to the unit covered?",
    "loss_assessment": "Is my share of a loss to the building covered?",
    "deductible_assessment": "Is the building's deductible covered, if it is charged to me?",
}


def cover_gaps(quote: RatedCover) -> str:
    unstated = f"{len(quote.unknown)} not stated" if quote.unknown else ""
    return "; ".join(filter(None, (listed(LABELS[key].lower() for key in quote.gaps), unstated))) or "none"


def deductible(quote: InsuranceQuote) -> str:
    return "not stated" if quote.deductible is None else dollars(quote.deductible)


def earlier_cover(quote: InsuranceQuote) -> str:
    when = f" on {day_name(quote.entered)}" if quote.entered else ""
    return f"Replaced: {quote.insurer} quoted {dollars(quote.premium)} a year{when}."


def earlier_loan(dated: DatedQuote) -> str:
    quote = dated.quote
    rate = f"prime {quote.rate:+g}" if quote.variable else f"{quote.rate:g}%"
    when = f" on {day_name(dated.entered)}" if dated.entered else ""
    return f"Replaced: {quote.lender} quoted {rate} for {counted(quote.term_years, 'year')}{when}."


def insurance_line(advice: InsuranceAdvice) -> str:
    best, used = advice.quotes[0], advice.in_use
    if len(advice.quotes) == 1:
        return f"{used.insurer} asks {dollars(used.premium)} a year. A second quote would show whether that is fair."
    chosen = "" if used == best else f" You chose {used.insurer}, at {dollars(used.premium)}."
    return (
        f"{best.insurer} comes first, at {dollars(best.premium)} a year. Quotes are ranked by the fewest gaps in "
        f"cover, then by the premium plus a tenth of the deductible.{chosen}"
    )


def insurance_questions(advice: InsuranceAdvice) -> list[str]:
    return [
        f"Ask {quote.insurer}: {' '.join(_QUESTIONS[key] for key in quote.unknown)}"
        for quote in advice.quotes
        if quote.unknown
    ]


def _between(low: float, high: float) -> str:
    return dollars(low) if low == high else f"{dollars(low)} to {dollars(high)}"


def repair_cost(finding: CostedFinding) -> str:
    if finding.settled:
        return "settled"
    if finding.high is None:
        return "not costed"
    return _between(finding.low or 0, finding.high) + (" (rough)" if finding.rough else "")


def inspection_lines(advice: InspectionAdvice) -> Iterator[str]:
    if advice.repairs_high:
        yield f"Set aside {_between(advice.repairs_low, advice.repairs_high)} for repairs."
    basis = "the serious items, at the middle of their range"
    if advice.credit_to_ask:
        given = f", less the {dollars(advice.conceded)} already conceded" if advice.conceded else ""
        yield f"Ask the seller for {dollars(advice.credit_to_ask)}, as a credit or off the price: {basis}{given}."
    elif advice.claim:
        yield f"The {dollars(advice.conceded)} that the seller has conceded covers {basis}."
    else:
        yield "Nothing that is costed here calls for a credit from the seller."
    if advice.deal_breakers:
        yield f"Settle these, or walk away: {'; '.join(advice.deal_breakers)}."
    if advice.uncosted:
        yield f"Not in the budget until you enter a cost: {'; '.join(advice.uncosted)}."
    if advice.unanswered:
        yield f"Not yet answered from the status certificate: {listed(_lower(LABELS[k]) for k in advice.unanswered)}."


def _lower(label: str) -> str:
    return label if label.startswith("Kitec") else label.lower()
