"""TRREB's Market Watch: a table for each home type, checked against one another and summed into segments."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hdis_services.ingest.readers.market_watch_page import Figures, Table, place_rows, row_fault, sum_fault, title
from hdis_services.ingest.readers.market_watch_places import local_readings
from hdis_services.ingest.readings import Contents, Reading, UnverifiedError
from hdis_shared.base.dates import month_label, month_start
from hdis_shared.data.place_months import COUNTS
from hdis_shared.data.places import PLACES
from hdis_shared.data.series import AREA_LABELS, AREAS, Segment
from hdis_shared.tables.pdf import Page, read_pages

HOME_TYPES: dict[Segment, tuple[str, ...]] = {
    "condo": ("condo_apartment",),
    "townhouse": ("att_row_townhouse", "condo_townhouse"),
    "freehold": ("detached", "semi_detached", "link"),
    "all": ("all",),
}
# Averages are printed whole, so the types' weighted mean may miss the total's by rounding, and a little more.
_AVERAGE_SLACK = {"days_on_market": 2.5, "sale_to_list_pct": 3.0}
_STALE_TITLES = 4  # pages that may still name last month


class Issue(NamedTuple):
    month: int
    tables: dict[str, Table]  # by home type, with "all" for the total


def read_market_watch(data: bytes) -> Contents:
    return contents_of(read_issue(data))


def contents_of(issue: Issue) -> Contents:
    counties = [place.id for place in PLACES["gta"].children if place.id in issue.tables["all"].rows]
    regions = list(dict.fromkeys((*AREAS, *counties)))
    faults = {region: fault for region in regions if (fault := _fault(issue, region))}
    if "gta" in faults:
        raise _unverified(faults["gta"], month_label(issue.month))
    notes = [f"The figures for {_label(region)} were left out: {fault}." for region, fault in faults.items()]
    readings = [r for area in AREAS if area not in faults for s in HOME_TYPES for r in _readings(issue, s, area)]
    sound = [region for region in regions if region not in faults]
    local, left_out = local_readings(issue.month, issue.tables, sound, lambda place: not _fault(issue, place))
    kind = f"TRREB Market Watch for {month_label(issue.month)}"
    return Contents(kind, readings, (*notes, *left_out), verified=True, local=local)


def read_issue(data: bytes) -> Issue:
    """The tables as printed, not yet vouched for."""
    issue = _gather(read_pages(data, "volume"))
    if issue is None:
        raise _unverified("no page is titled like 'All Home Types, May 2024' above a table of sales and listings")
    return issue


def _gather(pages: Sequence[Page]) -> Issue | None:
    titled = [(named, Table(page.number, place_rows(page.lines))) for page in pages if (named := title(page.lines))]
    titled = [(named, table) for named, table in titled if table.rows]
    months = Counter(named.month for named, _ in titled if named.month).most_common()
    if not months or not any(named.home_type == "all" for named, _ in titled):
        return None
    if len(months) > 1 and months[1][1] > _STALE_TITLES:
        raise _unverified("it holds tables for more than one month")
    tables: dict[str, Table] = {}
    # A page with a wrong month in its title comes last, and is believed only if the sums then hold.
    for named, table in sorted(titled, key=lambda pair: pair[0].month != months[0][0]):
        first = tables.get(named.home_type, table)
        tables[named.home_type] = Table(first.page, table.rows | first.rows)
    return Issue(months[0][0], tables)


def _fault(issue: Issue, area: str) -> str | None:
    """Why this area's rows cannot be trusted."""
    total = issue.tables["all"].rows.get(area, {})
    if not all(column in total for column in COUNTS):
        return f"page {issue.tables['all'].page} has no full row for {_label(area)} under headings we know"
    for table in issue.tables.values():
        if fault := row_fault(table.rows.get(area, {})):
            return f"on page {table.page}, {fault}"
    parts = _rows(issue, [name for name in issue.tables if name != "all"], area)
    if fault := sum_fault(parts, total):
        return f"the home types {fault}"
    if not _averages_agree(parts, total, "days_on_market"):
        return "the home types' days on market do not average to the total's"
    return None


def _label(region: str) -> str:
    return next((label for area, label in AREA_LABELS.items() if area == region), PLACES[region].name)


def _averages_agree(parts: Sequence[Figures], total: Figures, column: str) -> bool:
    mean = _weighted(parts, column)
    if mean is None or column not in total:
        return not total["sales"]
    return abs(mean - total[column]) <= _AVERAGE_SLACK[column]


def _rows(issue: Issue, home_types: Sequence[str], area: str) -> list[Figures]:
    """An absent table or row counts as nothing sold or listed, which the sums then confirm or refute."""
    return [issue.tables[name].rows.get(area, {}) for name in home_types if name in issue.tables]


def _weighted(rows: Sequence[Figures], column: str) -> float | None:
    sold = [row for row in rows if row.get("sales")]
    if not sold or not all(column in row for row in sold):
        return None
    return round(sum(row[column] * row["sales"] for row in sold) / sum(row["sales"] for row in sold), 1)


def _readings(issue: Issue, segment: Segment, area: str) -> list[Reading]:
    rows = _rows(issue, HOME_TYPES[segment], area)
    if not any(rows):
        return []
    values: dict[str, float | None] = {column: sum(row.get(column, 0) for row in rows) for column in COUNTS}
    parts = _rows(issue, [name for name in issue.tables if name != "all"], area)
    for column in _AVERAGE_SLACK:  # the ratio is optional, so one that does not add up costs only itself
        if _averages_agree(parts, issue.tables["all"].rows[area], column):
            values[column] = _weighted(rows, column)
    pages = sorted(issue.tables[name].page for name in HOME_TYPES[segment] if name in issue.tables)
    place = f"page{'s' * (len(pages) > 1)} {', '.join(map(str, pages))}"
    period = month_start(issue.month)
    return [Reading(name, segment, area, period, value, place) for name, value in values.items() if value is not None]


def _unverified(fault: str, month: str = "YYYY-MM") -> UnverifiedError:
    return UnverifiedError(
        f"this PDF could not be verified as a Market Watch issue: {fault}. Type the month in instead: save a CSV "
        f"with the header 'date,segment,sales,active_listings,days_on_market,sale_to_list_pct' and a row such as "
        f"'{month},condo,SALES,ACTIVE,LDOM,SP/LP' with the figures from the top row of the Condo Apartment page, "
        "and import that."
    )
