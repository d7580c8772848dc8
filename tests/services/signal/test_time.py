"""What is known when: release dates, corrections, vintages and staleness."""

from datetime import date, timedelta
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hdis.pipeline import Pipeline
from hdis_services.ingest.readings import Reading
from hdis_services.ingest.step import market_mark, run_date
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.observations import snapshot_of
from hdis_shared.data.series import ACTIVITY
from hdis_shared.model.decision import RANK
from hdis_shared.policy.freshness import track_freshness
from hdis_shared.policy.loading import override
from hdis_shared.policy.publication import default_release
from tests.support.markets import (
    BOLD,
    JUDGED,
    LAST,
    LEVELS,
    POLICY,
    POLICY_1,
    add,
    assess,
    changed,
    flat_market,
    readings,
    sample_pipeline,
)

DAY = timedelta(days=1)


@pytest.mark.parametrize(
    ("series", "period", "released"),
    [
        ("benchmark_price", "2024-12-01", "2025-01-18"),
        ("sales", "2024-12-01", "2025-01-07"),
        ("policy_rate", "2024-12-31", "2025-01-01"),
        ("mortgage_rate", "2024-12-01", "2025-03-21"),
        ("rent", "2024-10-01", "2025-03-31"),
        ("median_income", "2024-01-01", "2026-04-30"),
    ],
)
def test_default_release_dates(series, period, released):
    assert default_release(series, date.fromisoformat(period), POLICY.release).isoformat() == released


def test_the_month_is_the_newest_with_both_price_and_activity():
    assert [assess(flat_market(), day).month for day in (JUDGED - DAY, JUDGED)] == ["2024-05", "2024-06"]


def test_later_releases_wait_for_the_next_month_and_are_listed_to_watch():
    stored = flat_market(
        LAST + 1, policy_rate=lambda m: 5 if m > LAST else 3, mortgage_rate=lambda m: 6 if m >= LAST - 1 else 4
    )
    first, later = assess(stored), assess(stored, date(2024, 8, 17))
    assert later.signals.rates.policy_rate == first.signals.rates.policy_rate and later.signals.rates.trend == "flat"
    assert {(w.series, w.value) for w in later.data.watch} == {("policy_rate", 5)}
    assert assess(stored, date(2024, 8, 18)).signals.rates.trend == "rising"


def test_an_areas_own_rent_counts_only_from_the_day_it_came():
    activity = [row for s in ACTIVITY for row in readings(s, LEVELS[s], last=LAST + 1, area="peel")]
    stored = add(flat_market(LAST + 1), activity)
    own = add(stored, readings("rent", 3100, first=LAST + 1, last=LAST + 1, area="peel"), got=JUDGED + 5 * DAY)
    buyer = changed(BOLD, profile__area="peel")
    assert assess(own, JUDGED, buyer) == assess(stored, JUDGED, buyer)
    assert assess(own, JUDGED + 9 * DAY, buyer).signals.affordability.rent == 2600
    assert assess(own, date(2024, 8, 18), buyer).signals.affordability.rent == 3100


def test_a_correction_reopens_a_month_from_the_day_it_came():
    came = JUDGED + 5 * DAY
    stored = add(flat_market(), readings("active_listings", 8000, first=LAST - 1), got=came)
    pipeline = Pipeline(Dataset(stored), POLICY_1)
    before, after = pipeline.assess(BOLD, came - DAY), pipeline.assess(BOLD, came)
    assert (before.history.moi[-2:], before.data.reopened_on) == ((5, 5), None)
    assert (after.history.moi[-2:], after.data.reopened_on) == ((8, 8), came)


def test_prices_come_from_one_vintage():
    stored = add(flat_market(benchmark_price_sa=None), readings("benchmark_price_sa", 500_000, last=LAST - 6))
    stored = add(stored, readings("benchmark_price_sa", 700_000))

    def seen(day):
        state = assess(stored, day)
        assert state.signals.momentum.volatility == 0  # the two levels are never chained
        return state.signals.momentum.price, state.data.revised

    assert seen(date(2023, 6, 18)) == (500_000, True)  # none is out yet: the oldest later one
    assert seen(date(2024, 1, 18)) == (500_000, False)
    assert seen(date(2024, 2, 18)) == (700_000, True)  # only the later one holds January
    assert seen(JUDGED) == (700_000, False)


def test_a_corrected_price_file_replaces_its_twin_from_the_day_it_came():
    stored = add(flat_market(), readings("benchmark_price_sa", 650_000), got=JUDGED + 2 * DAY)
    pipeline = Pipeline(Dataset(stored), POLICY)
    prices = [set(pipeline.assess(BOLD, JUDGED + n * DAY).history.price) for n in (1, 2)]
    assert prices == [{600_000}, {650_000}]


def test_the_adjusted_price_wins():
    assert assess(flat_market(benchmark_price=111_000)).signals.momentum.price == 600_000


def test_history_is_each_month_as_it_was_judged_then():
    pipeline = sample_pipeline()
    months = pipeline.market("gta", date(2024, 12, 18)).signals["condo"].months
    fresh = Pipeline(pipeline.judge.dataset, POLICY)
    assert len(months) == 24
    assert all(fresh.judge.current("condo", "gta", then.judged_on).signals == then for then in months)


@pytest.mark.parametrize(
    ("overdue", "band", "factor"),
    [
        (0, "fresh", 1),
        (1, "late", 0.9),
        (7, "late", 0.9),
        (8, "warning", 0.75),
        (30, "warning", 0.75),
        (31, "stale", 0),
    ],
)
def test_staleness_counts_from_the_day_the_next_release_was_due(overdue, band, factor):
    track = Dataset(flat_market()).track("sales", "condo", "gta")
    state = track_freshness(track, date(2024, 8, 7) + overdue * DAY, POLICY)
    assert (state.overdue_days, state.band, state.factor) == (overdue, band, factor)


@pytest.mark.parametrize(("days", "due"), [((15, 16, 17, 18), 22), ((16, 17, 18, 19), 23), ((3, 10, 17), 25)])
def test_a_rate_is_due_at_its_own_step_on_a_business_day(days, due):
    stored = add([], [Reading("policy_rate", "", "gta", date(2024, 7, day), 3) for day in days])
    assert track_freshness(Dataset(stored).track("policy_rate", "", "gta"), date(2024, 7, 21), POLICY).due.day == due


def test_a_stale_needed_series_keeps_its_values_and_caps_the_action():
    fresh, stale = assess(flat_market()), assess(flat_market(), date(2024, 9, 20))
    assert RANK[fresh.decision.action] > RANK["WAIT"]
    assert (stale.decision.action, stale.decision.confidence, stale.month) == ("WAIT", "low", "2024-06")
    assert stale.signals.momentum == fresh.signals.momentum and "benchmark_price_sa" in stale.data.stale


def ending(value, months_ago):
    return lambda month: (value(month) if callable(value) else value) if month <= LAST - months_ago else None


def test_stale_optional_series_are_left_out_and_hand_their_weight_to_nobody():
    state = assess(flat_market(rent=ending(9000, 9), median_income=ending(90_000, 36), price_cut_pct=ending(6, 3)))
    assert set(state.data.left_out) == {"rent", "median_income", "price_cut_pct"} and not state.data.stale
    assert state.plateau.components["AR"] == state.leverage.parts["price_cuts"] == 0


def test_a_mortgage_rate_that_rose_and_went_stale_still_counts_as_rising():
    state = assess(flat_market(posted_rate=ending(lambda month: 7 if month >= LAST - 4 else 6, 4)))
    assert (state.data.left_out, state.data.stale, state.plateau.components["RPN"]) == (("posted_rate",), (), 0)


def test_an_optional_series_abandoned_over_a_year_ago_is_forgotten():
    state = assess(flat_market(price_cut_pct=ending(6, 20)))
    assert (state.data.left_out, state.data.overdue, state.leverage.stand_in) == ((), (), True)


@cache
def sample_until(day):
    return Pipeline(Dataset([o for o in sample_pipeline().judge.dataset.observations if o.released <= day]), POLICY)


@settings(max_examples=40)
@given(
    st.sampled_from([(2022, 6), (2023, 1), (2024, 9), (2025, 4), (2026, 11)]), st.integers(0, 500), st.integers(1, 500)
)
def test_staleness_never_makes_a_call_bolder(month, days, more_days):
    frozen = date(*month, 18)
    early, late = (sample_until(frozen).assess(BOLD, frozen + n * DAY, brief=True) for n in (days, days + more_days))
    assert RANK[late.decision.action] <= RANK[early.decision.action]
    assert late.plateau.probability <= early.plateau.probability and late.leverage.score <= early.leverage.score
    assert late.decision.confidence_score <= early.decision.confidence_score


def test_a_run_is_due_only_when_something_that_matters_has_changed():
    stored = flat_market()

    def mark(day, policy=POLICY):
        return market_mark(Dataset(stored), snapshot_of(stored), date(2024, *day), policy, [])

    saturday = (7, 20)
    assert mark(saturday) == mark((7, 21))
    assert mark((7, 24)) != mark((7, 25))  # a rate comes out
    assert mark((7, 25)) != mark((7, 26))  # Friday
    assert mark((8, 6)) == mark((8, 7)) != mark((8, 8))  # sales become overdue
    assert mark(saturday) != mark(saturday, override(POLICY, {"plateau": {"z_max": 1.9}}))


def test_a_clock_set_back_over_midnight_does_not_undo_a_run():
    assert run_date(JUDGED - DAY, JUDGED) == JUDGED
    assert run_date(JUDGED, date(2031, 1, 1)) == run_date(JUDGED, None) == run_date(JUDGED, JUDGED - DAY) == JUDGED
