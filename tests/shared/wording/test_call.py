"""The call's words agree with its facts, whatever the month, the buyer and the policy."""

import re
from datetime import date
from functools import cache

import pytest

from hdis.features.call import regret_words as regret
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.model.decision import is_buy
from hdis_shared.wording import call, market, turn
from tests.support.markets import LAST, POLICY, POLICY_1, assess, changed, flat_market, last_months, sample_pipeline

DAYS = [date(*month, 18) for month in ((2021, 1), (2022, 6), (2023, 1), (2024, 12), (2025, 4), (2027, 3))]
OWNER = {
    "price": 900_000,
    "current_home_value": 500_000,
    "current_mortgage": 200_000,
    "current_rate": 4,
    "income": 90_000,
}
PROFILES = {
    "silent": {},
    "short of cash": {"cash": 90_000, "down_payment": 89_000, "income": 250_000},
    "unqualified": {"cash": 200_000, "income": 60_000, "horizon_years": 3},
    "cheap lease": {"rent": 600, "loss_aversion": 3, "risk_tolerance_pct": 1},
    "owner": OWNER,
}


@cache
def state_of(who, day=DAYS[4], rules=2):
    return sample_pipeline(rules).assess(Buyer(profile=Profile(**PROFILES[who])), day)


def spoken(state):
    return [*call.notices(state), call.why(state), *call.blocks(state), *call.what_would_change(state)]


@pytest.mark.parametrize("rules", [1, 2])
@pytest.mark.parametrize("who", PROFILES)
def test_every_call_is_said_in_a_few_plain_sentences_and_none_twice(who, rules):
    for day in DAYS:
        state = state_of(who, day, rules)
        said = spoken(state)
        assert len(said) == len(set(said)) and 1 <= len(call.what_would_change(state)) <= 6
        assert all(
            re.fullmatch(r"[A-Z][^_]*[^.]\.", line) and not re.search(r"\b([Rr]ow \d|None)", line) for line in said
        ), said
        assert not re.search(r"[$\d]", " ".join(state.decision.reasons))  # they are public
        buying, waiting = regret.sides(state)
        assert (waiting.share - buying.share) / 100 == pytest.approx(state.regret.rms, abs=0.011)
        if who == "owner":
            assert not re.search(r"\brent", " ".join([*said, call.title(state), *regret.part_labels(state).values()]))


def test_it_says_which_half_of_the_financing_fails():
    cash, income = state_of("short of cash"), state_of("unqualified")
    assert f"${cash.purchase.cash_to_close - 90_000 + 0.49:,.0f} short" in call.why(cash) and "qualify" not in call.why(
        cash
    )
    assert "qualify" in call.why(income) and "cash" not in call.why(income)
    assert (
        is_buy(state_of("silent").decision.action) and call.unchecked(state_of("silent")) and not call.unchecked(cash)
    )


def test_a_price_under_the_buyers_limit_says_why():
    state = state_of("unqualified")
    assert state.decision.reach.price < state.purchase.readiness.highest.round_price
    assert "or less without putting more down" in " ".join(call.what_would_change(state))


def test_the_words_of_each_state_of_the_turn():
    said = [(call.why(state := state_of("silent", day)), turn.outlook(state.turn, day)) for day in DAYS[:5]]
    assert "no bottom to wait for" in said[0][0] and said[0][1] is None
    assert said[2][1].endswith("would open with the figures for February 2023, out about 18 March 2023.")
    assert "It is Prepare because" in said[2][0] and "Prepare" not in said[1][0]
    assert "December 2024" in said[3][1] and "April 2026" in said[4][1]
    assert [sign.figure for sign in turn.signs(state_of("silent", DAYS[2]).turn)] == [
        "Up 0.1% a month over the last three months, but 0.9% lower than six months ago.",
        "5,911 for sale on average over the last three months, 44% more than a year ago.",
        "3.50%, the same as six months ago.",
    ]


def test_a_sign_that_fails_by_a_hair_does_not_read_as_no_change():
    prices = turn.signs(assess(flat_market(benchmark_price_sa=last_months(600_000, 599_900))).turn)[0]
    assert not prices.holds and "0.0%" not in prices.figure and prices.figure.startswith("Down")


@pytest.mark.parametrize("policy", [POLICY, POLICY_1])
def test_without_a_sale_to_list_ratio_room_to_negotiate_is_only_partly_known(policy):
    state = assess(flat_market(sale_to_list_pct=None, active_listings=7000, days_on_market=50), policy=policy)
    assert (state.leverage.control, market.room_is_known(state)) == ("buyer_leverage", False)
    assert "partly known" in market.negotiation(state) and "%" not in market.negotiation(state)


def test_trends_do_not_contradict_the_figures_beside_them():
    cut = assess(flat_market(policy_rate=last_months(3, 2.75), posted_rate=last_months(6, 6.5))).signals
    assert cut.rates.trend == "rising" and "cut" in market.trends(cut)["rates"]
    assert "flat" not in market.trends(changed(cut, momentum__slope=-0.002))["prices"]
    fell = assess(flat_market(mortgage_rate=lambda month: 4.31 if month >= LAST - 3 else 4.37, posted_rate=6)).signals
    assert "4.31% (March 2024), down from 4.37%" in market.mortgage_rate(fell.rates)
