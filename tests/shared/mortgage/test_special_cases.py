"""The reserve, the 20% line, insured movers, new homes and non-Canadians."""

from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_shared.buyers.parsing import parse_profile
from hdis_shared.mortgage import affording_words as affording
from hdis_shared.mortgage.costs import Deal, close, largest_down
from hdis_shared.mortgage.new_home import price_before_tax, relief_on
from hdis_shared.mortgage.plan import purchase_at
from hdis_shared.mortgage.pricing import Going
from hdis_shared.mortgage.rules import rules_on
from hdis_shared.mortgage.statement import cost_of
from hdis_shared.policy.loading import default_policy, override

DAY, POLICY, GOING = date(2026, 12, 1), default_policy(), Going(700_000, 4, 2_600)
MOVER = {"current_home_value": "800k", "current_mortgage": "400k", "current_rate": 5.2, "current_months_left": 40}


def cost(day=DAY, policy=POLICY, **profile):
    return cost_of(parse_profile(profile), GOING, day, policy.buyer)


def test_a_down_payment_beyond_the_cash_gets_one_answer_and_a_cure_that_works():
    own = {"price": "650k", "cash": "70k", "income": "190k", "in_toronto": True, "first_time_buyer": True}
    found = cost(down_payment="20%", monthly_saving=1_500, **own)
    verdict, cure = affording.verdict(found), found.readiness.plan.smaller_down
    assert verdict.tone == "bad" and f"Put ${cure:,.0f} down" in verdict.detail
    assert "limit" not in verdict.detail and affording.savings_plan(found) == []
    assert cost(down_payment=cure, **own).financing.passed


@pytest.mark.parametrize(
    ("profile", "down", "spent_on"),
    [
        ({"cash": "100k"}, None, None),
        ({"cash": "62k"}, 45_000, "minimum"),
        ({"cash": "155k"}, 140_000, "uninsured"),
        ({"cash": "100k", "income": "151k"}, None, "qualifying"),
    ],
)
def test_three_months_are_kept_back_unless_that_crosses_a_line_which_is_then_said(profile, down, spent_on):
    found = cost(**profile)
    kept = found.readiness.left_after_closing - 3 * found.monthly_cost
    assert found.financing.passed and found.readiness.reserve_spent_on == spent_on
    assert found.down_payment == (down or found.down_payment)
    assert kept < 0 if spent_on else 0 <= kept < 5
    assert (affording.reserve_warning(found) is None) == (spent_on is None)


def test_a_savings_plan_that_ends_just_under_20_percent_says_what_would_reach_it():
    found = cost(cash="60k", income="139.2k")
    plan, whole = found.readiness.plan, found.readiness.uninsured
    assert 0.19 < plan.down_payment / found.price < 0.2
    assert whole.more == pytest.approx(cost(down_payment="20%").cash_to_close - plan.cash_to_close)
    assert f"${whole.premium:,.0f}" in affording.near_twenty(found)
    assert affording.near_twenty(found) in affording.steps(found)


def test_a_variable_mortgage_costs_three_months_of_interest_to_break():
    assert [cost(current_variable=kind, **MOVER).sale.penalty for kind in (False, True)] == [16_000, 5_200]
    assert cost(current_variable=True, **MOVER | {"current_months_left": 0}).sale.penalty == 0


@pytest.mark.parametrize(("owed", "premium"), [("500k", 8_125), ("100k", 19_530), ("650k", 0)])
def test_an_insured_mover_pays_on_the_increase_if_that_is_less(owed, premium):
    found = cost(down_payment="70k", current_home_value="700k", current_mortgage=owed, current_insured=True)
    assert found.insurance_premium == premium


@given(st.integers(60_000, 160_000), st.integers(0, 700_000))
def test_the_largest_down_payment_allows_for_ported_insurance_and_every_fee(cash, ported):
    deal, rules = Deal(Decimal(700_000), Decimal(700_000), 25, in_toronto=True, ported=Decimal(ported)), rules_on(DAY)
    down = largest_down(deal, Decimal(cash + 15_000), rules)
    needs = [close(Deal(**vars(deal) | {"down": each}), rules).cash_to_close for each in (down, down + 1)]
    assert needs[0] <= cash + 15_000 < needs[1]


def test_the_rrsp_limit_is_each_persons_own():
    own = {"cash": "100k", "rrsp": "100k", "buyers": 2}
    splits = ({}, {"rrsps": "50k, 50k"}, {"rrsps": "90k, 10k"})
    assert [cost(**own, **split).funds.usable for split in splits] == [60_000, 100_000, 70_000]


def test_toronto_adds_its_fee_to_the_cash_but_not_to_the_tax():
    inside, outside = (cost(price="1m", in_toronto=side) for side in (True, False))
    assert (inside.toronto_fee, outside.toronto_fee, inside.land_transfer_tax) == (115.89, 0, 32_950)
    assert inside.cash_to_close == 200_000 + 32_950 + 115.89 + 2_000


@pytest.mark.parametrize(
    ("day", "before_hst"),
    [(date(2021, 6, 1), 79.50), (date(2023, 4, 17), 86.78), (date(2024, 12, 31), 96.68), (date(2026, 1, 8), 100.06)],
)
def test_an_earlier_purchase_pays_the_fee_of_its_day(day, before_hst):
    assert float(rules_on(day).toronto_fee.amount) == pytest.approx(before_hst * 1.13, abs=0.006)


@pytest.mark.parametrize(
    ("before_tax", "day", "first_time", "others"),
    [
        (800_000, date(2027, 3, 31), 104_000, 104_000),
        (800_000, date(2027, 4, 1), 104_000, 24_000),
        (1_250_000, date(2027, 3, 31), 130_000, 130_000),
        (1_250_000, date(2027, 4, 1), 65_000, 24_000),
        (2_000_000, date(2027, 3, 31), 24_000, 24_000),
        (800_000, date(2025, 3, 19), 24_000, 24_000),
    ],
)
def test_a_new_homes_relief_and_the_price_before_tax(before_tax, day, first_time, others):
    rule = rules_on(day).new_home
    for first, relief in ((True, first_time), (False, others)):
        assert relief_on(Decimal(before_tax), rule, first_time=first) == relief
        assert price_before_tax(before_tax * Decimal("1.13") - relief, rule, first_time=first) == before_tax


def test_a_new_home_is_taxed_on_its_price_before_hst_and_its_relief_has_a_last_day():
    found = cost(price=1_282_500, new_home=True)
    relief = found.readiness.relief
    assert found.land_transfer_tax == cost(price=1_250_000).land_transfer_tax
    assert (relief.amount, relief.last_day, relief.afterwards) == (130_000, date(2027, 3, 31), 24_000)
    assert cost(price="800k", new_home=True, first_time_buyer=True).readiness.relief.last_day == date(2030, 12, 31)


def test_a_non_canadian_meets_the_ban_until_it_ends_and_both_taxes():
    own = {"non_canadian": True, "in_toronto": True, "first_time_buyer": True, "cash": "500k", "income": "300k"}
    banned, later = cost(**own), cost(date(2027, 1, 1), **own)
    assert (banned.non_canadian_tax, banned.ontario_rebate) == (245_000, 0)
    assert (affording.verdict(banned).tone, affording.verdict(later).tone) == ("bad", "good")


def test_before_there_was_an_fhsa_nothing_is_said_of_one():
    profile = parse_profile({"cash": "40k", "fhsa": "16k", "rrsp": "15k", "monthly_saving": 5_000})
    purchase = purchase_at(profile, GOING, date(2019, 9, 20), POLICY)
    assert "FHSA" not in " ".join(affording.steps(purchase))
    assert purchase.readiness.plan.ready_on.year == purchase.readiness.repayment.year == 2020


def test_the_first_edition_gives_the_figures_that_its_decisions_recorded():
    own = {"price": "1.2m", "cash": "200k", "rrsp": "100k", "buyers": 2, "in_toronto": True, "new_home": True}
    old = cost(policy=override(POLICY, {"buyer": {"edition": 1}}), **own)
    assert (old.funds.usable, old.toronto_fee, old.land_transfer_tax) == (200_000, 0, 40_950)
    assert old.cash_to_close == pytest.approx(200_000, abs=0.02)
