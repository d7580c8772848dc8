"""Policy 2's signals: published figures, against the same months a year earlier."""

from datetime import date

import pytest

from tests.support.markets import LAST, LEVELS, POLICY_1, assess, flat_market, last_months

SEASON = (0.6, 0.8, 1.1, 1.3, 1.4, 1.2, 1.0, 0.9, 0.9, 1.0, 0.9, 0.5)
ONLY_POLICY_1 = ("moi_change", "sales_change", "sales_deviation", "previous_sales_deviation")


def only_last(series, months):
    return lambda month: LEVELS[series] if month > LAST - months else None


def test_three_months_are_summed_or_weighted_by_sales():
    supply = assess(
        flat_market(
            sales=last_months(1000, 500, 1000, 1500),
            active_listings=last_months(5000, 6000, 7000, 8000),
            days_on_market=last_months(35, 60, 30, 20),
            sale_to_list_pct=last_months(97, 94, 97, 100),
        )
    ).signals.inventory
    assert (supply.moi, supply.moi_year_ago, supply.moi_year_change, supply.sales_year_change) == (7, 5, 0.4, 0)
    assert (supply.days_on_market, supply.sale_to_list_pct) == (30, 98)


def test_a_season_is_shown_as_published_and_moves_no_check():
    state = assess(flat_market(sales=lambda month: 1000 * SEASON[month % 12]))
    assert state.signals.inventory.moi == pytest.approx(15 / (1.3 + 1.4 + 1.2))
    assert state.history.components == assess(flat_market()).history.components


def test_curvature_looks_back_three_months():
    momentum = assess(flat_market(benchmark_price_sa=last_months(600_000, *[582_000] * 4))).signals.momentum
    assert (momentum.slope, momentum.curvature) == (0, pytest.approx(0.01))


def test_fifteen_months_of_sales_and_listings_are_enough():
    def market(months):
        short = {series: only_last(series, months) for series in ("sales", "active_listings")}
        return flat_market(**short, days_on_market=None, sale_to_list_pct=None)

    state = assess(market(15))
    assert [getattr(state.signals.inventory, name) for name in (*ONLY_POLICY_1, "days_on_market")] == [None] * 5
    assert (state.leverage.range_source, state.leverage.range_high, state.regret.parts["lost_discount"]) == (
        "unknown",
        0,
        0,
    )


def test_a_short_history_of_listings_says_that_a_turn_could_be_missed():
    def notes(months):
        falling = last_months(600_000, 580_000, 560_000, 540_000)
        return assess(
            flat_market(benchmark_price_sa=falling, active_listings=only_last("active_listings", months))
        ).data.notes

    assert len(notes(26)) == len(notes(27)) + 1


def test_days_on_market_going_stale_does_not_stop_a_decision():
    state = assess(flat_market(days_on_market=lambda month: 35 if month < LAST - 3 else None))
    assert (state.month, state.data.stale, state.data.left_out) == ("2024-06", (), ("days_on_market",))


def test_what_only_policy_1_reads_is_still_worked_out():
    stored = flat_market(sales=last_months(1000, 900, 1200, 700))
    now, before = assess(stored).signals.inventory, assess(stored, policy=POLICY_1).signals.inventory
    assert now.model_dump(include=set(ONLY_POLICY_1)) == before.model_dump(include=set(ONLY_POLICY_1))


def test_costs_use_the_newest_mortgage_rate_that_is_out_and_policy_1_the_judged_months():
    stored, day = flat_market(mortgage_rate=last_months(4.0, 4.3, 4.7)), date(2024, 8, 25)
    state = assess(stored, day)
    assert (state.purchase.mortgage_rate, state.purchase.rate_period) == (4.3, "2024-05")
    assert (state.signals.rates.for_costs.change, state.signals.rates.mortgage_rate) == (0.3, 4.0)
    assert assess(stored, day, policy=POLICY_1).purchase.mortgage_rate == 4.0


@pytest.mark.parametrize(
    ("changes", "component", "met"),
    [
        ({"benchmark_price_sa": last_months(600_000, 640_000)}, "PME", 1),
        ({"benchmark_price_sa": last_months(600_000, 630_000, 630_000, 630_000, 630_000)}, "PME", 1),
        ({"benchmark_price_sa": last_months(600_000, 599_000)}, "PME", 0),
        ({"benchmark_price_sa": last_months(600_000, 590_000, 590_000, 590_000, 589_000)}, "PME", 1),
        ({"benchmark_price_sa": last_months(600_000, 560_000, 560_000, 560_000, 550_000)}, "PME", 0),
        ({}, "IS", 1),
        ({"active_listings": last_months(5000, 5001)}, "IS", 0),
        ({"sales": last_months(1000, 850)}, "SS", 1),
        ({"sales": last_months(1000, 849)}, "SS", 0),
        ({"posted_rate": last_months(6, 6.25)}, "RPN", 1),
        ({"posted_rate": last_months(6, 6.26)}, "RPN", 0),
        ({"policy_rate": last_months(3, 3.25)}, "RPN", 0),
    ],
)
def test_the_five_checks_at_their_boundaries(changes, component, met):
    assert assess(flat_market(**changes)).plateau.components[component] == met
