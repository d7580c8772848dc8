import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis.pipeline import assess_buyer
from hdis_services.decision.step import decide
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.model.decision import RANK, is_buy
from tests.support.markets import BOLD, FALSE_BOTTOM, POLICY_1, TRUE_BOTTOM, changed, sample_pipeline


@pytest.fixture(scope="module")
def buy():
    state = sample_pipeline(1).assess(BOLD, TRUE_BOTTOM)
    assert is_buy(state.decision.action)
    return state


def redecide(state, **changes):
    return decide(changed(state, **changes), POLICY_1).decision


@pytest.mark.parametrize(
    ("guard", "passing", "failing"),
    [
        ("plateau_gate", {}, {"plateau__detected": False}),
        ("persistence", {"plateau__streak_months": 2}, {"plateau__streak_months": 1}),
        ("supply", {"signals__inventory__listings_year_change": 0}, {"signals__inventory__listings_year_change": 1e-6}),
        ("price_held", {"signals__momentum__slope": 0}, {"signals__momentum__slope": -1e-6}),
        ("price_held", {"signals__momentum__held_change": 0}, {"signals__momentum__held_change": -1e-6}),
        ("condo_first", {"months_since_condo_plateau": None}, {"segment": "all", "months_since_condo_plateau": None}),
        (
            "condo_first",
            {"segment": "freehold", "months_since_condo_plateau": 11},
            {"segment": "freehold", "months_since_condo_plateau": 12},
        ),
        ("data_health", {"signals__overdue_days": 7}, {"signals__overdue_days": 8}),
        ("short_stay", {"purchase__horizon_years": 5}, {"purchase__horizon_years": 4.9}),
    ],
)
def test_a_guard_lowers_a_buy_just_past_its_boundary(buy, guard, passing, failing):
    assert is_buy(redecide(buy, **passing).action)
    stopped = redecide(buy, **failing)
    assert (stopped.action, stopped.table_action, stopped.failed_guards) == ("PREPARE", buy.decision.action, (guard,))


@pytest.mark.parametrize(
    ("money", "fails"),
    [
        ({"cash": 200_000, "income": 250_000}, False),
        ({"cash": 90_000, "down_payment": 89_000, "income": 250_000}, True),
        ({"cash": 200_000, "income": 60_000}, True),
        ({"cash": 200_000, "income": 250_000, "monthly_debts": 7000}, True),
    ],
)
def test_financing(money, fails):
    decision = sample_pipeline(1).assess(Buyer(profile=changed(BOLD.profile, **money)), TRUE_BOTTOM).decision
    assert decision.failed_guards == (("financing",) if fails else ())
    assert is_buy(decision.action) != fails


def test_failing_guards_are_named_whatever_the_action_and_raise_nothing(buy):
    decision = redecide(buy, plateau__probability=0.3, plateau__detected=False, purchase__horizon_years=2)
    assert (decision.action, decision.failed_guards) == ("WAIT", ("plateau_gate", "short_stay"))


def test_what_would_change_gives_value_threshold_and_distance():
    state = sample_pipeline(1).assess(BOLD, FALSE_BOTTOM)
    [supply] = [c for c in state.decision.what_would_change if c.name == "listings_year_change"]
    assert is_buy(state.decision.table_action) and state.decision.action == "PREPARE"
    assert supply.value == supply.distance == state.signals.inventory.listings_year_change > supply.threshold == 0


@pytest.mark.parametrize(
    ("overdue", "price_cuts", "score", "confidence"),
    [
        (0, 20.0, 1.0, "high"),
        (0, None, 0.9, "high"),
        (1, 20.0, 0.9, "high"),
        (7, None, 0.81, "medium"),
        (8, None, 0.675, "medium"),
        (30, 20.0, 0.75, "medium"),
        (31, 20.0, 0.0, "low"),
    ],
)
def test_confidence(buy, overdue, price_cuts, score, confidence):
    decision = redecide(buy, signals__overdue_days=overdue, signals__inventory__price_cut_pct=price_cuts)
    assert (decision.confidence_score, decision.confidence) == (score, confidence)
    assert (decision.action == "WAIT") == (overdue > 30)


def test_a_new_action_is_not_held_with_high_confidence(buy):
    decision = redecide(buy, last_month__plateau__probability=0.3)
    assert (decision.last_month_action, decision.confidence) == ("WAIT", "medium")


def test_last_months_action_is_the_one_given_last_month():
    pipeline = sample_pipeline(1)
    days = list(pipeline.judge.calendar("condo", "gta").values())[-30:]
    decisions = [pipeline.assess(BOLD, day).decision for day in days]
    assert [d.last_month_action for d in decisions[1:]] == [d.action for d in decisions[:-1]]


@given(st.floats(1, 3), st.floats(1, 3), st.floats(0, 20), st.floats(0, 2), st.floats(0, 1))
def test_a_more_cautious_buyer_is_never_told_to_be_bolder(aversion, fomo, tolerance, more_averse, tighter):
    market = sample_pipeline(1).market("gta", TRUE_BOTTOM, ["condo"])

    def rank(aversion, tolerance):
        profile = Profile(loss_aversion=aversion, fomo_sensitivity=fomo, risk_tolerance_pct=tolerance)
        return RANK[assess_buyer(market, Buyer(profile=profile), POLICY_1, brief=True).decision.action]

    assert rank(min(3, aversion + more_averse), tolerance * tighter) <= rank(aversion, tolerance)
