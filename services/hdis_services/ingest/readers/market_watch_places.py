"""Market Watch's rows for each municipality and Toronto district, kept only where they add up."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache

from hdis_services.ingest.checks import LIMITS
from hdis_services.ingest.readers.market_watch_page import PageTable, RowFigures, row_fault, sum_fault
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
_AVERAGES = ("days_on_market", "sale_to_list_pct")
ColumnNames = frozenset[str]


def local_readings(
    month: int, tables: dict[str, PageTable], regions: Mapping[str, ColumnNames], check: Callable[[str], ColumnNames]
) -> tuple[list[Reading], list[str]]:
    """The readings, and notes. `regions` have their sound columns; `check` finds a place's, across home types."""
    readings, notes, check = [], [], cache(check)
    for kind, name in _TABLES.items():
        table = tables.get(name, PageTable(0, {}))
        sound = [PLACES[region] for region in regions if region in table.rows]
        columns = dict(regions)
        for parent in sound:  # grows as it is walked: the City, then its thirds, then their districts
            children = [child for child in parent.children if child.id in table.rows and parent.id != "gta"]
            fault = _fault(table, parent, children) if children else None
            # A region's total may hold sales that the board placed nowhere, so its places get a second chance.
            kept = [child for child in children if not fault or check(child.id) >= set(COUNTS)]
            columns |= {child.id: check(child.id) if fault else columns[parent.id] for child in kept}
            sound += kept
            if lost := [child.name for child in children if child not in kept]:
                notes.append(f"Left out for {HOME_TYPE_LABELS[kind]}: {listed(lost)}. In {parent.phrase}, {fault}.")
            elif fault and kind == "all":
                notes.append(f"In {parent.phrase}, {fault}. Each adds up by home type, so they were kept.")
        for place in sound:
            readings += [
                Reading(figure, kind, place.id, month_start(month), value, f"page {table.page}")
                for figure, value in _figures(table.rows[place.id])
                if figure in columns[place.id] or figure not in _AVERAGES
            ]
    return readings, notes


def _fault(table: PageTable, parent: Place, children: list[Place]) -> str | None:
    for child in children:
        if fault := row_fault(table.rows[child.id]):
            return f"for {child.name}, {fault}"
    fault = sum_fault([table.rows[child.id] for child in children], table.rows[parent.id], COUNTS, _STRAY_LISTINGS)
    return fault and f"the places {fault}"


def _figures(row: RowFigures) -> Iterator[tuple[str, float]]:
    """A blank count is none. With no sales there is no price or average, whatever is printed in its place."""
    for figure in FIGURES:
        value, (low, high) = row.get(_COLUMNS.get(figure, figure)), LIMITS[figure].possible
        if figure in COUNTS:
            yield figure, value or 0
        elif row.get("sales") and value is not None and low <= value <= high:
            yield figure, value
