import io
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hdis_services.ingest import export
from hdis_services.ingest.importer import Importer
from hdis_shared.base.database import Database
from hdis_shared.policy.loading import default_policy
from hdis_shared.stores.observations_schema import MIGRATIONS
from hdis_shared.tables.files import MAX_FILE_BYTES
from tests.support import publisher_files as files
from tests.support.importing import TODAY, Home, prices


@pytest.fixture
def place(tmp_path):
    return Home(tmp_path)


def test_a_release_is_the_default_or_the_day_we_got_it_unless_given(place):
    place.add("date,sales,released\n2024-04,900,2024-05-03\n2024-05,910,\n2024-06,920,\n", today=date(2024, 7, 4))
    assert [row[1] for row in place.history()] == ["2024-05-03", "2024-06-07", "2024-07-04"]


def test_a_changed_value_is_a_revision_and_an_old_file_does_not_undo_it(place):
    original = "date,sales\n2024-05,900\n"
    place.add(original)
    assert place.add("date,sales\n2024-05,905\n").revised == 1
    assert place.add(original).known
    assert place.add("date;sales\nMay 2024;905\n").added == 0
    assert place.history() == [(900, "2024-06-07", "original"), (905, "2024-07-25", "revision 1")]
    assert place.add(original, force=True).revised == 1


@pytest.mark.parametrize(
    ("text", "message", "forceable"),
    [
        ("date,sales\n2024-04,900\n2024-05,-1\n", "row 3: all sales for 2024-05 cannot be -1", False),
        ("date,sales\n2024-05,900.5\n", "whole numbers", False),
        ("date,sales\n2024-08,900\n", "in the future", False),
        ("date,sales\n1024-08,900\n", "too long ago", False),
        ("date,price_cut_pct\n2024-05,101\n", "cannot be 101", False),
        ("date,sales,released\n2024-05,900,2024-04-30\n", "cannot have been released", False),
        ("date,sales\n2024-05,900\n2024-05,901\n", "is 901 here and 900 at row 2", False),
        ("date,policy_rate\n2024-05-01,0.045\n", "outside the usual", True),
        ("date,sale_to_list_pct\n2024-05,0.98\n", "outside the usual", True),
        ("date,sales\n2024-07,900\n", "a month that is not over", True),
        ("date,sales\n2024-04,900\n2024-05,9000\n", "too far from 900 for 2024-04", True),
        ("date,benchmark_price\n2024-04,612000\n2024-05,6120000\n", "row 3: .* too far from 612,000", True),
    ],
)
def test_a_bad_value_refuses_the_whole_file(place, text, message, forceable):
    assert re.search(message, place.add(text).error)
    assert place.store.size() == 0
    assert (place.add(text, force=True).error is None) == forceable


def test_a_slip_is_judged_against_what_is_stored_and_a_forced_value_blocks_nothing(place):
    place.add("date,rent\n2024-Q1,2600\n", name="old.csv")
    assert "too far from 2,600 for 2024-Q1 (old.csv, row 2)" in place.add("date,rent\n2024-Q2,12600\n").error
    assert "too far" in place.add("date,rent\n2024-Q1,12600\n").error
    place.add("date,policy_rate\n2024-05-01,0\n", force=True)
    assert place.add("date,policy_rate\n2024-05-01,0\n2024-05-08,0.25\n").added == 1


def test_each_price_history_is_a_vintage_released_with_its_last_month(place):
    place.add(prices(date(2024, 5, 1)))
    place.add(prices(date(2024, 2, 1), shift=500))
    assert place.add(prices(date(2024, 5, 1)) + "\n").added == 0
    place.add(prices(date(2024, 5, 1), shift=100))
    place.add(prices(date(2024, 5, 1), shift=200))
    assert place.vintages() == [
        "2024-02/2024-03-18",
        "2024-05/2024-06-18",
        "2024-05/2024-07-25",
        "2024-05/2024-07-25/2",
    ]
    assert (
        export.newest(place.store.observations())[0]["benchmark_price_sa"] == files.condo_price(date(2018, 1, 1)) + 200
    )
    assert "too far" in place.add(prices(date(2024, 6, 1), shift=4_000_000)).error


def test_a_few_prices_extend_the_newest_vintage_only_if_they_overlap_and_agree(place):
    may, june = date(2024, 5, 1), date(2024, 6, 1)
    place.add(prices(may))
    assert "does not overlap" in place.add(prices(june, june)).error
    assert "editions cannot be mixed" in place.add(prices(june, may, shift=100)).error
    assert "too short to replace it" in place.add(prices(june, may, column="benchmark_price")).error
    assert "too short to replace it" in place.add(prices(june, may, area="peel")).error
    assert place.add(prices(june, may)).added == 1
    assert place.history()[-1][1:] == ("2024-07-18", "2024-05/2024-06-18")


@pytest.mark.parametrize("order", [1, -1])
def test_income_and_its_price_index_may_come_in_either_order(place, order):
    table = files.statcan_zip([(year, "2023 constant dollars", 96415771, 90_000) for year in (2022, 2023)])
    index = {day: 150 if day.year == 2022 else 156 for day in files.months(date(2022, 1, 1), date(2023, 12, 1))}
    for data in [table, files.wds_json(files.wds_item(41690973, index))][::order]:
        assert place.add(data).error is None
    assert sorted(o.value for o in place.store.observations()) == [86_500, 90_000]


def test_a_huge_file_is_refused_unread(place):
    with (place.folder / "big.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    assert "over 200 MB" in Importer(place.store, default_policy(), TODAY).file(place.folder / "big.csv").error


def test_two_imports_at_once_store_a_file_once(place):
    (place.folder / "p.csv").write_text(prices(date(2024, 5, 1)))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(Importer(place.store, default_policy(), TODAY).file, [place.folder / "p.csv"] * 4))
    assert sorted(result.added for result in results) == [0, 0, 0, 77]


def test_the_store_only_grows_and_can_be_read_as_it_was(place):
    place.add("date,sales\n2024-04,900\n")
    before = place.store.observations()
    place.add("date,sales\n2024-04,901\n")
    assert place.store.observations(first=len(before)) == before
    with (
        pytest.raises(sqlite3.IntegrityError, match="append-only"),
        Database(place.folder / "observations.sqlite", MIGRATIONS).write() as db,
    ):
        db.execute("DELETE FROM observations")


def test_runs_are_numbered_and_an_unchanged_one_is_returned_again(place):
    marks = ["a", "a", "b", "a", None, None, "a"]
    assert [place.store.start_run(TODAY, mark).number for mark in marks] == [1, 1, 2, 3, 4, 5, 6]


def test_a_restored_store_does_not_reuse_a_run_that_the_bus_has_seen(place):
    assert [place.store.start_run(TODAY, "a", at_least=seen).number for seen in (0, 1, 9, 10)] == [1, 1, 10, 10]


_rates = st.builds(
    "date,mortgage_rate,released\n2024-0{},{},{}\n".format,
    st.integers(1, 2),
    st.sampled_from([4.125, 4.5, 5]),
    st.sampled_from(["", "2024-04-02", "2024-06-30"]),
)
_prices = st.builds(
    prices,
    st.sampled_from(files.months(date(2024, 3, 1), date(2024, 5, 1))),
    st.sampled_from([date(2019, 1, 1), date(2024, 3, 1)]),
    st.sampled_from([0, 0.125]),
    st.sampled_from(["benchmark_price_sa", "benchmark_price"]),
)


@settings(max_examples=30)
@given(
    st.lists(
        st.tuples(_rates | _prices, st.integers(0, 1), st.sampled_from(["a.csv", "=1+1", "'@x", '-é,"'])),
        min_size=1,
        max_size=5,
    )
)
def test_any_history_round_trips_through_a_full_export(tmp_path, steps):
    here, there, today = Home(tmp_path), Home(tmp_path), TODAY
    for text, days, name in steps:
        today += timedelta(days)
        here.add(text, today, force=True, name=name)
    for records in (export.newest, export.everything):
        out = io.StringIO()
        export.write_csv(records(here.store.observations()), out)
        assert here.add(out.getvalue(), today).added == 0
    assert there.add(out.getvalue(), today).error is None
    assert sorted(there.store.observations()) == sorted(here.store.observations())
