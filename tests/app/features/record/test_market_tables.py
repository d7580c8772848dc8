import json
import re
from datetime import date

import numpy as np
import openpyxl
import pytest

from hdis.features.record.markets.histories import histories
from hdis.features.record.markets.table import MOST_MARKETS, read_table
from hdis_shared.base.dates import month_start
from hdis_shared.tables.errors import UnreadableError
from tests.support.other_markets import FIRST, path, price_table, random_table

CLEAN = random_table(2, 60)
HEAD, *BODY = CLEAN.splitlines()
V = path((12, 0.01), (12, -0.01), (60, 0.01))


def read(text):
    return histories(read_table(text if isinstance(text, bytes) else text.encode()))


def figures(text):
    return {m.name: np.array([m.price, m.sales, m.listings, m.policy_rate]).tolist() for m in read(text).markets}


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").replace(".", ",").encode("utf-16"),
        f"My markets\n\n{CLEAN}\nTotal,,1,2,3,4\nSource: my own notes\n".replace("\n", "\r\n"),
        "\n".join(["City,Month,Price SA ($),Sales,Listings,Policy Rate (%)", *reversed(BODY), HEAD, BODY[0]]),
        re.sub(r"(\d{4})-(\d\d),(\d+)(\d{3}),", r'01/\2/\1,"$\3,\4",', CLEAN),
        CLEAN.replace("Town 0,2003", " TOWN  0 ,2003"),
    ],
    ids=["continental", "titled", "renamed and reversed", "formatted", "respelt"],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(saved):
    assert figures(saved) == figures(CLEAN)


def test_a_workbook_reads_like_its_csv(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(HEAD.split(","))
    for name, month, *values in (line.split(",") for line in BODY):
        book.active.append([name, date.fromisoformat(f"{month}-01"), *map(float, values)])
    book.save(tmp_path / "markets.xlsx")
    assert figures((tmp_path / "markets.xlsx").read_bytes()) == figures(CLEAN)


def test_a_short_gap_takes_the_month_before_and_a_long_one_cuts_the_history():
    lines = price_table(A=V).splitlines()
    (bridged,), notes = read("\n".join(lines[:40] + lines[42:]))
    assert bridged.price.size == len(V)
    assert bridged.price[38] == bridged.price[39] == bridged.price[40] != bridged.price[41]
    assert "2 months" in notes[0]
    (cut,), notes = read("\n".join(lines[:10] + lines[13:]))
    assert (cut.first, cut.price.size) == (FIRST + 12, len(V) - 12)
    assert "longest stretch" in notes[0]


def test_what_is_left_out_is_said():
    text = price_table(Long=V, Short=V[:10]).replace("\n", ",x\n")
    (market,), notes = read(text)
    assert (market.name, market.listings, market.policy_rate) == ("Long", None, None)
    assert ["'x'" in notes[0], "'Short'" in notes[1]] == [True, True]


def test_an_unadjusted_price_loses_its_seasons(hdis, tmp_path):
    seasonal = [
        price * (0.9 if month_start(FIRST + at).month == 1 else 1) for at, price in enumerate(path((90, 0.002)))
    ]
    starts = {}
    for column in ("benchmark_price", "benchmark_price_sa"):
        (table := tmp_path / "m.csv").write_text(price_table(A=seasonal).replace("benchmark_price_sa", column))
        starts[column] = json.loads(hdis("evidence", table, "--json").out)["starts"]
    assert starts["benchmark_price"] == 0 < starts["benchmark_price_sa"]


def with_row(row):
    return "\n".join([HEAD, *BODY[:5], row, *BODY[6:]])


@pytest.mark.parametrize(
    ("text", "place", "problem"),
    [
        (CLEAN.replace("market,", "name,"), "row 1", "no 'market' column"),
        (CLEAN.replace("benchmark_price_sa", "value"), "row 1", "no 'benchmark_price_sa' column"),
        (CLEAN.replace("sales", "Month"), "row 1", "both the date column"),
        (HEAD, "", "no figures"),
        ("a,b\n1,2", "", "no header"),
        (with_row("Town 0,June,200000,1,1,1"), "row 7", "is not a date"),
        (with_row("Town 0,2000-Q2,200000,1,1,1"), "row 7", "whole quarter"),
        (with_row(",2000-06,200000,1,1,1"), "row 7", "not a name"),
        (with_row("Town 0,2000-06,lots,,,"), "row 7", "not a number"),
        (with_row("Town 0,2000-06,-5,1,1,1"), "row 7", "cannot be right"),
        (with_row(f"Town 0,2000-06,{'9' * 400},1,1,1"), "row 7", "cannot be right"),
        (with_row("Town 0,2000-05,200000,1,1,1"), "row 7", "another benchmark_price_sa for 2000-05"),
        (with_row("Town 0,2000-06,200,000,1,1,1"), "row 7", "more cells"),
        (with_row("Town 0;2000-06;200000;1;1;1"), "row 7", "separator"),
        (with_row("Town 0,2000-06,9000000,1,1,1"), "", "9,000,000 in 2000-06"),
        ("\n".join([HEAD, *BODY[::2]]), "", "every month"),
        (random_table(MOST_MARKETS + 1, 1), "", "1,000 markets"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_fault_is_refused_with_its_place(text, place, problem):
    with pytest.raises(UnreadableError, match=problem) as refusal:
        read(text)
    assert refusal.value.place == place


def test_files_are_pooled_and_none_counts_twice(hdis, tmp_path):
    for name, prices in {"a.csv": V, "copy.csv": V, "b.csv": V[1:]}.items():
        (tmp_path / name).write_text(price_table(Town=prices))
    found = json.loads(hdis("evidence", *(tmp_path / name for name in ("a.csv", "copy.csv", "b.csv")), "--json").out)
    assert [market["name"] for market in found["markets"]] == ["Town", "Town (b.csv)"]
    assert "counted once" in found["notes"][0]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["missing.csv"], "missing.csv: No such file"),
        (["a.csv", "--sample"], "Give one of them"),
        (["a.csv", "--without", "Twon"], "Did you mean 'town'"),
        (["a.csv", "--without", "Town"], "Keep at least one"),
        (["a.csv", "--html", "a.csv"], "is not an HTML file"),
    ],
)
def test_mistakes_exit_2(hdis, home, tmp_path, monkeypatch, flags, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text(text := price_table(Town=V))
    result = hdis("evidence", *flags)
    assert (result.code, result.out, (tmp_path / "a.csv").read_text(), home.exists()) == (2, "", text, False)
    assert message in result.err
