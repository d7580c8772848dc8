from datetime import date
from random import Random

from hdis.features.record.audit import spoil, unknown_on
from hdis_services.ingest.sample_library import synthetic_library
from tests.support.record import LAST_DAY, as_vintage, small_market, without_prices

ROWS = small_market()
OLD, MIDDLE, NEW = (as_vintage(ROWS, day) for day in (date(2022, 3, 18), date(2022, 9, 18), LAST_DAY))


def kept(rows, day):
    return [row for row, unknown in zip(rows, unknown_on(rows, day), strict=True) if not unknown]


def test_a_value_released_on_the_day_is_known_and_the_next_days_is_not():
    sales = [row for row in without_prices(ROWS) if row.series == "sales"]
    assert kept(sales, date(2022, 6, 7))[-1].period == date(2022, 5, 1)
    assert kept(sales, date(2022, 6, 6))[-1].period == date(2022, 4, 1)


def test_all_of_a_later_vintage_is_unknown_while_one_that_was_out_holds_the_month():
    assert kept(OLD + MIDDLE + NEW, date(2022, 4, 17)) == OLD


def test_a_revised_result_keeps_only_the_oldest_later_vintage_and_only_up_to_the_month():
    stand_in = [row for row in MIDDLE if row.period <= date(2022, 3, 1)]
    assert kept(NEW + OLD + MIDDLE, date(2022, 4, 18)) == OLD + stand_in


def test_each_later_value_gets_its_own_factor_and_the_rest_stay():
    future = unknown_on(ROWS, date(2022, 6, 18))
    scaled = spoil(ROWS, future, "scaled", Random(0))
    factors = [after.value / before.value for before, after in zip(ROWS, scaled, strict=True)]
    assert [factor != 1 for factor in factors] == future
    assert len(set(factors)) == sum(future) + 1
    assert spoil(ROWS, future, "deleted", Random(0)) == [row for row in ROWS if row.released <= date(2022, 6, 18)]


def test_a_later_edition_of_the_library_is_unknown_while_one_that_was_out_holds_the_quarter():
    old = synthetic_library(date(2020, 6, 30))
    new = [row._replace(vintage="2022-07/2023-03-31") for row in synthetic_library(date(2023, 3, 31))]
    assert kept(old + new, date(2020, 9, 29)) == old
    assert max(row.period for row in kept(old + new, date(2020, 9, 30))) == date(2020, 1, 1)
