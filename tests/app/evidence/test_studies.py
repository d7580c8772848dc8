from random import Random
from statistics import pstdev

import numpy as np
import pytest

from hdis.evidence.backtest import stability as steady
from hdis.evidence.backtest.calibration import calibration
from hdis.evidence.backtest.hindsight import Hindsight, hindsight
from hdis.evidence.backtest.rivals import any_rise_actions, first_up_months
from hdis.evidence.backtest.score import Scorer, bought
from hdis.evidence.backtest.sensitivity import THRESHOLDS, moves, sensitivity
from hdis.evidence.backtest.walk import walk
from hdis.pipeline import Pipeline
from hdis_services.montecarlo.step import quantiles
from hdis_shared.base.dates import parse_month
from hdis_shared.buyers.profile import Buyer
from hdis_shared.policy.loading import default_policy, override
from tests.benchmarks import seeded_markets
from tests.support.record import LAST_DAY, pipeline_on, small_market

POLICY = default_policy()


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
    year, two_years, *_ = calibration(done.states, Hindsight(parse_month(state.month), prices), POLICY)
    assert (year.model, year.horizon_months, year.outcomes) == ("baseline", 12, 1)
    assert (year.below_p10, year.below_p25) == below
    assert two_years.outcomes == 0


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


def test_every_threshold_moves_both_ways_to_a_valid_policy():
    moved = list(moves(POLICY))
    assert [move.key for move in moved[::2]] == list(THRESHOLDS)
    for down, up in zip(moved[::2], moved[1::2], strict=True):
        assert down.value < down.default < up.value
        section, name = down.key.split(".")
        assert len({override(POLICY, {section: {name: m.value}}).hash for m in (down, up)} | {POLICY.hash}) == 3
    values = {key: [m.value for m in moved if m.key == key] for key in THRESHOLDS}
    assert values["decision.min_leverage"] == [0.48, 0.72]
    assert values["plateau.sales_change_min"] == [-0.06, -0.04]
    assert values["guards.streak_months"] == [1, 3]


def test_sensitivity_reruns_the_signals_too(pipeline, done, scorer):
    patient = Pipeline(pipeline.judge.dataset, override(POLICY, {"guards": {"held_months": 10}}))
    shorter, longer = sensitivity(patient, Buyer(), LAST_DAY, done.actions, scorer, ["guards.held_months"])
    # Eight months before the BUYs the fall had ended; twelve months before, it had not.
    assert (shorter.value, shorter.months_changed) == (8, 0)
    assert (longer.value, longer.months_changed, longer.score.buys) == (12, shorter.score.buys, 0)
    assert shorter.score.buys > 0


def test_a_move_that_makes_the_policy_invalid_is_reported(pipeline, done, scorer):
    tight = Pipeline(pipeline.judge.dataset, override(POLICY, {"plateau": {"forming": 0.5}}))
    down, up = sensitivity(tight, Buyer(), LAST_DAY, done.actions, scorer, ["plateau.prepare"])
    assert (down.score, down.refused) == (None, "plateau: forming must not be above prepare")
    assert up.score is not None


def test_the_any_rise_rival_is_the_policy_with_that_switch_on():
    sharp = seeded_markets.market(seeded_markets.SCENARIOS["sharp V"], 1)
    lenient = Pipeline(sharp.judge.dataset, override(POLICY, {"plateau": {"count_any_rise": True}}))
    strict = walk(sharp, Buyer(), seeded_markets.END)
    expected = list(walk(lenient, Buyer(), seeded_markets.END).actions.values())
    assert any_rise_actions(strict, POLICY) == expected != list(strict.actions.values())


def test_the_first_up_month_is_the_first_rise_after_a_fall(done):
    assert first_up_months(done.states)[0] == "2022-03"
    assert "2022-04" not in first_up_months(done.states)
