"""Market Watch's rows for each municipality and Toronto district, kept only where they add up."""

from collections.abc import Callable, Collection, Iterator

from hdis_services.ingest.checks import LIMITS
from hdis_services.ingest.readers.market_watch_page import Figures, Table, row_fault, sum_fault
from hdis_services.ingest.readings import Reading
from hdis_shared.base.dates import month_start
from hdis_shared.base.formats import listed
from hdis_shared.data.place_months import COUNTS, FIGURES
from hdis_shared.data.places import HOME_TYPE_LABELS, PLACES, HomeType, Place

_TABLES: dict[HomeType, str] = {
    "detached": "detached",
    "semi": "semi_detached",
    "row": "att_row_townhouse",
    "condo_townhouse": "condo_townhouse",
    "condo": "condo_apartment",
    "all": "all",
}
_STRAY_LISTINGS = 2  # in a region but in none of its places
_COLUMNS = {"median_price": "median", "average_price": "average"}


def local_readings(
    month: int, tables: dict[str, Table], regions: Collection[str], adds_up: Callable[[str], bool]
) -> tuple[list[Reading], list[str]]:
    """The readings, and notes. `regions` are already vouched for; `adds_up` checks a place across home types."""
    readings, notes = [], []
    for kind, name in _TABLES.items():
        table = tables.get(name, Table(0, {}))
        sound = [PLACES[region] for region in regions if region in table.rows]
        for parent in sound:  # grows as it is walked: the City, then its thirds, then their districts
            children = [child for child in parent.children if child.id in table.rows and parent.id != "gta"]
            fault = _fault(table, parent, children) if children else None
            # A region's total may hold sales that the board placed nowhere, so its places get a second chance.
            kept = [child for child in children if not fault or adds_up(child.id)]
            sound += kept
            if lost := [child.name for child in children if child not in kept]:
                notes.append(f"Left out for {HOME_TYPE_LABELS[kind]}: {listed(lost)}. In {parent.phrase}, {fault}.")
            elif fault and kind == "all":
                notes.append(f"In {parent.phrase}, {fault}. Each adds up by home type, so they were kept.")
        for place in sound:
            readings += [
                Reading(figure, kind, place.id, month_start(month), value, f"page {table.page}")
                for figure, value in _figures(table.rows[place.id])
            ]
    return readings, notes


def _fault(table: Table, parent: Place, children: list[Place]) -> str | None:
    for child in children:
        if fault := row_fault(table.rows[child.id]):
            return f"for {child.name}, {fault}"
    fault = sum_fault([table.rows[child.id] for child in children], table.rows[parent.id], _STRAY_LISTINGS)
    return fault and f"the places {fault}"


def _figures(row: Figures) -> Iterator[tuple[str, float]]:
    """A blank count is none. With no sales there is no price or average, whatever is printed in its place."""
    for figure in FIGURES:
        value, (low, high) = row.get(_COLUMNS.get(figure, figure)), LIMITS[figure].possible
        if figure in COUNTS:
            yield figure, value or 0
        elif row.get("sales") and value is not None and low <= value <= high:
            yield figure, value
