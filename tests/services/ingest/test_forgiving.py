"""Files that are nearly in a form we read: each is read rightly, or told what to do."""

import subprocess
import sys
import zlib
from datetime import date

import pytest

from hdis_services.ingest.readers.detect import read, read_boards
from hdis_shared.tables import grid, sheets
from hdis_shared.tables.errors import UnreadableError
from tests.support import publisher_files as files
from tests.support.market_watch_pdf import write_pdf

LOOKUP = """Interest rate look-up,,
Daily series: 2023-12-28 - 2024-01-03,,
Summary,Date,V39079
Low,2024-01-03,5
Average,2023-12-28 - 2024-01-03,5
,,
Date,V39079,
2024-01-03,5,
2024-01-02,5,
2024-01-01, Bank holiday,
2023-12-29,5,
2023-12-28,5,
"""


def facts(text):
    contents = read(text.encode())
    return [(*r[:3], f"{r.period:%Y-%m}", r.value) for r in (*contents.readings, *contents.local)]


def refusal(data):
    with pytest.raises(UnreadableError) as caught:
        read(data.encode() if isinstance(data, str) else data)
    return str(caught.value)


@pytest.mark.parametrize("heading", ["Municipality", "City", "GEO", "TRREB District", "Ville", "Where", ""])
def test_a_column_of_places_is_read_whatever_its_heading(heading):
    text = f"Month,{heading},Home Type,Sales\n2025-03,City of Toronto,condo,900\n2025-03,Toronto C01,Condo Apt,200\n"
    contents = read(text.encode())
    assert [r[:3] for r in contents.readings] == [("sales", "condo", "toronto")]
    assert [r[:3] for r in contents.local] == [("sales", "condo", "c01")]


def test_of_two_place_columns_the_smaller_counts():
    assert facts("date,Region,City,Type,Median Price\n2025-03,Peel,Brampton,Semi-Detached,810000\n") == [
        ("median_price", "semi", "brampton", "2025-03", 810_000)
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("date,City,sales\n2025-03,Ottawa,900\n", "not a place that Market Watch reports on"),
        ("date,City,sales\n2025-03,Missisauga,900\n", "Did you mean 'Mississauga'?"),
        ("date,Where,sales\n2025-03,Ajax,90\n2025-03,Ottawa,900\n", "'Ottawa' is unknown"),
        ("date,City,sales\n2025-03,Leaside,9\n", "only a part of Toronto C11"),
        ("date,Region,City,sales\n2025-03,York,Ajax,90\n", "Ajax is not in York Region"),
        ("date,City,rent\n2025-03,Ajax,2400\n", "rent is kept only by segment"),
        ("date,City,segment,sales\n2025-03,Ajax,freehold,90\n", "'detached' and 'semi'"),
        ("Year,Month,sales\n,11,900\n", "the year is empty"),
        ("date,V39079\n2024-01-02,5\nsoon,5\n", "'soon' is not a date"),
    ],
)
def test_what_would_be_filed_wrongly_is_refused(text, message):
    assert message in refusal(text)


@pytest.mark.parametrize(
    "text",
    ["date,prime\n2024-01,7\n", "date,sales,posted_rate_1y\n2024-01,900,7\n", "date,segment,sales\n2024-01,mouse,9\n"],
)
def test_likeness_alone_suggests_no_name(text):
    assert not any(words in refusal(text) for words in ("Did you mean", "Name it", "Rename"))


def test_a_house_is_freehold():
    assert facts("date,property_type,benchmark_price\n2024-01,House,1250000\n")[0][1] == "freehold"


@pytest.mark.parametrize(
    "text",
    [
        "Year,Month,Sales\n2024,11,1500\n",
        "Month,Year,Sales\nNovember,2024,1500\n",
        "Year,Date,Sales\n2024,2024-11,1500\n",
    ],
)
def test_a_date_split_over_two_columns(text):
    assert facts(text) == [("sales", "all", "gta", "2024-11", 1500)]


def test_a_year_and_a_quarter_and_a_year_and_month_in_a_workbook():
    assert facts("Year,Quarter,Rent\n2024,2,2600\n")[0][3] == "2024-04"
    book = files.workbook({"Data": [["Year", "Month", "Sales"], [2024, 10, 1500]]})
    assert read(book).readings[0].period == date(2024, 10, 1)


@pytest.mark.parametrize("text", [LOOKUP, LOOKUP.replace(",", ";")])
def test_the_banks_look_up_download(text):
    assert [(fact[0], fact[4]) for fact in facts(text)] == [("policy_rate", 5)] * 4


def test_valet_without_its_preamble_gives_the_posted_rate_and_not_prime():
    text = '"date","V80691311","V80691335"\n"2024-03-06","7.00","6.50"\n"2024-03-13","7.00","6.40"\n'
    assert [(fact[0], fact[4]) for fact in facts(text)] == [("posted_rate", 6.5), ("posted_rate", 6.4)]


def test_the_bank_rate_gives_the_policy_rate_only_for_the_years_that_lack_one():
    values = {date(1990, 1, 1): 12, date(2008, 12, 1): 1.75, date(2009, 3, 1): 0.75, date(2009, 4, 1): 0.5}
    readings = read(files.valet_json("V122530", values)).readings
    assert [(r.series, r.period, r.value) for r in readings] == [
        ("policy_rate", date(2008, 12, 31), 1.5),
        ("policy_rate", date(2009, 3, 31), 0.5),
    ]


@pytest.mark.parametrize(
    ("data", "publisher", "download"),
    [
        (
            '"Rents"\n"Table: 46-10-0092-01"\n"Geography","Q1 2025"\n"Toronto","2,600"\n',
            "Statistics Canada",
            "entire table",
        ),
        (
            '"PÉRIODE DE RÉFÉRENCE";"GÉO";"VECTEUR";"VALEUR"\n"2024";"Toronto";"v96415771";"9"\n',
            "French",
            "English page",
        ),
        (files.statcan_zip([(2022, "dollars", 123, 90_000)]), "no Toronto", "entire table"),
        ("Date,Composite_HPI_SA,Apartment_Benchmark_SA\nJan 2024,330,650000\n", "CREA", "MLS HPI zip"),
        (files.workbook({"GRAND_TORONTO": [["Date", "Composé_IPP"], ["2024-01", 330]]}), "French", "English MLS HPI"),
    ],
    ids=range(5),
)
def test_a_publishers_other_forms_are_told_which_download_to_choose(data, publisher, download):
    assert publisher in refusal(data) and download in refusal(data)


def test_one_unknown_rent_costs_only_itself():
    good, bad = files.wds_item(1675425048, {date(2024, 1, 1): 2600}), files.wds_item(1810299259, {}, code=4)
    contents = read(files.wds_json(bad, good))
    assert [r.segment for r in contents.readings] == ["condo", "all"]
    assert "1810299259" in contents.notes[0]


def test_boards_are_kept_and_sums_of_boards_are_not():
    header = ["Date", "Composite_Benchmark_SA", "Apartment_Benchmark_SA"]
    rows = [header, *([day, 500_000 + day.month, 400_000] for day in files.months(date(2024, 1, 1), date(2024, 5, 1)))]
    names = ["AGGREGATE", "QUEBEC", "LOWER_MAINLAND", "GREATER_TORONTO"]
    book = files.workbook(dict.fromkeys(names, rows) | {"QUEBEC_CMA": rows[:2] + rows[3:], "Notes": [["none"]]})
    assert [(b.name, b.first % 12, len(b.prices), b.adjusted) for b in read_boards(book)] == [
        ("Greater Toronto", 0, 5, True),
        ("Quebec CMA", 2, 3, True),
    ]
    assert read_boards(b"date,sales\n2024-01,5\n") == []


def test_the_real_workbook_has_49_boards(real_data):
    boards = read_boards((real_data / "publishers/crea/Seasonally Adjusted (M).xlsx").read_bytes())
    assert (len(boards), {len(board.prices) for board in boards}) == (49, {255})


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"date,sales\n" + b"2024-01,5\n" * (sheets.MAX_TEXT_BYTES // 10), "over 40 MB"),
        (lambda: b"date,sales\n" + b"2024-01,5\n" * grid.MAX_LINES, "over 300,000 rows"),
        (lambda: b"date,sales" + b",x" * 200_000 + b"\n2024-01,5\n", "over 1,000 columns"),
        (lambda: files.workbook({"Data": [["date", "sales", *["x"] * 1_000]]}), "over 1,000 columns"),
        (lambda: files.zipped({"xl/workbook.xml": " " * 31_000_000}), "unpacks to over 30 MB"),
        (lambda: b"[" + b"{}," * 4_000_000 + b"{}]", "over 10 MB"),
        (lambda: write_pdf([[]] * 201), "over 200 pages"),
        (lambda: write_pdf([["BT /F 7 Tf (a) Tj ET"] * 50_001]), "too much memory or time"),
    ],
    ids=range(8),
)
def test_a_file_past_a_limit_is_refused(make, message):
    assert message in refusal(make())


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to a memory limit")
def test_a_small_pdf_with_millions_of_marks_is_refused_in_bounded_memory(tmp_path):
    packed = zlib.compress(b"BT /F 7 Tf (a) Tj ET\n" * 3_000_000).hex()
    data = write_pdf([[f"{packed}>"]]).replace(b"<<  /Length", b"<< /Filter [/ASCIIHexDecode /FlateDecode] /Length")
    (tmp_path / "big.pdf").write_bytes(data)
    script = (
        "import resource, sys; from hdis.cli import main; main(['import', sys.argv[1]]); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "big.pdf"], capture_output=True, text=True)
    assert "too much memory" in done.stderr
    assert int(done.stdout) < 400_000
