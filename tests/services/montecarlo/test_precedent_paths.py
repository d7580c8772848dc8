import numpy as np
import pytest

from hdis_services.montecarlo import further_fall, precedent_prices
from hdis_services.montecarlo.outcomes import followed, low_within, negative_equity
from hdis_services.montecarlo.precedent_paths import paths_of, trend
from hdis_shared.policy.loading import override
from hdis_shared.rulebook.precedents import pack
from tests.support import numpy_montecarlo
from tests.support.sample_buyers import FALLING, POLICY, assess, market

STILL = override(POLICY, {"precedents": {"walk": 0}})


def falling():
    return list(market(FALLING).signals["condo"].precedents.values())[-1]


def made_of(*rows):
    """150 precedents, an equal number of each row of quarterly log prices."""
    return falling().model_copy(update={"packed": pack(np.resize(np.array(rows, float), (150, 20)))})


def test_the_kernel_agrees_with_numpy():
    paths = paths_of(falling(), POLICY)
    outcome, low = followed(paths)
    found = dict(outcome) | {"low_p10": low.p10, "low_p25": low.p25, "further_fall": further_fall(falling(), POLICY)}
    expected = numpy_montecarlo.followed(trend(paths, 60), paths, seed=1)
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=0.012)


def test_paths_are_straight_between_quarters_use_each_precedent_equally_and_go_on_with_inflation():
    down, up = np.linspace(-0.03, -0.6, 20), np.linspace(0.03, 0.6, 20)
    for month, change in ((1, 0.01), (32, 0.32), (60, 0.6)):
        prices = precedent_prices(made_of(down, up), STILL, month)
        assert np.log(prices) == pytest.approx(np.repeat([-change, change], len(prices) // 2), abs=1e-5)
    assert np.log(precedent_prices(made_of(down), STILL, 150)) == pytest.approx(-0.6 + 0.02 * 7.5, abs=1e-5)


@pytest.mark.parametrize("month", [6, 60, 61, 240])
def test_the_local_walk_spreads_as_the_root_of_time(month):
    logs = np.log(precedent_prices(made_of(np.zeros(20)), POLICY, month))
    assert logs.std() == pytest.approx(0.005 * month**0.5, rel=0.03)


def test_a_dip_counts_although_prices_end_higher():
    dip = made_of([*np.linspace(-0.02, -0.2, 10), *np.linspace(-0.15, 0.3, 10)])
    paths = paths_of(dip, STILL)
    outcome, low = followed(paths)
    assert (outcome.chance_of_loss, further_fall(dip, STILL)) == (0, 1)
    assert (low.p25, low_within(paths, 6).p25) == pytest.approx(np.expm1([-0.2, -0.04]), abs=1e-4)
    assert [negative_equity(paths, share, 4.0, 25) for share in (0.95, 0.8)] == [1, 0]
    assert negative_equity(paths, 0.95, 4.0, 1) == 0  # repaid before the low


@pytest.mark.parametrize("paths", [10_000, 25_000])
def test_the_band_only_deepens_and_ends_at_the_figures_of_the_call(paths):
    state = assess(FALLING, policy=override(POLICY, {"montecarlo": {"paths": paths}}))
    found = state.montecarlo.precedents
    edges = np.array([(low.p25, low.p10) for low in found.lows])
    assert (np.diff(edges, axis=0) <= 0).all() and (edges[:, 1] <= edges[:, 0]).all()
    assert tuple(edges[-1]) == (found.low_p25, found.low_p10) and found.paths % 150 == 0


@pytest.mark.parametrize("model", ["precedents", "baseline", "stress"])
def test_the_tolerance_regret_and_rent_against_buy_read_the_chosen_model(model):
    state = assess(risk_model=model, rent=2500)
    risk = state.montecarlo
    fall = risk.precedents.low_p25 if model == "precedents" else getattr(risk, model).p25
    assert next(gate.value for gate in state.decision.gates if gate.name == "p25") == fall
    assert state.regret.parts["downside"] == pytest.approx(max(0, -fall) * state.purchase.price, abs=0.01)
    assert (risk.rent_vs_buy.risk_model, risk.at_horizon.p10) == (model, getattr(risk, model).p10)


def test_the_tolerance_stops_a_buy_and_says_which_would_not():
    stopped = assess(risk_tolerance_pct=1).decision
    assert (stopped.action, stopped.row) == ("WAIT_OR_RENT", 2)
    assert assess(risk_tolerance_pct=stopped.reach.risk_tolerance_pct).decision.action.startswith("BUY")
