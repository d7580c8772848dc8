"""TRREB's Market Watch: a table for each home type, checked against one another and summed into segments."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hdis_services.ingest.readers.market_watch_page import Figures, area_rows, may_hold_a_table, squeeze, title
from hdis_services.ingest.readers.pdf_text import Page, open_pages
from hdis_services.ingest.readings import Contents, Reading, UnverifiedError
from hdis_shared.base.dates import month_label, month_start
from hdis_shared.data.series import AREA_LABELS, AREAS, Area, Segment

HOME_TYPES: dict[Segment, tuple[str, ...]] = {
    "condo": ("condo_apartment",),
    "townhouse": ("att_row_townhouse", "condo_townhouse"),
    "freehold": ("detached", "semi_detached", "link"),
    "all": ("all",),
}
COUNTS = ("sales", "new_listings", "active_listings")
# Averages are printed whole, so the types' weighted mean may miss the total's by rounding, and a little more.
_AVERAGE_SLACK = {"days_on_market": 2.5, "sale_to_list_pct": 3.0}
_STALE_TITLES = 4  # pages that may still name last month
_LISTINGS_SLACK = 0.001  # a stray listing of no type is no misreading, and refusing would leave a gap


class Table(NamedTuple):
    page: int
    rows: dict[Area, Figures]


class Issue(NamedTuple):
    month: int
    tables: dict[str, Table]  # by home type, with "all" for the total


def read_market_watch(data: bytes) -> Contents:
    return contents_of(read_issue(data))


def contents_of(issue: Issue) -> Contents:
    faults = {area: fault for area in AREAS if (fault := _fault(issue, area))}
    if "gta" in faults:
        raise _unverified(faults["gta"], month_label(issue.month))
    notes = tuple(f"The figures for {AREA_LABELS[area]} were left out: {fault}." for area, fault in faults.items())
    readings = [r for area in AREAS if area not in faults for s in HOME_TYPES for r in _readings(issue, s, area)]
    return Contents(f"TRREB Market Watch for {month_label(issue.month)}", readings, notes, verified=True)


def read_issue(data: bytes) -> Issue:
    """The tables as printed, not yet vouched for."""
    with open_pages(data) as pages:
        pages = [page for page in pages if may_hold_a_table(page.text)]
        # Half the pages only repeat two rows or sum the year. They are read if the rest are not enough.
        spare = [page for page in pages if any(word in squeeze(page.text) for word in ("breakdown", "yeartodate"))]
        main = [page for page in pages if page not in spare]
        issue = _gather(main)
        if issue is None or any(_fault(issue, area) for area in ("gta", "toronto")):
            issue = _gather(main + spare)
    if issue is None:
        raise _unverified("no page is titled like 'All Home Types, May 2024' above a table of sales and listings")
    return issue


def _gather(pages: Sequence[Page]) -> Issue | None:
    titled = [(named, Table(page.number, area_rows(page.lines()))) for page in pages if (named := title(page.lines()))]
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


def _fault(issue: Issue, area: Area) -> str | None:
    """Why this area's rows cannot be trusted."""
    total = issue.tables["all"].rows.get(area, {})
    if not all(column in total for column in COUNTS):
        return f"page {issue.tables['all'].page} has no full row for {AREA_LABELS[area]} under headings we know"
    for table in issue.tables.values():
        if fault := _row_fault(table.rows.get(area, {})):
            return f"on page {table.page}, {fault}"
    parts = _rows(issue, [name for name in issue.tables if name != "all"], area)
    for column in COUNTS:
        summed = sum(part.get(column, 0) for part in parts)
        if abs(summed - total[column]) > (column != "sales") * _LISTINGS_SLACK * total[column]:
            return f"the home types sum to {summed:,.0f} {column.replace('_', ' ')}, not {total[column]:,.0f}"
    if not _averages_agree(parts, total, "days_on_market"):
        return "the home types' days on market do not average to the total's"
    return None


def _row_fault(row: Figures) -> str | None:
    if not row.get("sales"):
        return "a row has a dollar volume but no sales" if row.get("volume") else None
    if not all(column in row for column in ("volume", "average", "days_on_market")):
        return "a row with sales lacks its dollar volume, average price or days on market"
    if abs(row["volume"] / row["sales"] - row["average"]) > 1:
        return f"${row['volume']:,.0f} over {row['sales']:,.0f} sales is not the average price, ${row['average']:,.0f}"
    return None


def _averages_agree(parts: Sequence[Figures], total: Figures, column: str) -> bool:
    mean = _weighted(parts, column)
    if mean is None or column not in total:
        return not total["sales"]
    return abs(mean - total[column]) <= _AVERAGE_SLACK[column]


def _rows(issue: Issue, home_types: Sequence[str], area: Area) -> list[Figures]:
    """An absent table or row counts as nothing sold or listed, which the sums then confirm or refute."""
    return [issue.tables[name].rows.get(area, {}) for name in home_types if name in issue.tables]


def _weighted(rows: Sequence[Figures], column: str) -> float | None:
    sold = [row for row in rows if row.get("sales")]
    if not sold or not all(column in row for row in sold):
        return None
    return round(sum(row[column] * row["sales"] for row in sold) / sum(row["sales"] for row in sold), 1)


def _readings(issue: Issue, segment: Segment, area: Area) -> list[Reading]:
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
