"""The decision under the turn."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hdis.pipeline import assess_buyer
from hdis_services.decision import decide
from hdis_services.decision.table import Scores, match_row
from hdis_services.montecarlo import simulate
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.data.place_figures import Local
from hdis_shared.model.decision import MARKET_GUARDS, RANK, is_buy
from tests.support.markets import FALSE_BOTTOM, POLICY, POLICY_1, RELEASE_2, TRUE_BOTTOM, changed, sample_pipeline
from tests.support.sample_buyers import BOTTOM, FALLING, assess, market

OPEN = Scores(1.0, 1.0, -0.02, binding=True, tolerance=0.08, rms=0.9, turn_open=True, break_even=0.03)
OWNER = {"price": 900_000, "current_home_value": 700_000, "current_mortgage": 200_000, "current_rate": 4}


@pytest.mark.parametrize(
    ("changes", "row"),
    [
        ({}, 7),
        ({"break_even": 0.030001}, 6),
        ({"break_even": None}, 6),
        ({"leverage": 0}, 6),
        ({"leverage": 0, "turn_open": False}, 3),
        ({"rms": -0.199999}, 6),
        ({"rms": -0.199999, "turn_open": False}, 4),
        ({"rms": -0.2, "leverage": 0}, 5),
        ({"probability": 0.54}, 1),
        ({"p25": -0.081}, 2),
    ],
)
def test_an_open_turn_skips_rows_3_and_4_only(changes, row):
    assert match_row(OPEN._replace(**changes), POLICY).number == row


def test_the_sample_shows_a_wait_a_false_bottom_refused_and_a_buy():
    days = (date(2022, 6, 18), FALSE_BOTTOM, TRUE_BOTTOM)
    wait, refused, buy = (sample_pipeline().assess(Buyer(), day) for day in days)
    assert (wait.decision.action, refused.decision.action, is_buy(buy.decision.action)) == ("WAIT", "PREPARE", True)
    assert (refused.turn.state, refused.turn.signs.supply.holds, refused.turn.earliest_month) == (
        "waiting",
        False,
        "2023-02",
    )
    assert min(buy.history.price) < 0.9 * refused.signals.momentum.price


def test_a_buy_comes_only_while_the_turn_is_open_and_never_before_the_earliest_month():
    pipeline, earliest = sample_pipeline(), ""
    for day in list(pipeline.judge.calendar("condo", "gta").values())[-75:]:
        state = pipeline.assess(Buyer(), day, brief=True)
        failed = set(state.decision.failed_guards)
        assert is_buy(state.decision.action) == state.turn.open == ("persistence" not in failed)
        assert all(guard.passed == all(c.met for c in guard.conditions) for guard in state.decision.guards)
        if state.turn.open:
            assert state.month >= earliest and state.turn.opened == earliest
        earliest = state.turn.earliest_month or earliest


def test_an_open_turn_passes_the_market_guards_but_not_the_buyers_own():
    weak = {
        "plateau__detected": False,
        "signals__inventory__listings_year_change": 0.5,
        "signals__momentum__slope": -0.002,
    }
    state = changed(assess(), segment="all", months_since_condo_plateau=None, **weak)
    assert not set(decide(state, POLICY).decision.failed_guards) & set(MARKET_GUARDS)
    stopped = assess(horizon_years=3, income=50_000).decision
    assert (stopped.action, stopped.failed_guards) == ("PREPARE", ("financing", "short_stay"))
    late = [decide(changed(state, signals__overdue_days=days), POLICY).decision.action for days in (7, 8, 31)]
    assert [RANK[action] for action in late] == [3, 1, 0]


def test_a_series_going_stale_did_not_lift_the_veto_in_release_2():
    state = changed(assess(risk_tolerance_pct=1), leverage__score=0.3)
    stale = changed(state, signals__left_out=("days_on_market",))
    assert [simulate(each, RELEASE_2).montecarlo.binding for each in (state, stale)] == [False, True]


def test_what_would_change_names_the_turn_and_never_leverage():
    names = [c.name for c in sample_pipeline().assess(Buyer(), FALSE_BOTTOM).decision.what_would_change]
    assert names == ["turn_price", "turn_supply", "turn_months"]


def test_regret_uses_the_observed_discount_and_counts_principal_as_saving():
    state = assess(rent=1500)
    purchase, parts, span = state.purchase, state.regret.parts, state.leverage
    observed = 1 - span.sale_to_list_pct / 100
    assert (span.range_low, span.range_middle, span.range_high) == pytest.approx(
        (observed - 0.02, observed, observed + 0.02)
    )
    assert parts["lost_discount"] == pytest.approx(purchase.price * observed, abs=0.01)
    assert parts["extra_cost"] == pytest.approx(12 * (purchase.monthly_cost - purchase.principal - 1500))


def test_for_an_owner_a_fall_acts_on_the_gap_between_the_two_homes():
    state = assess(**OWNER, risk_tolerance_pct=1)
    p25 = state.montecarlo.precedents.low_p25
    assert state.regret.parts["downside"] == pytest.approx(-p25 * 200_000, abs=0.01)
    assert p25 < -0.01 and state.decision.row != 2
    assert state.regret.parts["rent"] == pytest.approx(12 * state.purchase.sale.staying)


def local(released, discount):
    figures = {"sales": 90, "price": 410_000, "price_sales": 90, "sale_to_list_pct": 94, "discount_pct": discount}
    unknown = dict.fromkeys(("price_change", "days_on_market", "months_of_inventory"))
    where = {"place": "mississauga", "home_types": ("condo",), "month": "2025-03", "price_since": "2025-01"}
    return Local(**where, **figures, **unknown, months=3, thin=discount is None, released=released)


@pytest.mark.parametrize(
    ("figures", "policy", "source"),
    [
        (local(BOTTOM, 6.0), POLICY, "place"),
        (local(BOTTOM, None), POLICY, "area"),
        (local(date(2025, 4, 21), 6.0), POLICY, "area"),
        (local(BOTTOM, 6.0), POLICY_1, "rule_of_thumb"),
    ],
)
def test_a_places_own_discount_counts_once_it_is_out(figures, policy, source):
    state = assess_buyer(market(rules=policy.rules), Buyer(local=figures), policy)
    assert (state.leverage.range_source, state.leverage.range_middle == 0.06) == (source, source == "place")
    assert state.last_month.leverage.range_source != "place"
    assert state.regret.parts["lost_discount"] == pytest.approx(state.purchase.price * state.leverage.range_middle)


@settings(max_examples=25)
@given(
    st.fixed_dictionaries(
        {
            "price": st.integers(300_000, 1_400_000),
            "rent": st.integers(500, 4_000),
            "risk_tolerance_pct": st.integers(1, 9),
        },
        optional={"income": st.integers(80_000, 300_000), "loss_aversion": st.floats(1, 3)},
    )
)
def test_at_a_perfect_turn_reach_agrees_with_the_call_and_its_remedies_work(profile):
    decision = assess(**profile).decision
    found = decision.reach
    assert is_buy(decision.action) == (found.leverage is not None and found.slack_tolerance_pct is None)
    cures = {"price": found.price} if found.price else {"rent": found.rent}
    cures["risk_tolerance_pct"] = found.risk_tolerance_pct or found.slack_tolerance_pct
    assert is_buy(assess(**profile | {key: value for key, value in cures.items() if value}).decision.action)


def test_a_falling_market_does_not_put_a_buy_out_of_reach():
    assert assess(FALLING).decision.reach.leverage == 0


@settings(max_examples=30)
@given(st.floats(1, 3), st.floats(0, 6), st.floats(0, 2), st.floats(0, 1))
def test_a_more_cautious_buyer_is_never_told_to_be_bolder(aversion, tolerance, more_averse, tighter):
    def rank(aversion, tolerance):
        buyer = Buyer(profile=Profile(rent=1200, loss_aversion=aversion, risk_tolerance_pct=tolerance))
        return RANK[assess_buyer(market(), buyer, POLICY, brief=True).decision.action]

    assert rank(min(3, aversion + more_averse), tolerance * tighter) <= rank(aversion, tolerance)
