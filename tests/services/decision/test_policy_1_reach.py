from functools import partial

from hypothesis import given, settings
from hypothesis import strategies as st

from hdis_services.decision.step import decide
from hdis_services.montecarlo.step import simulate
from hdis_services.regret.step import score_regret
from hdis_shared.model.decision import is_buy
from hdis_shared.policy.loading import override
from hdis_shared.rulebook import rulebook
from tests.support import sample_buyers
from tests.support.markets import POLICY_1
from tests.support.sample_buyers import FALLING

assess = partial(sample_buyers.assess, policy=POLICY_1)
CHEAP_LEASE = {"rent": 900, "loss_aversion": 3, "fomo_sensitivity": 1}


def reach(**profile):
    return assess(**profile).decision.reach


def buys_on_a_perfect_plateau(leverage, **profile):
    """By the real steps, on a market edited to be perfect."""
    state = assess(brief=True, **profile)
    span = rulebook(POLICY_1).negotiating_range(leverage, None, None)
    momentum = state.signals.momentum.model_copy(update={"slope": POLICY_1.plateau.slope_band})
    state = state.model_copy(
        update={
            "plateau": state.plateau.model_copy(update={"probability": 1.0}),
            "leverage": state.leverage.model_copy(update={"score": leverage, **span.fields}),
            "signals": state.signals.model_copy(update={"momentum": momentum}),
        }
    )
    return is_buy(decide(score_regret(simulate(state, POLICY_1), POLICY_1), POLICY_1).decision.action)


buyers = st.fixed_dictionaries(
    {
        "price": st.integers(300_000, 1_400_000),
        "rent": st.integers(500, 4_000),
        "risk_tolerance_pct": st.integers(1, 30),
        "risk_model": st.sampled_from(["baseline", "stress"]),
        "loss_aversion": st.floats(1, 3),
        "fomo_sensitivity": st.floats(1, 3),
    },
    optional={"income": st.integers(80_000, 400_000), "cash": st.integers(40_000, 400_000)},
)


@settings(max_examples=25)
@given(buyers)
def test_the_leverage_is_the_lowest_that_buys_and_the_remedies_work(profile):
    state = assess(**profile)
    found = state.decision.reach
    if found.leverage is not None:
        assert buys_on_a_perfect_plateau(found.leverage, **profile)
        assert not buys_on_a_perfect_plateau(found.leverage - 0.0001, **profile)
        assert found.months_reached == sum(each >= found.leverage for each in state.history.leverage)
        return
    assert not is_buy(state.decision.action)
    assert not buys_on_a_perfect_plateau(1.0, **profile)
    cures = {
        key: value
        for key in ("price" if found.price else "rent", "risk_tolerance_pct")
        if (value := getattr(found, key))
    }
    assert buys_on_a_perfect_plateau(1.0, **profile | cures)


def test_a_cheap_lease_is_told_the_nearest_rent_and_price():
    found = reach(**CHEAP_LEASE)
    assert (found.leverage, found.risk_tolerance_pct, found.blocking_guards) == (None, None, ())
    for key, step in (("rent", -10), ("price", 1_000)):
        assert reach(**CHEAP_LEASE | {key: getattr(found, key)}).leverage is not None
        assert reach(**CHEAP_LEASE | {key: getattr(found, key) + step}).leverage is None
        assert f"${getattr(found, key):,.0f}" in found.summary


def test_a_tight_tolerance_is_told_the_nearest_one():
    found = reach(risk_tolerance_pct=1)
    assert (found.blocking_rows, found.price, found.rent) == ((2,), None, None)
    assert reach(risk_tolerance_pct=found.risk_tolerance_pct).leverage is not None
    assert reach(risk_tolerance_pct=found.risk_tolerance_pct - 0.1).leverage is None


def test_guards_that_no_market_lifts_are_named():
    found = reach(horizon_years=3, income=70_000)
    assert (found.leverage, found.blocking_guards) == (None, ("financing", "short_stay"))
    assert assess(income=70_000, price=found.price).purchase.financing.passed
    assert "stay 5 years" in found.summary


def test_it_says_so_when_no_price_helps():
    found = reach(income=20_000, monthly_debts=2_000)
    assert found.price is None
    assert "a lower price alone is not enough" in found.summary


def test_a_falling_market_does_not_put_a_buy_out_of_reach():
    decision = assess(FALLING).decision
    assert decision.row == 1
    assert decision.reach.leverage >= POLICY_1.decision.min_leverage


def test_a_veto_that_binds_late_leaves_a_window_below_it():
    late = override(POLICY_1, {"montecarlo": {"binding_leverage": 0.9}})
    assert reach(policy=late, risk_tolerance_pct=1).leverage == POLICY_1.decision.min_leverage


def test_brief_assessments_and_last_month_skip_it():
    assert reach(brief=True) is None
    assert assess().last_month.decision.reach is None
