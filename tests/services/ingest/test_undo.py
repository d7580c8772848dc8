import sqlite3
from contextlib import suppress
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hdis_services.ingest import export
from hdis_shared.base.database import Database
from hdis_shared.base.errors import UserError
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.observations import snapshot_of
from hdis_shared.stores.observations_schema import MIGRATIONS
from tests.support import publisher_files as files
from tests.support.importing import TODAY, Home, prices

MARCH, APRIL, MAY = (date(2024, month, 1) for month in (3, 4, 5))


@pytest.fixture
def place(tmp_path):
    return Home(tmp_path)


def typed(april, month="2024-04"):
    return f"date,segment,benchmark_price_sa\n2024-03,condo,{files.condo_price(MARCH)}\n{month},condo,{april}\n"


def exported(place):
    return {row["date"]: row["benchmark_price_sa"] for row in export.newest(place.store.observations())}


def last_price_read(place, day=TODAY):
    held = Dataset(place.store.observations()).prices("condo", "gta")
    period = held.calendar.rows[-1].period
    return f"{period:%Y-%m}", held.edition(period, day, day).track.view(10**6, day, day).last.value


def test_a_later_file_keeps_the_values_that_it_shared_with_the_undone_one(place):
    place.add("date,sales\n2024-04,900\n2024-05,1910\n")
    place.add("date,sales\n2024-04,900\n2024-05,910\n")
    assert place.undo(1).withdrawn == TODAY
    assert place.history() == [(900, "2024-05-07", "original"), (910, "2024-06-07", "original")]
    assert [(entry.values, bool(entry.withdrawn)) for entry in place.store.imports()] == [(2, True), (2, False)]


def test_undo_takes_the_last_in_force_and_a_file_can_come_back(place):
    for sales in (900, 901):
        place.add(f"date,sales\n2024-04,{sales}\n")
    assert [place.undo().number, place.undo().number, place.store.size(), place.store.version()] == [2, 1, 0, 4]
    for number, message in (
        (None, "no import to undo"),
        (1, "already undone"),
        (3, "no import 3"),
        (2**70, "no import"),
    ):
        with pytest.raises(UserError, match=message):
            place.undo(number)
    assert place.add("date,sales\n2024-04,900\n").added == 1


@pytest.mark.parametrize("table", ["contents", "withdrawals", "withdrawn", "local", "boards"])
def test_nothing_can_be_erased(place, table):
    place.add(files.crea_workbook(files.months(MARCH, MAY)))
    place.add("date,city,sales\n2024-04,Ajax,90\n")
    place.undo(1)
    database = Database(place.folder / "observations.sqlite", MIGRATIONS)
    with pytest.raises(sqlite3.IntegrityError, match="append-only"), database.write() as db:
        db.execute(f"DELETE FROM {table}")


def test_undo_withdraws_local_figures_boards_and_what_was_derived(place):
    index = dict.fromkeys(files.months(date(2022, 1, 1), date(2023, 12, 1)), 150)
    place.add(files.statcan_zip([(2022, "2023 constant dollars", 96415771, 90_000)]))
    place.add(files.wds_json(files.wds_item(41690973, index)))
    place.add(files.crea_workbook(files.months(MARCH, MAY)))
    for sales in (90, 95):
        place.add(f"date,city,sales\n2024-04,Ajax,{sales}\n")
    assert place.store.periods("median_income") and place.store.boards()
    for number in (1, 3, 5):
        place.undo(number)
    assert (place.store.size(), place.store.boards()) == (0, [])
    assert [row.sales for row in place.store.local(["ajax"], ["all"])] == [90]


def test_a_history_cannot_be_undone_from_under_a_typed_price_that_needs_it(place):
    place.add(prices(date(2024, 2, 1)))
    place.add(prices(MARCH, shift=100))
    place.add(prices(APRIL, MARCH, shift=100), name="typed.csv")
    before = place.store.observations()
    with pytest.raises(UserError, match=r"Import 3 \(typed.csv\).*Undo import 3 first"):
        place.undo(2)
    assert place.store.observations() == before


def test_a_typed_price_is_corrected_by_typing_it_again(place):
    place.add(prices(MARCH))
    place.add(typed(583_000), today=date(2024, 6, 1))
    assert place.add(typed(538_000)).revised == 1
    assert (exported(place)["2024-04"], last_price_read(place)) == (538_000, ("2024-04", 538_000))
    assert last_price_read(place, date(2024, 6, 1)) == ("2024-04", 583_000)


def test_export_shows_the_forced_price_that_a_decision_reads(place):
    place.add(prices(MARCH))
    place.add(typed(5_380_000), force=True)
    place.add(prices(MARCH), force=True)
    assert last_price_read(place) == max(exported(place).items()) == ("2024-04", 5_380_000)
    place.undo(2)
    assert last_price_read(place) == max(exported(place).items()) == ("2024-03", files.condo_price(MARCH))


def test_a_price_for_a_far_month_is_refused_or_else_overruled_by_the_right_history(place):
    place.add(prices(MARCH))
    assert "would leave a gap" in place.add(typed(570_000, "2024-06"), force=True).error
    place.add(prices(MARCH, shift=100) + "2024-06,condo,gta,570000\n")
    assert last_price_read(place)[0] == "2024-06"
    place.add(prices(APRIL, shift=100))
    assert last_price_read(place)[0] == max(exported(place)) == "2024-04"


_files = st.one_of(
    st.builds(
        "date,sales,mortgage_rate\n2024-0{},{},{}\n2024-03,900,\n".format,
        st.integers(1, 2),
        st.sampled_from([900, 950, ""]),
        st.sampled_from([4.5, 5, ""]),
    ),
    st.builds(prices, st.sampled_from([MARCH, APRIL]), st.just(date(2019, 1, 1)), st.sampled_from([0, 100])),
    st.builds(typed, st.sampled_from([570_000, 575_000])),
)


@settings(max_examples=30)
@given(st.lists(st.tuples(_files, st.integers(0, 1)), min_size=2, max_size=5), st.data())
def test_undoing_is_like_never_importing_and_every_past_state_can_still_be_read(tmp_path, steps, data):
    here, there, today, taken, states = Home(tmp_path), Home(tmp_path), TODAY, [], []
    for text, days in steps:
        today += timedelta(days)
        taken += [] if here.add(text, today, force=True).error else [(text, today)]
        states.append(here.store.observations())
    undone = set()
    for number in data.draw(st.lists(st.integers(1, len(taken)), min_size=1, max_size=2, unique=True)):
        with suppress(UserError):
            undone.add(here.undo(number).number)
        states.append(here.store.observations())
    for number, (text, day) in enumerate(taken, 1):
        assert number in undone or there.add(text, day, force=True).error is None
    assert sorted(here.store.observations()) == sorted(there.store.observations())
    assert export.newest(here.store.observations()) == export.newest(there.store.observations())
    assert all(here.store.as_read(snapshot_of(rows)) == rows for rows in states)
