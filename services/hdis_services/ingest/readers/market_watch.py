"""TRREB's Market Watch: a table for each home type, checked against one another and summed into segments."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hdis_services.ingest.checks import LIMITS
from hdis_services.ingest.readers.market_watch_page import (
    PageTable,
    RowFigures,
    place_rows,
    row_fault,
    sum_fault,
    title,
)
from hdis_services.ingest.readers.market_watch_places import local_readings
from hdis_services.ingest.readings import Contents, Reading, UnverifiedError
from hdis_shared.base.dates import month_label, month_start
from hdis_shared.base.formats import listed
from hdis_shared.data.place_months import COUNTS
from hdis_shared.data.places import PLACES
from hdis_shared.data.series import AREA_LABELS, AREAS, SERIES, Segment
from hdis_shared.tables.pdf import PdfPage, read_pages

HOME_TYPES: dict[Segment, tuple[str, ...]] = {
    "condo": ("condo_apartment",),
    "townhouse": ("att_row_townhouse", "condo_townhouse"),
    "freehold": ("detached", "semi_detached", "link"),
    "all": ("all",),
}
# Averages are printed whole, so the types' weighted mean may miss the total's by rounding, and a little more.
_AVERAGE_SLACK = {"days_on_market": 2.5, "sale_to_list_pct": 3.0}
_LEAST_COVERED = 0.95  # of a segment's sales, by the rows that an average is taken over
_STALE_TITLES = 4  # pages that may still name last month


class Issue(NamedTuple):
    month: int
    tables: dict[str, PageTable]  # by home type, with "all" for the total


def read_market_watch(data: bytes) -> Contents:
    return contents_of(read_issue(data))


class ColumnSums(NamedTuple):
    """Which of one area's columns add up, and why the others do not."""

    sound: frozenset[str]
    faults: dict[str, str]


def contents_of(issue: Issue) -> Contents:
    """Each column of each area stands or falls alone."""
    counties = [place.id for place in PLACES["gta"].children if place.id in issue.tables["all"].rows]
    verdicts = {region: _check(issue, region) for region in dict.fromkeys((*AREAS, *counties))}
    if not verdicts["gta"].sound & {"sales", "active_listings"}:
        raise _unverified(verdicts["gta"].faults["sales"])
    readings = [r for area in AREAS for s in HOME_TYPES for r in _readings(issue, s, area, verdicts[area].sound)]
    regions = {region: verdict.sound for region, verdict in verdicts.items() if verdict.sound >= set(COUNTS)}
    local, left_out = local_readings(issue.month, issue.tables, regions, lambda place: _check(issue, place).sound)
    kind = f"TRREB Market Watch for {month_label(issue.month)}"
    return Contents(kind, readings, (*_notes(verdicts), *left_out), verified=True, local=local)


def _notes(verdicts: dict[str, ColumnSums]) -> Iterator[str]:
    """One for each set of columns that was lost, with the first area's reason."""
    areas: dict[tuple[str, ...], list[str]] = {}
    for area, verdict in verdicts.items():
        areas.setdefault(tuple(verdict.faults), []).append(area)
    for columns, lost in areas.items():
        if columns:
            what = listed(SERIES[column].label for column in columns) if verdicts[lost[0]].sound else "figures"
            yield f"The {what} for {listed(map(_label, lost))} were left out: {verdicts[lost[0]].faults[columns[0]]}."


def read_issue(data: bytes) -> Issue:
    """The tables as printed, not yet vouched for."""
    issue = _gather(read_pages(data, "volume"))
    if issue is None:
        raise _unverified("no page is titled like 'All Home Types, May 2024' above a table of sales and listings")
    return issue


def _gather(pages: Sequence[PdfPage]) -> Issue | None:
    titled = [(named, PageTable(page.number, place_rows(page.lines))) for page in pages if (named := title(page.lines))]
    titled = [(named, table) for named, table in titled if table.rows]
    months = Counter(named.month for named, _ in titled if named.month).most_common()
    if not months or not any(named.home_type == "all" for named, _ in titled):
        return None
    if len(months) > 1 and months[1][1] > _STALE_TITLES:
        raise _unverified("it holds tables for more than one month")
    tables: dict[str, PageTable] = {}
    # A page with a wrong month in its title comes last, and is believed only if the sums then hold.
    for named, table in sorted(titled, key=lambda pair: pair[0].month != months[0][0]):
        first = tables.get(named.home_type, table)
        tables[named.home_type] = PageTable(first.page, table.rows | first.rows)
    return Issue(months[0][0], tables)


def _check(issue: Issue, area: str) -> ColumnSums:
    page, total = issue.tables["all"].page, issue.tables["all"].rows.get(area, {})
    parts = _rows(issue, [name for name in issue.tables if name != "all"], area)
    faults: dict[str, str] = {}
    for column in COUNTS:
        if column not in total:
            faults[column] = f"page {page} has no {SERIES[column].label} for {_label(area)} under a heading we know"
        elif fault := sum_fault(parts, total, [column]):
            faults[column] = f"the home types {fault}"
    for table in issue.tables.values():
        if fault := row_fault(table.rows.get(area, {})):
            faults = {"sales": f"on page {table.page}, {fault}"} | {c: f for c, f in faults.items() if c != "sales"}
    for column in _AVERAGE_SLACK:
        if "sales" in faults:  # which weigh them
            faults[column] = faults["sales"]
        elif not _averages_agree(parts, total, column):
            faults[column] = "the home types' figures are absent, or do not average to the total's"
    return ColumnSums(frozenset({*COUNTS, *_AVERAGE_SLACK} - faults.keys()), faults)


def _label(region: str) -> str:
    return next((label for area, label in AREA_LABELS.items() if area == region), PLACES[region].name)


def _averages_agree(parts: Sequence[RowFigures], total: RowFigures, column: str) -> bool:
    """TRREB leaves a rare type's cell blank at times. It may then hold any usual value."""
    if not total["sales"] or column not in total:
        return not total["sales"]
    low, high = (
        sum(row.get(column, blank) * row.get("sales", 0) for row in parts) / total["sales"]
        for blank in LIMITS[column].usual
    )
    return low - _AVERAGE_SLACK[column] <= total[column] <= high + _AVERAGE_SLACK[column]


def _rows(issue: Issue, home_types: Sequence[str], area: str) -> list[RowFigures]:
    """An absent table or row counts as nothing sold or listed, which the sums then confirm or refute."""
    return [issue.tables[name].rows.get(area, {}) for name in home_types if name in issue.tables]


def _weighted(rows: Sequence[RowFigures], column: str) -> float | None:
    sold = [row for row in rows if row.get("sales") and column in row]
    sales = sum(row["sales"] for row in sold)
    if not sales or sales < _LEAST_COVERED * sum(row.get("sales", 0) for row in rows):
        return None
    return round(sum(row[column] * row["sales"] for row in sold) / sales, 1)


def _readings(issue: Issue, segment: Segment, area: str, sound: frozenset[str]) -> list[Reading]:
    rows = _rows(issue, HOME_TYPES[segment], area)
    if not any(rows):
        return []
    values: dict[str, float | None] = {c: sum(row.get(c, 0) for row in rows) for c in COUNTS if c in sound}
    values |= {column: _weighted(rows, column) for column in _AVERAGE_SLACK if column in sound}
    pages = sorted(issue.tables[name].page for name in HOME_TYPES[segment] if name in issue.tables)
    place = f"page{'s' if len(pages) > 1 else ''} {', '.join(map(str, pages))}"
    period = month_start(issue.month)
    return [Reading(name, segment, area, period, value, place) for name, value in values.items() if value is not None]


def _unverified(fault: str) -> UnverifiedError:
    return UnverifiedError(
        f"this PDF could not be verified as a Market Watch issue: {fault}. Type the month in instead, with "
        "“Type in figures” on the Data page."
    )
