import json
import struct
from datetime import date
from pathlib import Path

import pytest

from hdis_services.ingest import income
from hdis_services.ingest.readers.detect import read
from hdis_shared.tables.errors import UnreadableError
from tests.support import publisher_files as files

YEAR = files.months(date(2023, 1, 1), date(2023, 12, 1))
INCOME, CPI, RENT = 96415771, 41690973, 1675425048
VALET_CSV = (
    '\ufeff"TERMS AND CONDITIONS"\n\n"SERIES"\n"id","label"\n"V80691335","5-year"\n\n"OBSERVATIONS"\n'
    '"date","V80691311","V80691335"\n"2024-01-03","7.20","7.04"\n"2024-01-10","7.20",""\n\n'
)


def facts(data):
    return [(r.series, r.segment, r.period, r.value) for r in read(data).readings]


@pytest.mark.parametrize(("adjusted", "series"), [(True, "benchmark_price_sa"), (False, "benchmark_price")])
def test_crea_workbook(adjusted, series):
    found = facts(files.crea_workbook(YEAR, adjusted=adjusted, sheet="Greater_Toronto"))
    price = files.condo_price(YEAR[0])
    assert len(found) == 4 * 12
    assert {f for f in found if f[2] == YEAR[0]} == {
        (series, segment, YEAR[0], price * k)
        for segment, k in {"condo": 1, "townhouse": 1.5, "freehold": 3, "all": 2}.items()
    }


def test_in_a_crea_zip_the_adjusted_months_win():
    found = facts(files.crea_zip(YEAR[-1]))
    assert {f[0] for f in found} == {"benchmark_price_sa"}
    assert ("benchmark_price_sa", "condo", YEAR[-1], files.condo_price(YEAR[-1])) in found


def test_valet_json_skips_gaps_and_strangers():
    rows = [
        {"d": "2024-02-01", "V122667786": {"v": "5.1"}, "V1": {"v": "9"}},
        {"d": "2024-01-03", "V39079": {"v": "5.00"}, "V80691335": {"v": ""}},
        {"d": "2024-01-04"},
    ]
    assert facts(json.dumps({"new": 1, "observations": rows}).encode()) == [
        ("mortgage_rate", "", date(2024, 2, 1), 5.1),
        ("policy_rate", "", date(2024, 1, 3), 5),
    ]


def test_valet_csv():
    assert facts(VALET_CSV.encode()) == [("posted_rate", "", date(2024, 1, 3), 7.04)]


def test_statcan_rent_is_scaled_and_nulls_stay_missing():
    item = files.wds_item(RENT, {date(2024, 4, 1): 2.5, date(2024, 7, 1): None}, scale=3)
    assert facts(files.wds_json(item)) == [("rent", segment, date(2024, 4, 1), 2500) for segment in ("condo", "all")]


def test_statcan_full_table():
    rows = [("2024-04", "Dollars", RENT, 2500), ("2024-07", "Dollars", RENT, ""), ("2024-04", "Dollars", f"{RENT}1", 9)]
    assert {f[2:] for f in facts(files.statcan_zip(rows))} == {(date(2024, 4, 1), 2500)}


def test_income_is_made_nominal_with_whole_years_of_the_index():
    rows = [(year, "2024 constant dollars", INCOME, 90_000) for year in (2022, 2023, 2024)]
    index = {
        day: {2022: 140, 2023: 150, 2024: 160}[day.year] for day in files.months(date(2022, 2, 1), date(2024, 12, 1))
    }
    ingredients = [
        *read(files.statcan_zip(rows)).ingredients,
        *read(files.wds_json(files.wds_item(CPI, index))).ingredients,
    ]
    readings, notes = income.nominal(ingredients)
    assert [(r.period.year, r.value) for r in readings] == [(2023, 84_400), (2024, 90_000)]
    assert "(2022 to 2022)" in notes[0]


def claiming(size):
    data = bytearray(files.zipped({"a.csv": "date,sales\n2024-01,5\n" * 99}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, size)
    return bytes(data)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (files.crea_workbook(["2023Q1", "2023Q2"]), "by the quarter or year"),
        (files.crea_workbook([2022, 2023]), "by the quarter or year"),
        (files.crea_workbook(YEAR[::3]), "no monthly prices"),
        (files.crea_workbook(YEAR, sheet="OTTAWA"), "no GREATER_TORONTO sheet"),
        (files.crea_workbook(YEAR)[:2000], "cut off"),
        (b'{"message": "Series V1 not found."}', "error reply.*V1 not found"),
        (b'{"observations": [3]}', "not laid out"),
        (files.valet_json("V1", {date(2024, 1, 3): 5}), "no values for V39079"),
        (files.valet_json("V39079", {date(2024, 1, 3): "high"}), "'high' is not a number"),
        (files.valet_json("V39079", {date(2024, 1, 3): 5})[:-9], "cut off"),
        (VALET_CSV.encode()[:-6], "cut off"),
        (files.wds_json(files.wds_item(CPI, {}, status="FAILED")), "an error"),
        (files.wds_json(files.wds_item(RENT, {YEAR[0]: 2500}, code=4)), r"vector 1675425048 \(code 4\)"),
        (files.wds_json(files.wds_item(CPI, {YEAR[0]: 0})), "cannot be 0"),
        (files.wds_json(files.wds_item(7, {YEAR[0]: 1})), "no Toronto rent"),
        (b'[{"status": "SUCCESS"}]', "not laid out"),
        (b"[" * 100_000, "cut off|neither"),
        (claiming(1_000_000_001), "unpacks to over 1 GB"),
        (claiming(30), "damaged"),
        (files.zipped({"in.zip": claiming(2_000_000_000)}), "unpacks to over 1 GB"),
        (files.zipped({"in.zip": files.zipped({"a.csv": "x"})}), "zip inside a zip"),
        (files.zipped({"a.csv": "date,sales\n2024-01,5\n", "b.csv": "date,sales\n2024-02,x\n"}), "not a number"),
        (files.zipped({}), "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, message):
    with pytest.raises(UnreadableError, match=message):
        read(data)


def test_statistics_canadas_table_of_interest_rates_gives_the_posted_rate():
    readings = read(Path(__file__).with_name("statcan-rates.csv").read_bytes()).readings
    assert [(r.series, str(r.period), r.value) for r in readings] == [
        ("posted_rate", "2026-11-04", 6.09),
        ("posted_rate", "2026-11-11", 6.09),
        ("posted_rate", "2026-11-18", 5.99),
    ]
