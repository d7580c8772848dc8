import csv
import io
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from hdis_services.journey import read_sales
from hdis_shared.base.errors import UserError

CLEAN = Path(__file__).with_name("sold.csv").read_text("utf-8")
ROWS = list(csv.reader(io.StringIO(CLEAN)))


def read(text, **options):
    return read_sales(text if isinstance(text, bytes) else text.encode(), "sold.csv", **options)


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
        "Median Rd,2026-12-01,2026-10-05,700000,,0-499,1,1,Leasehold Condo,For Sale,,,9\n"
    )
    assert [(s.date.day, s.floor_area, s.bedrooms, s.segment, s.year_built) for s in file.sales] == [
        (1, 750, 2.5, "condo", 2016),
        (2, 630, 0, "townhouse", 2026),
        (3, 5500, 5, "freehold", None),
        (5, 449, 1, "condo", None),
    ]
    assert (file.sales[0].list_price, file.sales[0].condo_fee) == (610_000, 550)
    assert len(file.notes) == 4 and "DOM" in file.notes[-1]


def test_other_columns_can_be_mapped_and_other_units_are_converted():
    text = "When,Paid,Price,Size (m2),Lot\n03/04/2026,600000,1,100,25 x 120\n"
    [sale] = read(text, mapping={"date": "when", "price": "Paid"}, order="month first").sales
    assert (sale.date, sale.price, round(sale.floor_area), sale.lot_area) == (date(2026, 3, 4), 600_000, 1076, 3000)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("date,price\n", "no sale"),
        ("date,paid\n2026-01-05,600000\n", "no column gives the price.*date, paid"),
        ("date,price\n03/04/2026,600000\n", "row 2.*03/04/2026.*month comes first"),
        ("date,price\n2026-03,600000\n", "row 2.*not a day"),
        ("date,price\n2026-01-05,600,000\n", "row 2.*more cells"),
        ("date,price\n2026-01-05,inf\n", "row 2: price 'inf'"),
        ("date,price\n2026-01-05,-600000\n", "row 2: price"),
        ("date,price,sqft\n2026-01-05,600000,65\n", "sqft '65'.*square feet"),
        ("date,price,price\n2026-01-05,600000,1\n", "two columns"),
        ("date,price\n" + "2026-01-05,600000\n" * 51_000, "over 50,000 rows"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(UserError, match=f"sold.csv.*{cause}"):
        read(text)
