from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_services.ingest.readers.detect import read
from hdis_shared.tables.errors import UnreadableError
from tests.support.publisher_files import workbook

CLEAN = "date,segment,active_listings,sale_to_list_pct\n2024-02,condo,2657,99.5\n2024-08,condo,921,101\n"
HEADER = ["date", "segment", "active_listings", "sale_to_list_pct"]
FACTS = [
    ("active_listings", "condo", "gta", date(2024, 2, 1), 2657),
    ("sale_to_list_pct", "condo", "gta", date(2024, 2, 1), 99.5),
    ("active_listings", "condo", "gta", date(2024, 8, 1), 921),
    ("sale_to_list_pct", "condo", "gta", date(2024, 8, 1), 101),
]
FRENCH = "Marché\r\n\r\nDate;Segment;Active Listings;Sale-to-list %\r\nfévr. 2024;Condo;2.657;99,5 %\r\n;;;\r\naoût 2024;CONDO;921;101 %\r\n"  # noqa: E501


def facts(data):
    return [reading[:5] for reading in read(data).readings]


def refusal(data):
    with pytest.raises(UnreadableError) as caught:
        read(data.encode() if isinstance(data, str) else data)
    return str(caught.value.naming("f"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        FRENCH,
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        "sep=|\n" + CLEAN.replace(",", " | "),
        CLEAN.replace("2657", '"2,657"').replace("2024-02", '"Feb 1, 2024"') + "Total,,3578,\nSource: TRREB\n",
        CLEAN.replace("pct\n", "pct\n,,homes,%\n").replace("\n", ",,\n"),
    ],
)
def test_csv_as_people_save_it(text, encoding):
    assert facts(text.encode(encoding)) == FACTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("2657", "2,657"), "f, row 2: there are more cells than the 4 headings"),
        (CLEAN.replace("921", "many"), "f, row 3: active_listings 'many' is not a number"),
        (CLEAN.replace("8,condo", "8,condoo"), "f, row 3: segment 'condoo' is unknown. Did you mean 'condo'?"),
        (CLEAN.replace("8,condo", "8,"), "f, row 3: the segment is empty"),
        (CLEAN.replace("2024-08", ""), "f, row 3: the date is empty"),
        (CLEAN.replace("listings", "listngs"), "f, row 1: unknown column 'active_listngs'. Name it 'active_listings'"),
        (CLEAN + "2024-09;condo;900;99\n", "f, row 4: its separator is not the header's"),
        (CLEAN.replace("date", "when"), "f, row 1: there is no 'date' column"),
        ("date,sales,Sales\n2024-01,1,2\n", "f, row 1: 'sales' and 'Sales' are both the sales column"),
        ("date,sale\n2024-01,1\n", "Did you mean 'sales'?"),
        ("date,sales,released\n2024-01,1,2024-02\n", "f, row 2: released '2024-02' is not a day"),
        ('date,sales,note\n2024-01,1,"low\n2024-02,2,\n', "f, row 2: this is not CSV"),
        ("date,sales\n", "a header but no values"),
        (" \n", "the file is empty"),
        ("<!doctype html><p>Sign in", "a web page"),
        (b"\xd0\xcf\x11\xe0rest", "Save it as .xlsx"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + b"x" * 99, "not a kind of file we know"),
    ],
)
def test_a_refusal_names_the_row_and_the_cause(text, message):
    assert message in refusal(text)


def test_what_is_assumed_or_left_out_is_said():
    contents = read(b"date,sales,policy_rate,agent\n2024-01,5000,n/a,Lee\n")
    assert [r[:2] for r in contents.readings] == [("sales", "all")]
    assert "'agent'" in contents.notes[0]
    assert "no segment column" in contents.notes[1]


def test_a_workbook_with_titles_percent_cells_and_other_sheets():
    def as_percent(book):
        book["Data"]["D4"].number_format = "0.0%"

    rows = [["Market"], [], HEADER, [date(2024, 2, 1), "Condo", 2657, 0.995], ["Aug 2024", "condo", "921", "101%"]]
    data = workbook({"Notes": [["from the board"]], "Data": rows}, as_percent)
    assert facts(data) == FACTS
    assert read(data).readings[0].place == "Data row 4"
    assert "'Notes'" in read(data).notes[0]


def test_a_formula_never_calculated_is_not_an_empty_cell():
    data = workbook({"Data": [HEADER, ["2024-02", "condo", "=2000+657", 99.5]]})
    assert "f, Data row 2: a formula has never been calculated" in refusal(data)


@given(
    st.sampled_from([CLEAN.encode(), FRENCH.encode("utf-16"), workbook({"Data": [HEADER, ["2024-02", "all", 5]]})]),
    st.data(),
)
def test_damage_is_refused_or_read_but_never_a_crash(original, data):
    at = data.draw(st.integers(0, len(original)))
    damaged = original[:at] + data.draw(st.binary(max_size=4)) + original[at + data.draw(st.integers(0, 9)) :]
    with suppress(UnreadableError):
        assert read(damaged).readings
