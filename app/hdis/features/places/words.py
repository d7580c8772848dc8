"""The shortlist in words."""

from hdis.features.places.shortlist import Comparison, PlaceRow
from hdis_shared.base.formats import capital, counted, dollars, listed, month_name
from hdis_shared.data.places import HOME_TYPE_LABELS, Place


def limit_name(table: Comparison) -> str:
    return "your comfortable price" if table.comfortable else "the lender's limit"


def budget(table: Comparison) -> str:
    """What the places are set against."""
    if not (most := table.comfortable or table.limits):
        lacks = "your income and a mortgage rate" if table.mortgage_rate is None else "your income"
        return f"Add {lacks} to see where you can afford one."
    if not most.elsewhere:
        if table.limits and table.limits.elsewhere:
            return f"No price is comfortable yet, though a lender would go to {dollars(table.limits.elsewhere)}."
        return "On your numbers, a lender would not approve such a home at any price."
    city = "" if most.in_toronto == most.elsewhere else f", or {dollars(most.in_toronto)} in Toronto, with its own tax"
    return f"{capital(limit_name(table))} is {dollars(most.elsewhere)}{city}."


def reach(table: Comparison) -> str | None:
    ranked = table.ranked
    if not ranked:
        return "No place fits these filters."
    if not table.limits:
        return None
    if not (within := [row for row in ranked if row.within]):
        return "The typical price is above it in every place here, though about half of homes sell for less."
    thin = sum(row.recent.thin for row in within)
    few = f", {'all' if thin == len(within) > 1 else thin} with few sales" if thin else ""
    share = "" if len(within) == len(ranked) else f"{len(within)} of "
    return f"The typical price is within it in {share}{counted(len(ranked), 'place')}{few}."


def room(row: PlaceRow) -> str:
    if row.room is None:
        return ""
    return f"{dollars(abs(row.room))} {'under' if row.room > 0 else 'over'}" if row.room else "At it"


def basis(table: Comparison) -> str:
    sales = (
        f"{capital(HOME_TYPE_LABELS[table.home_type])}, from up to three months of sales to {month_name(table.month)}."
    )
    if table.mortgage_rate is None:
        return sales
    return f"{sales} A month is the mortgage at {table.mortgage_rate:g}%, property tax, heat and any condo fee."


def added_up(borough: Place) -> str:
    districts = listed(district.upper() for district in borough.districts)
    return f"Nothing is published for {borough.name} as a whole, so this is estimated from districts {districts}."
