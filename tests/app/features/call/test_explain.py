import csv
import json
from datetime import date

import pytest

from hdis.features.call.explain import explain
from hdis.features.call.explain_text import as_text
from hdis_shared.base import clock
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.series import period_label
from hdis_shared.model.decision import GUARDS
from hdis_shared.wording.notices import SYNTHETIC
from tests.support.markets import TRUE_BOTTOM, sample_pipeline
from tests.support.record import LAST_DAY, as_vintage, pipeline_on, small_market, store

ROWS = small_market()


def flat(text):
    return " ".join(text.split())


def test_it_holds_all_that_decide_says_and_records_nothing(hdis, monkeypatch):
    store(ROWS)
    monkeypatch.setattr(clock, "today", lambda: LAST_DAY)
    trace = json.loads(hdis("explain", "--json").out)
    assert json.loads(hdis("history", "--json").out) == []
    assert json.loads(hdis("decide", "--json").out).items() <= trace.items()
    checks = [check["name"] for group in trace["plateau"]["checks"].values() for check in group]
    assert all(trace["reads"][name] and set(trace["reads"][name]) <= set(trace["source_rows"]) for name in checks)


def test_the_rows_it_lists_are_enough_to_give_the_same_signals():
    day, pipeline = date(2022, 9, 18), pipeline_on(ROWS)
    trace = explain(pipeline.assess(Buyer(), day), pipeline)
    listed = {(series, row.period) for series, rows in trace.source_rows.items() for row in rows}
    assert max(row.released for rows in trace.source_rows.values() for row in rows) == day
    only = [row for row in ROWS if (row.series, period_label(row.series, row.period)) in listed]
    again = pipeline_on(only).assess(Buyer(), day).signals
    # Freshness alone also looks at when the newest weekly rate came out.
    assert again.model_copy(update={"overdue_days": 0}) == trace.signals


def test_the_text_goes_from_the_action_down_to_the_rows(hdis):
    text = flat(hdis("explain", "--sample", "--as-of", "2023-03-20").out)
    assert text.startswith(f"{SYNTHETIC} Prepare")
    landmarks = ["The three signs", "is the first to match", "lower that to", *(f"[{guard}]: " for guard in GUARDS)]
    landmarks += ["30 of 30 points", "a stand-in for price cuts", "Waiting too long", "Released Vintage File"]
    places = [text.index(landmark) for landmark in landmarks]
    assert places == sorted(places)
    assert "[supply]: FAILS" in text


def test_it_names_the_conditions_of_the_rules_in_force():
    new, old = (explain(p.assess(Buyer(), TRUE_BOTTOM), p) for p in (sample_pipeline(2), sample_pipeline(1)))
    assert {"turn_supply", "moi_year_change"} <= new.reads.keys() - old.reads.keys()
    assert {"sales_deviation", "moi_change"} <= old.reads.keys() - new.reads.keys()
    assert "The three signs" not in as_text(old)


def test_all_rows_lists_the_oldest_too(hdis):
    store(ROWS)
    flags = ("explain", "--as-of", LAST_DAY)
    assert "2017-02-07" not in hdis(*flags).out
    assert "2017-02-07" in hdis(*flags, "--all-rows").out


def test_stale_data_comes_first(hdis):
    store(ROWS)
    text = hdis("explain", "--as-of", "2023-09-01").out
    assert text.startswith("Stale data")
    assert "no more than WAIT" in flat(text)


def test_a_recorded_entry_is_traced_on_the_rows_it_read(hdis, monkeypatch):
    store(ROWS)
    monkeypatch.setattr(clock, "today", lambda: LAST_DAY)
    hdis("decide")
    before = json.loads(hdis("explain", "--json").out)
    store(as_vintage(ROWS, LAST_DAY, lambda _: 1.1))
    assert json.loads(hdis("explain", "--json").out)["source_rows"] != before["source_rows"]
    assert json.loads(hdis("explain", "--entry", 1, "--json").out) == before | {"entry": 1}


@pytest.mark.parametrize(
    ("flags", "message"),
    [([], "no market data"), (["--entry", 3], "no entry 3"), (["--entry", 1, "--as-of", LAST_DAY], "out --as-of")],
)
def test_mistakes_exit_2(hdis, flags, message):
    result = hdis("explain", *flags)
    assert result.code == 2
    assert message in result.err


def test_each_real_row_is_where_it_says(hdis, real_data):
    hdis("import", real_data / "gta")
    trace = json.loads(hdis("explain", "--as-of", "2024-05-20", "--json").out)
    assert trace["source_rows"]["benchmark_price_sa"][-1]["vintage"] == "2026-03/2026-04-18"
    for series, rows in trace["source_rows"].items():
        table = list(csv.DictReader((real_data / "gta" / rows[0]["file"]).read_text().splitlines()))
        for row in rows:
            line = table[int(row["place"].removeprefix("row ")) - 2]
            assert (line["date"], float(line[series])) == (row["period"], row["value"])
