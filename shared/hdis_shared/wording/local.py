"""A place's figures in words."""

from collections.abc import Sequence

from hdis_shared.base.dates import month_label, parse_month
from hdis_shared.data.places import HOME_TYPE_LABELS, PLACES, SEGMENT_OF, HomeType
from hdis_shared.data.series import SEGMENT_LABELS
from hdis_shared.model.local import Local
from hdis_shared.wording.formats import capital, counted, dollars, month_name

LEVEL = 0.005  # a smaller change rounds to nothing


def homes_in(place: str, home_types: Sequence[HomeType]) -> str:
    """Like "condo apartments in Mississauga"."""
    homes = HOME_TYPE_LABELS[home_types[0]] if len(home_types) == 1 else SEGMENT_LABELS[SEGMENT_OF[home_types[0]]]
    return f"{homes} in {PLACES[place].phrase}"


def months_between(first: str, last: str) -> str:
    """Like "October to December 2025"."""
    if first == last:
        return month_name(last)
    start = month_name(first)
    return f"{start.split()[0] if first[:4] == last[:4] else start} to {month_name(last)}"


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
        sold = "No price is stored for" if local.sales else "There were no sales of"
        return f"{sold} {homes} in {months_between(since, local.month)}."
    sales = f"{counted(local.price_sales, 'sale')}, {months_between(local.price_since, local.month)}"
    line = f"{capital(homes)} sold for about {dollars(local.price)} ({sales})"
    if local.thin:
        return f"{line}: too few lately to show a trend."
    facts = [against_last_year(local.price_change)] if local.price_change is not None else []
    facts += [against_asking(local.sale_to_list_pct)] if local.sale_to_list_pct else []
    return f"{line}{', ' * bool(facts)}{' and '.join(facts)}."


def assumed_price(local: Local) -> str:
    """What stands in for a price that the buyer did not give."""
    rough = f", from only {counted(local.price_sales, 'sale')}" if local.thin else ""
    return f"the typical price of {homes_in(local.place, local.home_types)}, {dollars(local.price or 0)}{rough}"
