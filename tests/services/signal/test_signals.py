from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hdis_services.signal import Judge
from hdis_services.signal.season import adjust
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.series import ACTIVITY
from tests.support.markets import (
    BOLD,
    FIRST,
    JUDGED,
    LAST,
    LEVELS,
    POLICY,
    POLICY_1,
    add,
    assess,
    changed,
    flat_market,
    last_months,
    readings,
)

by_policy_1 = partial(assess, policy=POLICY_1)
seasons = st.lists(st.floats(-0.4, 0.4), min_size=12, max_size=12).map(lambda logs: np.exp(logs - np.mean(logs)))


@settings(max_examples=15)
@given(seasons, seasons, seasons, seasons)
def test_a_fixed_season_changes_no_signal_and_no_action(price, sales, listings, days):
    def seasonal(series, season):
        return lambda month: LEVELS[series] * season[month % 12]

    plain = by_policy_1(flat_market())
    seasoned = by_policy_1(
        flat_market(
            benchmark_price_sa=None,
            benchmark_price=seasonal("benchmark_price_sa", price),
            sales=seasonal("sales", sales),
            active_listings=seasonal("active_listings", listings),
            days_on_market=seasonal("days_on_market", days),
        )
    )
    assert (seasoned.signals, seasoned.history, seasoned.decision) == (plain.signals, plain.history, plain.decision)


@pytest.mark.parametrize("months", [24, 36, 43, 95])
def test_adjustment_matches_a_plain_restatement(months):
    values = np.random.default_rng(months).lognormal(5, 0.3, months)
    ratios = {calendar: [] for calendar in range(12)}
    for t in range(6, months - 6):
        average = (values[t - 6 : t + 6].mean() + values[t - 5 : t + 7].mean()) / 2
        ratios[t % 12].append(np.log(values[t] / average))
    factors = np.array([np.median(ratios[calendar]) for calendar in range(12)])
    assert adjust(values) == pytest.approx(values / np.resize(np.exp(factors - factors.mean()), months))


def test_momentum():
    price = by_policy_1(flat_market(benchmark_price_sa=last_months(600_000, 588_000, 582_120, 582_120, 587_941.2)))
    momentum = price.signals.momentum
    assert (momentum.month_change, momentum.slope, momentum.curvature) == pytest.approx((0.01, 0, 0.01))
    assert (momentum.fall_from_peak, momentum.worst_fall) == pytest.approx((-0.020098, -0.0298))
    assert momentum.year_change == momentum.held_change == momentum.fall_from_peak


@pytest.mark.parametrize(
    ("prices", "trend"),
    [
        ((590_000, 575_000, 550_000), "accelerating_down"),
        ((560_000, 550_000, 545_000, 542_000), "decline_decelerating"),
        ((601_000,), "flat"),
        ((610_000,), "up"),
    ],
)
def test_price_trends(prices, trend):
    assert by_policy_1(flat_market(benchmark_price_sa=last_months(600_000, *prices))).signals.momentum.trend == trend


@pytest.mark.parametrize(
    ("listings", "trend", "change"),
    [
        ((5300, 5600, 6200), "rising", 0.4),
        ((6000, 6300, 6500, 6600), "rising_slowing", 0.2),
        ((5150,), "flat", 0.05),
        ((4700,), "declining", -0.1),
    ],
)
def test_inventory_trends(listings, trend, change):
    supply = by_policy_1(flat_market(active_listings=last_months(5000, *listings))).signals.inventory
    assert (supply.trend, supply.moi_change) == (trend, pytest.approx(change))
    assert supply.listings_year_change == pytest.approx(sum((5000, 5000, *listings)[-3:]) / 15_000 - 1)


def test_a_month_without_sales_gives_finite_signals():
    assert by_policy_1(flat_market(sales=last_months(1000, 0))).signals.inventory.moi == pytest.approx(5000)


def test_a_lagging_mortgage_rate_is_read_over_its_own_last_three_months():
    rates = assess(flat_market(mortgage_rate=lambda month: 4.3 if month >= LAST - 3 else 4.0)).signals.rates
    assert (rates.mortgage_rate, rates.mortgage_change, rates.trend) == (4.3, 0.3, "rising")


def test_either_mortgage_series_rising_counts_and_they_are_never_spliced():
    rates = by_policy_1(flat_market(posted_rate=last_months(6.0, 6.2))).signals.rates
    assert (rates.mortgage_rate, rates.mortgage_change, rates.trend) == (4.0, 0.2, "rising")
    alone = by_policy_1(flat_market(mortgage_rate=None, posted_rate=6.0))
    assert alone.signals.rates.mortgage_rate == 6.0 and "posted mortgage rate stands in" in alone.data.notes[0]


def test_affordability():
    cost = assess(flat_market(benchmark_price_sa=last_months(625_000, *[750_000] * 9), mortgage_rate=5.0)).signals
    ratios = np.array([1.0] * (LAST - FIRST - 8) + [1.2] * 9)
    assert cost.affordability.payment == pytest.approx(2908.02 * 1.2, abs=0.02)
    assert cost.affordability.z == pytest.approx((1.2 - ratios.mean()) / ratios.std(ddof=1))
    assert (cost.affordability.state, cost.rates.burden_turned_down) == ("frozen", False)
    assert cost.affordability.rent_less_payment == pytest.approx(2600 - cost.affordability.payment)


def test_absent_optional_series_stay_null_and_score_nothing():
    state = assess(flat_market(rent=None, median_income=None, sale_to_list_pct=None))
    cost = state.signals.affordability
    assert (cost.z, cost.rent, cost.state, state.signals.rates.stress_index) == (None, None, None, None)
    assert state.plateau.components["AR"] == state.leverage.parts["price_cuts"] == 0


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sales": None}, "sales for condo in gta is not in the store"),
        ({"policy_rate": None}, "policy_rate needs at least 4 months"),
        ({"mortgage_rate": None}, "mortgage_rate or posted_rate needs"),
        ({"benchmark_price_sa": lambda m: 6e5 if m > LAST - 59 else None}, "has 59 months .* 60 are needed"),
        ({"days_on_market": lambda m: 30 if m > LAST - 35 else None}, "days_on_market .* 36 are needed"),
        ({"sales": lambda m: None if m == LAST - 5 else 1000}, "because 2024-01 is missing"),
    ],
)
def test_a_needed_series_that_is_absent_or_short_gives_no_decision(changes, message):
    with pytest.raises(NotEnoughDataError, match=f"{message}.*hdis fetch"):
        by_policy_1(flat_market(**changes))


def test_an_old_gap_is_reported():
    gaps = {"sales": lambda m: None if m == FIRST + 2 else 1000, "policy_rate": lambda m: None if m == LAST - 3 else 3}
    notes = " ".join(by_policy_1(flat_market(**gaps)).data.notes)
    assert "no sales figure for 2017-03" in notes and "no policy rate for 2024-03" in notes


def test_an_area_uses_its_own_activity_with_the_gta_price_and_says_so():
    local = {"sales": 100, "active_listings": 200, "days_on_market": 12}
    stored = add(flat_market(), [r for series, value in local.items() for r in readings(series, value, area="peel")])
    state = assess(stored, JUDGED, changed(BOLD, profile__area="peel"))
    assert (state.signals.inventory.moi, state.signals.momentum.price) == (2, 600_000)
    assert state.signals.inventory.sale_to_list_pct is None and "GTA-wide benchmark" in state.data.notes[0]


@pytest.mark.parametrize("policy", [POLICY, POLICY_1])
@pytest.mark.parametrize("months", [0, 5])
def test_an_area_with_too_little_activity_is_judged_on_the_gtas(policy, months):
    own = [r for series in ACTIVITY for r in readings(series, 20, first=LAST - months + 1, area="toronto")]
    stored = add(flat_market(), own)
    state, whole = assess(stored, JUDGED, changed(BOLD, profile__area="toronto"), policy), assess(stored, policy=policy)
    assert (state.area, state.data.stand_in_area, whole.data.stand_in_area) == ("toronto", "gta", None)
    assert (state.signals, state.history) == (whole.signals, whole.history)
    assert state.purchase.cash_to_close > whole.purchase.cash_to_close  # the City's tax is still due
    assert len(state.data.notes) == len(whole.data.notes) + 1
    judge = Judge(Dataset(stored), policy)
    assert judge.calendar("condo", "toronto") == judge.calendar("condo", "gta") != {}
