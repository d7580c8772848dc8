from random import Random
from statistics import pstdev

import numpy as np
import pytest

from hdis.features.record.backtest import stability as steady
from hdis.features.record.backtest.calibration import calibration
from hdis.features.record.backtest.hindsight import Hindsight, hindsight
from hdis.features.record.backtest.rivals import any_rise_actions, first_up_months
from hdis.features.record.backtest.run import run_backtest
from hdis.features.record.backtest.score import Scorer, bought
from hdis.features.record.backtest.sensitivity import THRESHOLDS, moves, sensitivity
from hdis.features.record.backtest.walk import walk
from hdis.pipeline import Pipeline
from hdis_services.ingest.sample_library import synthetic_library
from hdis_services.montecarlo import quantiles
from hdis_shared.base.dates import parse_month
from hdis_shared.buyers.profile import Buyer
from hdis_shared.policy.loading import default_policy, override
from tests.benchmarks import seeded_markets
from tests.support.record import LAST_DAY, pipeline_on, small_market

POLICY, FIRST = default_policy(2), default_policy(1)


@pytest.fixture(scope="module")
def pipeline():
    return pipeline_on(small_market())


@pytest.fixture(scope="module")
def done(pipeline):
    return walk(pipeline, Buyer(), LAST_DAY)


@pytest.fixture(scope="module")
def scorer(pipeline, done):
    return Scorer.of(list(done.actions), hindsight(pipeline, done.states[-1], LAST_DAY))


@pytest.mark.parametrize(("place", "below"), [(-0.5, (1, 1)), (0.5, (0, 1)), (1.5, (0, 0))])
def test_calibration_counts_outcomes_below_each_quantile(done, place, below):
    state = done.states[0]
    p10, p25 = quantiles(state, POLICY, "baseline", 12)
    prices = np.array([*[1.0] * 12, 1 + p10 + place * (p25 - p10)])
    year, two_years, *_ = calibration(done, Hindsight(parse_month(state.month), prices), POLICY)
    assert (year.model, year.horizon_months, year.outcomes) == ("baseline", 12, 1)
    assert (year.below_p10, year.below_p25) == below
    assert two_years.outcomes == 0


def test_calibration_covers_the_precedents_where_there_are_any():
    covered = run_backtest(
        pipeline_on(small_market() + synthetic_library(LAST_DAY)), Buyer(), LAST_DAY, studies=["calibration"]
    ).calibration
    assert [(each.model, each.outcomes) for each in covered if each.horizon_months == 12] == [
        ("baseline", 3),
        ("stress", 3),
        ("precedents", 3),
    ]


def test_noise_has_its_stated_size_and_touches_only_its_series():
    rows = small_market(("condo", "all"))
    pairs = list(zip(rows, steady.revise(rows, Random(1)), strict=True))
    for series in {row.series for row in rows}:
        errors = [np.log(after.value / before.value) for before, after in pairs if before.series == series]
        assert pstdev(errors) == pytest.approx(steady.NOISE.get(series, 0), rel=0.2)


def test_stability_repeats_and_sees_noise_move_actions(pipeline, done):
    first, second = (steady.stability(pipeline, Buyer(), LAST_DAY, done.actions, trials=2) for _ in range(2))
    assert first == second
    assert 0 < first.survival < 1
    assert first.survival == pytest.approx(1 - sum(1 - s for s in first.fragile_months.values()) / len(done.states))
    assert sum(first.buy_spells) == len(bought(done.actions)) > 0


def test_without_noise_every_action_survives(pipeline, done, monkeypatch):
    monkeypatch.setattr(steady, "NOISE", {})
    result = steady.stability(pipeline, Buyer(), LAST_DAY, done.actions, trials=1)
    assert (result.survival, result.buy_survival, result.new_buys, result.fragile_months) == (1, 1, 0, {})


@pytest.mark.parametrize("policy", [FIRST, POLICY])
def test_every_threshold_moves_both_ways_to_a_valid_policy_that_reads_it(policy):
    moved = list(moves(policy))
    assert [move.key for move in moved[::2]] == list(THRESHOLDS[policy.rules])
    for down, up in zip(moved[::2], moved[1::2], strict=True):
        assert down.value < down.default < up.value
        section, name = down.key.split(".")
        both = [override(policy, {section: {name: move.value}}) for move in (down, up)]
        assert len({each.hash for each in (*both, policy)}) == 3
        assert both[0].unread == ()


def test_a_threshold_moves_by_a_fifth_and_a_whole_number_by_at_least_one():
    keys = ["decision.min_leverage", "turn.confirm_months", "turn.rate_rise_max"]
    assert [move.value for move in moves(POLICY, keys)] == [0.48, 0.72, 1, 3, -0.25, 0.25]


def test_sensitivity_reruns_the_signals_too(pipeline, done, scorer):
    sooner, later = sensitivity(pipeline, Buyer(), LAST_DAY, done.actions, scorer, ["turn.confirm_months"])
    buys = len(bought(done.actions))
    assert [(moved.months_changed, moved.score.buys) for moved in (sooner, later)] == [(1, buys + 1), (1, buys - 1)]


def test_a_move_that_makes_the_policy_invalid_is_reported(pipeline, done, scorer):
    tight = Pipeline(pipeline.judge.dataset, override(POLICY, {"plateau": {"forming": 0.5}}))
    down, up = sensitivity(tight, Buyer(), LAST_DAY, done.actions, scorer, ["plateau.prepare"])
    assert (down.score, down.refused) == (None, "plateau: forming must not be above prepare")
    assert up.score is not None


def test_the_any_rise_rival_is_policy_1_with_that_switch_on(done):
    sharp = seeded_markets.market(seeded_markets.SCENARIOS["sharp V"], 1, rules=1)
    lenient = sharp.varied(policy=override(FIRST, {"plateau": {"count_any_rise": True}}))
    strict = walk(sharp, Buyer(), seeded_markets.END)
    expected = list(walk(lenient, Buyer(), seeded_markets.END).actions.values())
    assert any_rise_actions(strict, FIRST) == expected != list(strict.actions.values())
    assert any_rise_actions(done, POLICY) == list(done.actions.values())


def test_the_first_up_month_is_the_first_rise_after_a_fall(done):
    assert first_up_months(done.states)[0] == "2022-03"
    assert "2022-04" not in first_up_months(done.states)
