"""A home's value, its offer and the test of the method, in words."""

from collections.abc import Iterator

from hdis_services.journey.models.advice import Offer
from hdis_shared.base.formats import capital, counted, day_name, dollars, listed
from hdis_shared.data.places import HOME_TYPE_LABELS, PLACES
from hdis_shared.property.sales import DEAR, Doubt, Feature, Lesson, Likeness, Sale, Trial, Valuation, ValuationScore
from hdis_shared.wording.places import against_asking, homes_in

FEATURES: dict[Feature, str] = {
    "date": "date of sale",
    "size": "floor area",
    "lot": "lot",
    "bedrooms": "bedrooms",
    "den": "den",
    "bathrooms": "bathrooms",
    "age": "age",
    "parking": "parking",
    "tax": "property tax",
    "fee": "condo fee",
}
LIMITS = (
    "The method was tested on GTA sales of 2020. It cannot see a home's condition, view or renovations, and it is "
    "not an appraisal."
)
_DOUBTS: dict[Doubt, str] = {
    "far": "None of these sales is near this home",
    "unlike": "None of the nearby sales is like this home in kind and size",
    "few": "Fewer than three of these sales are near this home, like it and in line with each other",
    "unplaced": "These sales are in several municipalities, and we do not know which this home is in",
}


def signed(amount: float) -> str:
    return f"+{dollars(amount)}" if round(amount) > 0 else dollars(amount)


def about(valuation: Valuation) -> str:
    """To the thousand, since the dollars would claim too much."""
    return dollars(round(valuation.estimate, -3))


def no_offer(doubt: Doubt) -> str:
    cure = "Give its place" if doubt == "unplaced" else "Ask your agent for recent sales of homes like it, close by"
    return f"{_DOUBTS[doubt]}, so we give no offer. {cure}."


def value_label(valuation: Valuation) -> str:
    return "What these sales point to" if valuation.doubt else "Estimated value"


def value_range(valuation: Valuation) -> str:
    if valuation.doubt:
        return "This home may be worth far more or less."
    between = f"{dollars(valuation.low)} to {dollars(valuation.high)}"
    return f"The range, meant to hold the price four times in five, is {between}."


def value_line(valuation: Valuation) -> str:
    said = "these sales point to" if valuation.doubt else "it is worth"
    return (
        f"On {day_name(valuation.as_of)} {said} about {about(valuation)}, going by "
        f"{counted(len(valuation.comparables), 'comparable sale')}. {value_range(valuation)}"
    )


def value_steps(valuation: Valuation) -> list[tuple[str, float]]:
    """The adjustments that moved anything."""
    return [(capital(FEATURES[name]), amount) for name, amount in valuation.adjustments.items() if amount]


def warnings(valuation: Valuation) -> Iterator[str]:
    """What a buyer must read before the figures are trusted."""
    for sale in valuation.set_aside:
        side = f"{sale.ratio:.1f} times what" if sale.ratio > 1 else f"{1 - sale.ratio:.0%} under what"
        which = f"{sale.address or 'the sale'} at {dollars(sale.price)} on {day_name(sale.date)}"
        yield f"We set aside {which}: it is {side} the others point to. Check it for a slip."
    if valuation.estimate > DEAR:
        yield f"Above {dollars(DEAR)} the method errs more, and the range holds the price less often than it says."


def asking_line(valuation: Valuation, asking_price: float | None) -> str:
    """What the comparables fetched against their asking prices, and what this home's may mean. It can be empty."""
    fetched, said = valuation.against_asking, []
    if fetched:
        lowest, highest = round(fetched.lowest_pct), round(fetched.highest_pct)
        spread = f", and from {lowest}% to {highest}% in all" if lowest < highest else ""
        said += [
            f"Of {fetched.count} comparables with an asking price, {fetched.over or 'none'} sold above it.",
            f"They typically fetched {fetched.median_pct:g}% of asking{spread}.",
        ]
    if asking_price:
        likely = round(asking_price * (fetched.median_pct if fetched else 100) / 100, -3)
        if max(likely, asking_price) < valuation.low:
            said.append(
                f"This home asks {dollars(asking_price)}, which is below the range. It may be listed low to draw bids, "
                "or have a fault that we cannot see. Ask your agent which, as a bid near asking may well lose."
            )
        elif fetched and valuation.low <= likely <= valuation.high:
            said.append(f"At that rate, this home's {dollars(asking_price)} would fetch about {dollars(likely)}.")
    return " ".join([*said, "Asking prices play no part in the estimate."]) if said else ""


def value_notes(valuation: Valuation) -> Iterator[str]:
    for sale in valuation.own_sales:
        yield f"This home itself sold for {dollars(sale.price)} on {day_name(sale.date)}. That is not a comparable."
    if valuation.passed_over:
        yield f"We passed over {counted(valuation.passed_over, 'sale')} in other places, or of another kind or size."
    by = {"benchmark": "the benchmark price", "table": "the trend in these sales themselves"}[valuation.dated_by]
    yield f"Prices were brought up to date by {by}."
    if unknown := _not_adjusted(valuation):
        yield f"Nothing was adjusted for {listed(unknown)}, which the home or the sales do not give."
    yield LIMITS


def _not_adjusted(valuation: Valuation) -> list[str]:
    """A den goes with the bedrooms. A condo has no lot, and a house no fee."""
    absent = {"condo": "lot", "freehold": "fee"}.get(valuation.comparables[0].segment or "")
    return [FEATURES[name] for name in valuation.unknown if name not in {"den", absent}]


def sale_name(sale: Sale) -> str:
    return sale.address or (f"Home {sale.id}" if sale.id else "No address")


def sale_place(sale: Sale) -> str:
    place = PLACES[sale.place].name if sale.place in PLACES else sale.place
    return ", ".join(dict.fromkeys(filter(None, (sale.community, place))))


def sale_facts(sale: Sale) -> str:
    den = " and a den" if (sale.bedrooms or 0) % 1 else ""
    facts = (
        sale.home_type and HOME_TYPE_LABELS[sale.home_type].removesuffix("s"),
        sale.floor_area and f"{sale.floor_area:,.0f} square feet",
        sale.bedrooms is not None and f"{counted(sale.bedrooms // 1, 'bedroom')}{den}",
        sale.bathrooms and f"{sale.bathrooms:g} {'bathroom' if sale.bathrooms == 1 else 'bathrooms'}",
        sale.list_price and f"asked {dollars(sale.list_price)}",
    )
    return ", ".join(fact for fact in facts if isinstance(fact, str)) or "not known"


def adjustments(by_feature: dict[Feature, float]) -> str:
    return ", ".join(f"{FEATURES[name]} {signed(amount)}" for name, amount in by_feature.items() if amount) or "none"


def opening_reason(offer: Offer) -> str:
    if offer.opening_by == "walk_away":
        return "There is no room below your walk-away price, so this is your one offer."
    local = offer.local
    if offer.comparables_pct is not None:
        market = f"The comparables sold {against_asking(offer.comparables_pct)}."
    elif local and local.discount_pct is not None and local.sale_to_list_pct:
        market = f"{capital(homes_in(local.place, local.home_types))} sell {against_asking(local.sale_to_list_pct)}."
    else:
        market = "No recent local figure is stored, so that is a usual margin."
    start = (
        "The estimate" if offer.opening_by == "estimate" else f"The asking price, {dollars(offer.asking_price or 0)}"
    )
    off = offer.discount_pct
    margin = f", {'less' if off > 0 else 'plus'} {abs(off):g}%" if off else ""
    return f"{start}{margin}{_less_repairs(offer)}. {market}"


def walk_away_reason(offer: Offer) -> str:
    if offer.walk_away_by == "financing":
        return "The most that you can finance, with all your cash. The comparables would support more."
    means = "We could not check what you can finance." if offer.ceiling is None else "You can finance that."
    if offer.asking_price and offer.walk_away > offer.asking_price:
        means += " Go over asking only against other offers."
    limit = "A third of the way from the estimate to the top of the range"
    if offer.at_dearest:
        limit = "What the dearest comparable comes to, adjusted to this home"
    return f"{limit}{_less_repairs(offer)}. {means}"


def _less_repairs(offer: Offer) -> str:
    return f", less {dollars(offer.repairs)} of repairs" if offer.repairs else ""


def weights(likeness: Likeness) -> str:
    return ", ".join(f"{name} {weight:.0%}" for name, weight in likeness)


def trial_rows(trial: Trial) -> list[tuple[str, ...]]:
    """A heading, then a row for each way of valuing and each kind of home."""

    def row(label: str, s: ValuationScore) -> tuple[str, ...]:
        return label, f"{s.count:,}", f"{s.median_error:.2%}", f"{s.coverage:.1%}", f"{s.range_width:.0%}"

    rows = [("", "Sales", "Median error", "In range", "Width"), row("From every earlier sale", trial)]
    rows += [row(f"  {HOME_TYPE_LABELS[kind]}", score) for kind, score in trial.by_kind.items()]
    rows += [row(f"  sold for over {dollars(DEAR)}", trial.dearest)] if trial.dearest else []
    rows.append(row("From ten nearby sales alone", trial.ten_comparables))
    rows += [row(f"  {HOME_TYPE_LABELS[kind]}", score) for kind, score in trial.ten_comparables_by_kind.items()]
    if trial.price_per_square_foot is not None:
        rows.append(("By price per square foot", "", f"{trial.price_per_square_foot:.2%}", "", ""))
    return rows


def lesson_line(lesson: Lesson) -> str:
    return (
        f"{day_name(lesson.learned_on)}: {'kept' if lesson.kept else 'not kept'}. Fitted on {lesson.fitted_on:,} "
        f"sales, these weights had a median error of {lesson.error_after:.2%} on {lesson.checked_on:,} later ones, "
        f"against {lesson.error_before:.2%} before: {weights(lesson.weights)}."
    )
