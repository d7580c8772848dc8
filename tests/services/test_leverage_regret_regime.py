import pytest

from hdis_services.leverage.step import control_of, leverage
from hdis_services.regime.rules import regime_by_rules
from hdis_shared.rulebook import rulebook
from hdis_shared.rulebook.regret import position, stress_weight, weigh_regret
from tests.support.markets import BOLD, POLICY_1, TRUE_BOTTOM, changed, sample_pipeline


@pytest.fixture(scope="module")
def state():
    return sample_pipeline(1).assess(BOLD, TRUE_BOTTOM)


@pytest.mark.parametrize(
    ("moi", "cuts", "ratio", "days", "score", "control", "stand_in"),
    [
        (0.5, 2, 96, 5, 0.0, "seller_control", False),
        (9, 50, 104, 60, 1.0, "buyer_leverage", False),
        (3.5, 20, None, 27.5, 0.5, "balanced", False),
        (3.5, None, 100, 27.5, 0.5, "balanced", True),
        (1, 35, None, 27.5, 0.45, "balanced", False),
        (1, None, 96, 45, 0.6, "buyer_leverage", True),
        (6, None, None, 45, 0.7, "buyer_leverage", False),  # the missing weight goes to nobody
    ],
)
def test_leverage(state, moi, cuts, ratio, days, score, control, stand_in):
    supply = changed(state.signals.inventory, moi=moi, price_cut_pct=cuts, sale_to_list_pct=ratio, days_on_market=days)
    result = leverage(changed(state.signals, inventory=supply), POLICY_1)
    assert (result.score, result.control, result.stand_in) == (score, control, stand_in)
    assert not stand_in or control_of(moi, ratio, days, POLICY_1.leverage) == control


@pytest.mark.parametrize(("score", "expected"), [(0.72, (0.06, 0.08, 0.10)), (0.40, (0, 0, 0.02)), (0.1, (0, 0, 0))])
def test_policy_1s_negotiating_range(score, expected):
    assert rulebook(POLICY_1).negotiating_range(score, 97, 3)[:3] == expected


@pytest.mark.parametrize(
    ("probability", "score", "p25", "aversion", "fomo", "rms"),
    [
        (0.60, 0.68, -0.09, 2.5, 1.2, -0.254),
        (0.60, 0.68, -0.09, 1.2, 2.5, 0.441),
        (0.42, 0.58, -0.14, 2.0, 1.5, -0.332),
        (0.52, 0.63, -0.11, 2.0, 1.5, -0.174),
        (0.60, 0.70, -0.09, 2.0, 1.5, -0.019),
    ],
)
def test_regret_examples(state, probability, score, p25, aversion, fomo, rms):
    purchase = changed(
        state.purchase, price=600_000, rent=2650, monthly_cost=3600, loss_aversion=aversion, fomo_sensitivity=fomo
    )
    discount = rulebook(POLICY_1).negotiating_range(score, None, None).middle
    assert weigh_regret(purchase, probability, discount, p25, POLICY_1).rms == pytest.approx(rms, abs=0.0005)


def test_stress_weight_and_bands():
    assert [stress_weight(gds, POLICY_1.regret) for gds in (None, 0.1, 0.32, 0.355, 0.39, 0.9)] == [1, 1, 1, 1.5, 2, 2]
    bands = [position(rms, POLICY_1.regret) for rms in (-0.2, -0.19, 0.19, 0.2)]
    assert bands == ["late_decline", "decision_zone", "decision_zone", "post_plateau"]


def test_an_unknown_rent_never_favours_buying(state):
    known, unknown = (weigh_regret(changed(state.purchase, rent=r), 0.7, 0.075, -0.05, POLICY_1) for r in (500, None))
    assert unknown.rms < known.rms


FALLING = {
    "momentum__trend": "accelerating_down",
    "momentum__slope": -0.01,
    "momentum__fall_from_peak": -0.02,
    "momentum__year_change": -0.02,
    "inventory__trend": "rising",
    "inventory__sales_change": -0.04,
    "rates__trend": "flat",
    "rates__policy_year_change": 0.0,
    "affordability__state": "re_entry",
}
DEEP = {"momentum__fall_from_peak": -0.2, "momentum__year_change": -0.1}
UP = {"momentum__trend": "up", "momentum__slope": 0.01, "inventory__trend": "declining"}


@pytest.mark.parametrize(
    ("changes", "regime", "stage"),
    [
        ({}, "liquidity_drought", "early_decline"),
        ({"affordability__state": "frozen"}, "affordability_freeze", "early_decline"),
        (DEEP, "speculative_unwind", "mid_decline"),
        (DEEP | {"momentum__trend": "decline_decelerating"}, "speculative_unwind", "late_decline"),
        (DEEP | {"rates__policy_year_change": 3.0, "rates__trend": "rising"}, "rate_shock_correction", "mid_decline"),
        (DEEP | {"momentum__trend": "flat", "inventory__trend": "flat"}, "speculative_unwind", "plateau"),
        (UP, "demand_reacceleration", "early_recovery"),
        (UP | {"rates__trend": "rising"}, "demand_reacceleration", "early_decline"),  # mixed, so the cautious stage
    ],
)
def test_each_regime_and_stage_is_reached(state, changes, regime, stage):
    found = regime_by_rules(changed(state.signals, **FALLING | changes), POLICY_1.regime)
    assert (found.regime, found.cycle_stage, found.source) == (regime, stage, "rules")
