import csv
import io
import json
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_services.journey import read_sales
from hdis_services.journey.models.reading import Corrections
from hdis_services.journey.value.headings import COLUMNS
from hdis_services.journey.value.listing_words import address_parts
from hdis_services.journey.words.reading import MEANINGS
from hdis_shared.base.errors import UserError

CLEAN = Path(__file__).with_name("sold.csv").read_text("utf-8")
ROWS = list(csv.reader(io.StringIO(CLEAN)))


def read(text, **said):
    return read_sales(text if isinstance(text, bytes) else text.encode(), "sold.csv", Corrections(**said))


def written(rows, delimiter=","):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue()


def respelt(column, change):
    at = ROWS[0].index(column)
    return [ROWS[0], *([*row[:at], change(row[at]), *row[at + 1 :]] for row in ROWS[1:])]


def workbook():
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in [["Sold nearby"], [], ROWS[0], *([r[0], date.fromisoformat(r[1]), int(r[2]), *r[3:]] for r in ROWS[1:])]:
        book.active.append(row)
    book.save(out)
    return out.getvalue()


SHAPES = {
    "pasted": written(ROWS, "\t"),
    "utf-16": written(ROWS, "\t").encode("utf-16"),
    "windows": CLEAN.encode("cp1252"),
    "decimal commas": written([[cell.replace(".", ",") for cell in row] for row in ROWS], ";"),
    "title and total": written([["Sold nearby"], [], *ROWS, ["Average", "", "595,833"], ["From the agent"]]),
    "units and a second header": written([ROWS[0], ["", "day", "$"], *ROWS[1:3], ROWS[0], *ROWS[3:]]),
    "a repeated row": written([*ROWS, ROWS[1]]),
    "dollars": written(respelt("price", lambda cell: f"${int(cell):,}.00")),
    "thousands": written(respelt("price", lambda cell: f"{int(cell) // 1000}k")),
    "exponents": written(respelt("bathrooms", lambda cell: f"{float(cell):.1E}")),
    "day first": written(respelt("date", lambda cell: f"{date.fromisoformat(cell):%d/%m/%Y}")),
    "month names": written(respelt("date", lambda cell: f"{date.fromisoformat(cell):%b %d, %Y}")),
    "json": json.dumps({"value": [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]}),
    "workbook": workbook(),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_file_as_people_save_it_reads_like_a_clean_one(shape):
    clean = read(CLEAN).sales
    assert (len(clean), clean[2].address, clean[2].bathrooms, clean[2].price) == (6, "13 Rue Émile", 2.5, 663_000)
    assert read(SHAPES[shape]).sales == clean


def test_an_mls_export_is_read_and_its_leases_are_dropped():
    file = read(
        "UnparsedAddress,CloseDate,PurchaseContractDate,ClosePrice,Lp_dol,Apx Sqft,Br,Washrms,PropertySubType,"
        "TransactionType,Maint,ApproximateAge,DOM\n"
        "1 Sample St,2026-12-01,2026-10-01,600000,610000,700-799,2+1,2,Condo Apartment,For Sale,550,6-15,9\n"
        "2 Sample St,2026-12-01,2026-10-02,900000,,< 700,Studio,1,Att/Row/Twnhouse,For Sale,,New,9\n"
        "3 Sample St,2026-12-01,2026-10-03,2500000,,5000 +,5,4,Semi-Detached,For Sale,,,9\n"
        "4 Sample St,2026-12-01,2026-10-04,31000,,700-799,2,2,Condo Apartment,For Lease,,,9\n"
        "5 Sample St,2026-12-01,2026-10-04,2600,,700-799,2,2,Condo Apartment,,,,9\n"
        "6 Sample St,2026-12-01,2026-10-04,55000,,,,,Parking Space,For Sale,,,9\n"
        "Median Rd,2026-12-01,2026-10-05,700000,,0-499,1,1,Comm Element Condo,For Sale,,,9\n"
    )
    assert [(s.date.day, s.floor_area, s.bedrooms, s.segment, s.year_built) for s in file.sales] == [
        (1, 750, 2.5, "condo", 2016),
        (2, 630, 0, "townhouse", 2026),
        (3, 5500, 5, "freehold", None),
        (5, 449, 1, "condo", None),
    ]
    assert (file.sales[0].list_price, file.sales[0].condo_fee) == (610_000, 550)
    assert [(each.row, each.heading) for each in file.reading.left_out] == [(5, None), (6, None), (7, None)]
    assert [each.heading for each in file.reading.columns if not each.meaning] == ["CloseDate", "DOM"]


def test_other_columns_can_be_mapped_and_other_units_are_converted():
    text = "When,Paid,Price,Size (m2),Lot\n03/04/2026,600000,1,100,25 x 120\n"
    [sale] = read(text, columns={"when": "date", "Paid": "price"}, dates="month first").sales
    assert (sale.date, sale.price, round(sale.floor_area), sale.lot_area) == (date(2026, 3, 4), 600_000, 1076, 3000)


def with_a_cell(heading, cell):
    return read(written([["Sold Date", "Sold Price", heading], ["2026-01-05", "600000", cell]]))


@pytest.mark.parametrize(
    ("heading", "cell", "key", "value"),
    [
        ("Park", "Owned", "parking", 1),
        ("Park", "None", "parking", 0),
        ("Garage", "2 Garage", "parking", 2),
        ("Bth", "1x4, 1x2", "bathrooms", 2),
        ("Bdrm", "1+D", "bedrooms", 1.5),
        ("Bedroom", "3+2 Bedroom", "bedrooms", 3.5),
        ("Sqft", "~650", "floor_area", 650),
        ("Size", "1500-2000 feet²", "floor_area", 1750),
        ("Size", "- feet²", "floor_area", None),
        ("Maint", "$498 incl. water", "condo_fee", 498),
        ("Maint", "$6,000 a year", "condo_fee", 500),
        ("Taxes", "$2,610.00/2025", "property_tax", 2610),
        ("Taxes", "0", "property_tax", None),
        ("Lot", "18.5 x 110 (Irreg)", "lot_area", 2035),
        ("Lot", "10 x 30 m", "lot_area", 3229),
        ("City", "York", "place", "Toronto"),
        ("Approx Age", "6-10", "year_built", 2018),
        ("Type", "Att/Row/Tw", "home_type", "row"),
        ("Type", "Condo Town", "home_type", "condo_townhouse"),
        ("Type", "Condo/Co-op", "home_type", "condo"),
        ("Sold Price ($/sqft)", "900", "price", 600_000),
    ],
)
def test_a_cell_is_read_as_listings_write_it(heading, cell, key, value):
    file = with_a_cell(heading, cell)
    assert (getattr(file.sales[0], key), file.reading.left_out) == (value, ())


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("Maint", "#DIV/0!"), ("Sqft", "65"), ("Lot", "1e200 x 1e200"), ("Lot", "120 feet"), ("Type", "2-Storey")],
)
def test_a_cell_that_cannot_be_read_is_left_out_and_named(heading, cell):
    file = with_a_cell(heading, cell)
    assert [(each.row, each.heading, each.cell) for each in file.reading.left_out] == [(2, heading, cell)]
    assert file.sales == read("date,price\n2026-01-05,600000\n").sales


@given(
    heading=st.sampled_from(sorted(set(COLUMNS) - {"date", "price", "status", "transaction", "home_type"})),
    cell=st.text("0123456789 .,+-x$<~/e\u00b2kmft(", max_size=12) | st.text(max_size=8),
)
def test_a_cell_that_is_not_needed_never_stops_a_file(heading, cell):
    rows = [["date", "price", "Other"], ["2026-01-05", "600000", cell.replace("\0", "")]]
    assert [sale.price for sale in read(written(rows), columns={"Other": heading}).sales] == [600_000]


def test_every_column_can_be_chosen_on_the_page():
    assert set(MEANINGS) == set(COLUMNS)


@pytest.mark.parametrize(
    "address",
    ["Unit 5, 12 Main Street", "5-12 Main St", "12 Main St. #5, Toronto", "Unit 5 - 12 MAIN ST", "12 Main St 5"],
)
def test_an_address_names_its_building_and_its_unit(address):
    assert address_parts(address) == ("12", "main st", "5")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2026-03,600000", "date is not a day"),
        ("2026-01-05,600,000", "more cells"),
        ("2026-01-05,inf", "price is not a number"),
        ("2026-01-05,-600000", "price is not from"),
        ("2026-01-05,2600", "rent"),
    ],
)
def test_a_row_without_a_date_and_a_price_is_left_out_with_the_cause(row, cause):
    file = read(f"date,price\n2026-01-06,500000\n{row}\n")
    [omission] = file.reading.left_out
    assert (len(file.sales), omission.row, omission.heading) == (1, 3, None) and cause in omission.why


@pytest.mark.parametrize(
    ("text", "about", "answer", "sale"),
    [
        ("date,paid\n2026-01-05,6e5", "column", {"columns": {"paid": "price"}}, (5, 6e5)),
        ("date,price,final\n2026-01-05,5e5,6e5", "column", {"columns": {"final": "price"}}, (5, 6e5)),
        ("date,price,price\n2026-01-05,5e5,6e5", "column", {"columns": {"price (2)": "price"}}, (5, 6e5)),
        ("date,sold price,close price\n2026-01-05,5e5,6e5", "column", {"columns": {"close price": None}}, (5, 5e5)),
        ("date,price,status\n2026-01-05,6e5,U", "status", {"statuses": {"u": True}}, (5, 6e5)),
        ("date,price\n03/04/2026,6e5", "dates", {"dates": "month first"}, (4, 6e5)),
        ("date,price\n26-02-25,6e5", "dates", {"dates": "year first"}, (25, 6e5)),
        ("date,price\n13/04/2026,6e5\n04/14/2026,7e5", "dates", {"dates": "day first"}, (13, 6e5)),
    ],
)
def test_what_could_be_read_in_two_ways_is_asked(text, about, answer, sale):
    asked = read(text)
    assert ([each.about for each in asked.reading.questions], asked.sales) == ([about], [])
    assert [(each.date.day, each.price) for each in read(text, **answer).sales] == [sale]


def test_short_years_need_no_question_when_one_order_alone_keeps_the_sales_together():
    assert [sale.date.month for sale in read("date,price\n15/12/26,6e5\n03/11/26,6e5").sales] == [12, 11]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ('{"value": [', "not whole JSON"),
        ('{"error": "no"}', "no list of sales"),
        ("date,price\n" + "2026-01-05,600000\n" * 51_000, "over 50,000 rows"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_no_table_is_refused_with_the_cause(text, cause):
    with pytest.raises(UserError, match=f"sold.csv.*{cause}"):
        read(text)
