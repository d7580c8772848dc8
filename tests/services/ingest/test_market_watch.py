import csv
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from itertools import product

import pytest

from hdis_services.ingest.readers import market_watch
from hdis_services.ingest.readers.detect import read
from hdis_services.ingest.readings import UnverifiedError
from hdis_shared.base.dates import month_label
from hdis_shared.data.place_months import FIGURES
from hdis_shared.data.places import HOME_TYPES, PLACES
from hdis_shared.tables.errors import UnreadableError
from tests.support.market_watch_pdf import ALL_AREAS, REGIONS, TOTAL, TYPES, Issue, market, with_places, write_pdf

pytestmark = pytest.mark.slow

MAY = date(2024, 5, 1)
CONDO = "Condo Apartment"
AREAS = dict(zip(("gta", "halton", "peel", "toronto", "york", "durham"), (ALL_AREAS, *REGIONS), strict=True))
SEGMENTS = {
    "condo": [CONDO],
    "townhouse": ["Att/Row/Townhouse", "Condo Townhouse"],
    "freehold": ["Detached", "Semi-Detached", "Link"],
    "all": [TOTAL],
}
REAL_ISSUES = "1901 1907 2001 2004 2012 2106 2204 2205 2206 2301 2309 2402 2412 2501 2504 2507 2511 2512"


def values(data):
    return {reading[:3]: reading.value for reading in read(data).readings}


def truth(issue):
    expected = {}
    for segment, names in SEGMENTS.items():
        for area, label in AREAS.items():
            rows = [issue.tables[name][label] for name in names]
            sales = sum(row.sales for row in rows)
            expected |= {
                ("sales", segment, area): sales,
                ("new_listings", segment, area): sum(row.new for row in rows),
                ("active_listings", segment, area): sum(row.active for row in rows),
                ("days_on_market", segment, area): round(sum(row.days * row.sales for row in rows) / sales, 1),
                ("sale_to_list_pct", segment, area): round(sum(row.ratio * row.sales for row in rows) / sales, 1),
            }
    return expected


@pytest.mark.parametrize("layout", ["2019", "2022", "2026"])
@pytest.mark.parametrize("twist", [{}, {"wrapped": True}, {"frame": "form"}, {"frame": "rotated"}])
def test_every_layout_gives_every_segment_and_area(layout, twist):
    issue = Issue(MAY, layout, **twist)
    assert values(issue.pdf()) == truth(issue)


def local(issue):
    contents = read(issue.pdf())
    return {(r.area, r.segment, r.series): r.value for r in contents.local}, contents.notes


@pytest.mark.parametrize("layout", ["2019", "2022", "2026"])
def test_every_layout_gives_every_place(layout):
    issue = Issue(MAY, layout, tables=with_places(market(1)))
    (found, notes), row = local(issue), issue.tables["Semi-Detached"]["Toronto C11"]
    assert (len({key[:2] for key in found}), notes) == (13 * len(HOME_TYPES), ())
    assert [found["c11", "semi", figure] for figure in FIGURES] == [
        *(row.sales, row.new, row.active),
        *[round(row.volume / row.sales)] * 2,
        *(row.days, row.ratio),
    ]


def test_a_misread_place_costs_only_itself():
    issue = Issue(MAY, tables=with_places(market(1)), edits={(CONDO, "Brampton", "Active Listings"): "9,999"})
    found, notes = local(issue)
    assert [(place, "condo", "sales") in found for place in ("brampton", "caledon", "peel")] == [False, True, True]
    assert len(notes) == 1 and "Brampton" in notes[0]


@pytest.mark.parametrize("glyph", ["\0", "it", "\u019f"])
def test_a_font_that_joins_t_and_i(glyph):
    issue = Issue(MAY, "2026", joined=glyph)
    assert values(issue.pdf()) == truth(issue)


def test_readings_name_their_month_and_pages():
    readings = read(Issue(MAY).pdf()).readings
    assert {r.period for r in readings} == {MAY}
    assert {r.segment: r.place for r in readings}["townhouse"] == "pages 8, 10"


def test_hidden_text_that_equals_the_visible_does_not_erase_it():
    issue = Issue(MAY)
    for rows in issue.tables.values():
        for row in rows.values():
            row.days = 30
    assert values(issue.pdf()) == truth(issue)


AVERAGES = {"days_on_market", "sale_to_list_pct"}


def less(issue, area, lost):
    return {key: value for key, value in truth(issue).items() if not (key[2] == area and key[0] in lost)}


@pytest.mark.parametrize(
    ("heading", "text", "lost", "fault"),
    [
        ("Sales", "999", {"sales", *AVERAGES}, "is not the average price"),
        ("Average Price", "$1,000", {"sales", *AVERAGES}, "is not the average price"),
        ("Active Listings", "9,999", {"active_listings"}, "the home types sum to"),
        ("Avg. LDOM", "3030", {"days_on_market"}, "do not average"),
    ],
)
def test_a_column_that_does_not_add_up_costs_only_itself(heading, text, lost, fault):
    issue = Issue(MAY, "2019", edits={(CONDO, ALL_AREAS, heading): text})
    contents = read(issue.pdf())
    assert {reading[:3]: reading.value for reading in contents.readings} == less(issue, "gta", lost)
    assert not [reading for reading in contents.local if reading.area == "gta" and reading.series in lost]
    assert fault in contents.notes[0]


def test_an_issue_with_neither_sales_nor_listings_that_add_up_is_refused_with_a_way_round():
    issue = Issue(MAY, "2019", edits={(CONDO, ALL_AREAS, "Active Listings"): "5,1,2"})
    with pytest.raises(UnverifiedError, match=r"the home types sum to.*Type the month in.*Data page"):
        read(issue.pdf())


@pytest.mark.parametrize(("kind", "lost"), [("Co-Op Apartment", set()), (CONDO, {("days_on_market", "condo", "gta")})])
def test_a_blank_days_on_market_costs_at_most_its_own_segments(kind, lost):
    issue = Issue(MAY, "2026", edits={(kind, ALL_AREAS, "Avg. LDOM"): ""})
    assert values(issue.pdf()) == {key: value for key, value in truth(issue).items() if key not in lost}


def test_a_missing_home_type_is_noticed():
    issue = Issue(MAY)
    del issue.tables["Link"]
    with pytest.raises(UnverifiedError, match=r"the home types sum to .* sales"):
        read(issue.pdf())


def test_a_region_that_does_not_add_up_costs_only_that_regions_column():
    issue = Issue(MAY, edits={(CONDO, "Peel Region", "New Listings"): "1"})
    assert values(issue.pdf()) == less(issue, "peel", {"new_listings"})
    assert "Peel were left out" in read(issue.pdf()).notes[0]


def test_a_page_titled_with_last_month_is_believed_only_if_it_adds_up():
    issue = Issue(MAY, "2026")
    assert values(issue.pdf().replace(b"Link, May 2024", b"Link, Apr 2024")) == truth(issue)
    stale = replace(issue, tables={**issue.tables, "Link": Issue(date(2024, 4, 1)).tables["Link"]})
    with pytest.raises(UnverifiedError, match="sum to"):
        read(stale.pdf().replace(b"Link, May 2024", b"Link, Apr 2024"))


@pytest.mark.parametrize("heading", [b"PDOM", b"Days"])
def test_a_heading_that_we_do_not_know_costs_its_column_and_pdom_never_stands_in(heading):
    issue = Issue(MAY, "2026")
    known = {key: value for key, value in truth(issue).items() if key[0] != "days_on_market"}
    assert values(issue.pdf().replace(b"LDOM", heading)) == known


def test_other_and_broken_pdfs():
    with pytest.raises(UnverifiedError, match="no page is titled"):
        read(write_pdf([[]]))
    with pytest.raises(UnreadableError, match="cut off"):
        read(Issue(MAY).pdf()[:300])


def test_threads_may_read_at_once():
    issues = [Issue(date(2024, month, 1), "2026") for month in range(1, 5)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda issue: values(issue.pdf()), issues)) == list(map(truth, issues))


@pytest.mark.parametrize("name", REAL_ISSUES.split())
def test_real_issues_match_an_independent_extraction(real_data, name):
    issue = market_watch.read_issue((real_data / f"publishers/trreb/mw{name}.pdf").read_bytes())
    month = month_label(issue.month)
    assert month == f"20{name[:2]}-{name[2:]}"

    with (real_data / "expected/market_watch_totals.csv").open() as file:
        expected = {row[1]: list(map(float, row[2:])) for row in csv.reader(file) if row[0] == month}
    columns = ("sales", "new_listings", "active_listings", "days_on_market", "sale_to_list_pct", "average")
    assert set(expected) >= {*TYPES.values(), "all"}
    assert {kind: [table.rows["gta"].get(c) for c in columns] for kind, table in issue.tables.items()} == expected

    contents = market_watch.contents_of(issue)
    assert len(contents.readings) == 5 * len(SEGMENTS) * len(AREAS)
    sales = {reading[1:3]: reading.value for reading in contents.local if reading.series == "sales"}
    assert set(sales) == set(product(HOME_TYPES, PLACES))
    short = {
        place.id
        for kind, place in product(HOME_TYPES, PLACES.values())
        if place.children and sum(sales[kind, child.id] for child in place.children) != sales[kind, place.id]
    }
    # In December 2024 the board counted 41 sales in Halton that it gave to no municipality.
    assert (short, len(contents.notes)) == (({"halton"}, 1) if name == "2412" else (set(), 0))
    with (real_data / "gta/activity.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["date"] == month]
    weighted = {(series, row["segment"]): float(row[series]) for row in rows for series in columns[:-1]}
    assert {r[:2]: r.value for r in contents.readings if r.area == "gta"} == weighted


def test_the_2002_layout_is_refused(real_data):
    with pytest.raises(UnverifiedError, match="Type the month in"):
        read((real_data / "publishers/trreb/mw0202.pdf").read_bytes())
