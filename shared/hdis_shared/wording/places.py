"""A place's figures in words."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from hdis_shared.base.dates import month_label, month_of, parse_month
from hdis_shared.base.formats import capital, counted, dollars, month_name, percent
from hdis_shared.data.place_figures import DISCOUNT_KEEPS_MONTHS, ENOUGH_SALES, Local
from hdis_shared.data.places import ANYWHERE, HOME_TYPE_LABELS, SEGMENT_OF, HomeType
from hdis_shared.data.series import SEGMENT_LABELS
from hdis_shared.model.market import Control
from hdis_shared.wording.clauses import months_between

LEVEL = 0.005  # a smaller change rounds to nothing
SYNTHETIC = "the places are real, but every figure for them is synthetic."
THIN_NOTE = (
    f"* Fewer than {ENOUGH_SALES} sales in the three months. The price is then from up to a year of sales, "
    "and nothing is said about trends or bargaining."
)
UPPER_HAND_NOTE = (
    "The upper hand weighs months of inventory, the share of asking paid and the days that homes take to sell."
)
CHART_NOTE = (
    f"Each point covers up to three months. A line has a gap where fewer than {ENOUGH_SALES} homes sold, "
    "or where no figures are stored."
)
MONTH_HEADINGS = (
    "Month",
    "Sales",
    "New listings",
    "For sale",
    "Median price",
    "Average price",
    "Days to sell",
    "Of asking",
)
PLACE_HEADINGS = ("Typical price", "In a year", "Sales", "Months of inventory", "Of asking", "Upper hand")
_SIDES: dict[Control, str] = {"buyer_leverage": "buyers", "balanced": "neither", "seller_control": "sellers"}
_NONE = "-"


def homes_in(place: str, home_types: Sequence[HomeType]) -> str:
    """Like "condo apartments in Mississauga"."""
    homes = HOME_TYPE_LABELS[home_types[0]] if len(home_types) == 1 else SEGMENT_LABELS[SEGMENT_OF[home_types[0]]]
    return f"{homes} in {ANYWHERE[place].phrase}"


def against_asking(sale_to_list_pct: float) -> str:
    gap = round(sale_to_list_pct - 100, 1)
    return f"{abs(gap):g}% {'over' if gap > 0 else 'under'} asking" if gap else "at the asking price"


def against_last_year(change: float) -> str:
    if abs(change) < LEVEL:
        return "level with a year earlier"
    return f"{abs(change):.0%} {'more' if change > 0 else 'less'} than a year earlier"


def local_line(local: Local) -> str:
    """The one line that a memo or a page gives to the buyer's place."""
    homes = homes_in(local.place, local.home_types)
    if local.price is None:
        since = month_label(parse_month(local.month) - local.months + 1)
        when = months_between(since, local.month)
        if local.sales:
            return f"{counted(local.sales, 'sale')} of {homes} in {when}. What they sold for is not in your figures."
        return f"There were no sales of {homes} in {when}."
    sales = f"{counted(local.price_sales, 'sale')}, {months_between(local.price_since, local.month)}"
    line = f"{capital(homes)} sold for about {dollars(local.price)} ({sales})"
    if local.thin:
        return f"{line}: too few lately to show a trend."
    facts = [against_last_year(local.price_change)] if local.price_change is not None else []
    facts += [against_asking(local.sale_to_list_pct)] if local.sale_to_list_pct else []
    return f"{line}, {' and '.join(facts)}." if facts else f"{line}."


def assumed_price(local: Local) -> str:
    """What stands in for a price that the buyer did not give."""
    rough = f", from only {counted(local.price_sales, 'sale')}" if local.thin else ""
    return f"the typical price of {homes_in(local.place, local.home_types)}, {dollars(local.price or 0)}{rough}"


def none_stored(place: str, home_type: HomeType) -> str:
    return (
        f"No figures are stored for {homes_in(place, [home_type])}. They come from Market Watch. "
        "Fetch or import its PDFs, even those that you imported before."
    )


def summary(local: Local, control: Control | None, day: date) -> list[str]:
    lines = [local_line(local)]
    if control:
        who = "Neither side has" if control == "balanced" else f"{capital(_SIDES[control])} have"
        supply = counted(local.months_of_inventory or 0, "month")
        lines.append(f"{who} the upper hand. At this pace of sales, the homes for sale would last {supply}.")
    if (age := month_of(day) - parse_month(local.month)) > DISCOUNT_KEEPS_MONTHS:
        lines.append(f"These figures are {age} months old, so today's may differ.")
    return lines


def side_by_side(now: Local, year_ago: Local | None, region: Local | None) -> tuple[list[str], list[list[str]]]:
    """A table's headings and rows. A thin sample's price is never set against last year's."""
    columns = [(ANYWHERE[now.place].name, _column(now, priced=True))]
    if year_ago:
        columns.append(("A year earlier", _column(year_ago, priced=not (now.thin or year_ago.thin))))
    if region:
        columns.append((ANYWHERE[region.place].name, _column(region, priced=True)))
    labels = ("Typical price", "Sales", "Months of inventory", "Days to sell", "Share of asking paid")
    latest = month_name(now.month) if now.months == 1 else f"{now.months} months to {month_name(now.month)}"
    rows = zip(labels, *(cells for _, cells in columns), strict=True)
    return [latest, *(name for name, _ in columns)], [list(row) for row in rows]


def _column(local: Local, *, priced: bool) -> list[str]:
    return [
        _price(local) if priced else _NONE,
        f"{local.sales:,}",
        _figure(local.months_of_inventory, "{:.1f}"),
        _figure(local.days_on_market, "{:.0f}"),
        _figure(local.sale_to_list_pct, "{:.1f}%"),
    ]


def month_cells(month: str, figures: Mapping[str, Any]) -> list[str]:
    """Under MONTH_HEADINGS."""
    forms = dict.fromkeys(("sales", "new_listings", "active_listings"), "{:,}")
    forms |= dict.fromkeys(("median_price", "average_price"), "${:,.0f}")
    forms |= {"days_on_market": "{:g}", "sale_to_list_pct": "{:g}%"}
    return [month_name(month), *(_figure(figures[name], form) for name, form in forms.items())]


def place_cells(local: Local, control: Control | None) -> list[str]:
    """Under PLACE_HEADINGS."""
    return [
        _price(local),
        _NONE if local.price_change is None else percent(local.price_change, 0),
        f"{local.sales:,}",
        _figure(None if local.thin else local.months_of_inventory, "{:.1f}"),
        _figure(None if local.thin else local.sale_to_list_pct, "{:.1f}%"),
        capital(_SIDES[control]) if control else _NONE,
    ]


def _price(local: Local) -> str:
    return dollars(local.price) + ("*" if local.thin else "") if local.price else _NONE


def _figure(value: float | None, form: str) -> str:
    return _NONE if value is None else form.format(value)
