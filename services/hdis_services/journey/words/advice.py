"""What a property's advisers say, in words."""

from collections.abc import Iterator

from hdis_services.journey.models.advice import CostedFinding, InspectionAdvice, InsuranceAdvice, Offer, RatedCover
from hdis_services.journey.words.fields import LABELS
from hdis_shared.base.formats import capital, counted, day_name, dollars, listed
from hdis_shared.property.loan_quotes import DatedQuote
from hdis_shared.property.sales import Feature, Lesson, Likeness, Sale, Trial, Valuation
from hdis_shared.property.state import InsuranceQuote
from hdis_shared.wording.places import against_asking, homes_in

FEATURES: dict[Feature, str] = {
    "date": "date of sale",
    "size": "floor area",
    "lot": "lot",
    "bedrooms": "bedrooms",
    "bathrooms": "bathrooms",
    "age": "age",
    "parking": "parking",
}
NOT_THE_GTA = (
    "The method was tested on houses in King County, Washington, not in the GTA. It cannot see a home's condition, "
    "view or renovations, and it is not an appraisal."
)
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


def signed(amount: float) -> str:
    return f"{'+' * (round(amount) > 0)}{dollars(amount)}"


def about(valuation: Valuation) -> str:
    """To the thousand, since the dollars would claim too much."""
    return dollars(round(valuation.estimate, -3))


def value_range(valuation: Valuation) -> str:
    return f"The range, meant to hold the price four times in five, is {_between(valuation.low, valuation.high)}."


def value_line(valuation: Valuation) -> str:
    return (
        f"On {day_name(valuation.as_of)} it is worth about {about(valuation)}, going by "
        f"{counted(len(valuation.comparables), 'comparable sale')}. {value_range(valuation)}"
    )


def value_steps(valuation: Valuation) -> list[tuple[str, float]]:
    """The adjustments that moved anything."""
    return [(capital(FEATURES[name]), amount) for name, amount in valuation.adjustments.items() if amount]


def value_notes(valuation: Valuation) -> Iterator[str]:
    for sale in valuation.own_sales:
        yield f"This home itself sold for {dollars(sale.price)} on {day_name(sale.date)}. That is not a comparable."
    by = {"benchmark": "the benchmark price", "table": "the trend in these sales themselves"}[valuation.dated_by]
    yield f"Prices were brought up to date by {by}."
    if valuation.unknown:
        unknown = listed(FEATURES[name] for name in valuation.unknown)
        yield f"Nothing was adjusted for {unknown}, which the home or the sales do not give."
    yield NOT_THE_GTA


def sale_name(sale: Sale) -> str:
    return sale.address or (f"Home {sale.id}" if sale.id else "No address")


def adjustments(by_feature: dict[Feature, float]) -> str:
    return ", ".join(f"{FEATURES[name]} {signed(amount)}" for name, amount in by_feature.items() if amount) or "none"


def opening_reason(offer: Offer) -> str:
    if offer.opening_by == "walk_away":
        return "There is no room below your walk-away price, so this is your one offer."
    local, repairs = offer.local, _less_repairs(offer)
    if local and local.discount_pct is not None and local.sale_to_list_pct:
        market = f"{capital(homes_in(local.place, local.home_types))} sell {against_asking(local.sale_to_list_pct)}."
    else:
        market = "No recent local figure is stored, so that is a usual margin."
    start = (
        "The estimate" if offer.opening_by == "estimate" else f"The asking price, {dollars(offer.asking_price or 0)}"
    )
    off = offer.discount_pct
    margin = f", {'less' if off > 0 else 'plus'} {abs(off):g}%" if off else ""
    return f"{start}{margin}{repairs}. {market}"


def walk_away_reason(offer: Offer) -> str:
    if offer.walk_away_by == "financing":
        return "The most that you can finance, with all your cash. The comparables would support more."
    means = "We could not check what you can finance." if offer.ceiling is None else "You can finance that."
    if offer.asking_price and offer.walk_away > offer.asking_price:
        means += " Go over asking only against other offers."
    return f"A third of the way from the estimate to the top of the range{_less_repairs(offer)}. {means}"


def _less_repairs(offer: Offer) -> str:
    return f", less {dollars(offer.repairs)} of repairs" if offer.repairs else ""


def weights(likeness: Likeness) -> str:
    return ", ".join(f"{name} {weight:.0%}" for name, weight in likeness)


def trial_rows(trial: Trial) -> list[tuple[str, str, str, str]]:
    """A heading, then a row for each way of valuing."""
    scores = {"From every earlier sale": trial, "From ten nearby sales alone": trial.ten_comparables}
    rows = [(how, f"{s.median_error:.2%}", f"{s.coverage:.1%}", f"{s.range_width:.0%}") for how, s in scores.items()]
    if trial.price_per_square_foot is not None:
        rows.append(("By the comparables' price per square foot", f"{trial.price_per_square_foot:.2%}", "", ""))
    return [("", "Median error", "Inside the range", "Range's width"), *rows]


def lesson_line(lesson: Lesson) -> str:
    return (
        f"{day_name(lesson.learned_on)}: {'kept' if lesson.kept else 'not kept'}. Fitted on {lesson.fitted_on:,} "
        f"sales, these weights had a median error of {lesson.error_after:.2%} on {lesson.checked_on:,} later ones, "
        f"against {lesson.error_before:.2%} before: {weights(lesson.weights)}."
    )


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
    return _between(finding.low or 0, finding.high) + " (rough)" * finding.rough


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
