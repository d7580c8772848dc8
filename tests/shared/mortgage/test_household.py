from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hdis.features.cost import moving_words as moving
from hdis.features.cost import words
from hdis_shared.buyers.profile import Profile
from hdis_shared.mortgage import affording_words as affording
from hdis_shared.mortgage import tenure_words as tenure
from hdis_shared.mortgage.moving import Overlap
from hdis_shared.mortgage.plan import purchase_at
from hdis_shared.mortgage.pricing import Going
from hdis_shared.mortgage.statement import cost_of, highest_price
from hdis_shared.policy.loading import default_policy

DAY, POLICY, GOING = date(2026, 12, 1), default_policy(), Going(700_000, 4.5, 2_600)
OWNER = {"current_home_value": 900_000, "current_mortgage": 400_000, "current_rate": 2.9, "current_months_left": 24}


def cost(day=DAY, overlap=None, **profile):
    return cost_of(Profile(**profile), GOING, day, POLICY.buyer, overlap)


def purchase(**profile):
    return purchase_at(Profile(**profile), GOING, DAY, POLICY)


def test_rebates_go_by_share():
    half = cost(in_toronto=True, buyers=2, first_time_share=0.5)
    assert (half.ontario_rebate, half.toronto_rebate, half.cash_to_close) == (2_000, 2_237.5, 158_828.39)
    assert cost(first_time_buyer=True).ontario_rebate == cost(first_time_share=1).ontario_rebate == 4_000
    assert cost(price=200_000, first_time_share=0.5).ontario_rebate == 1_725 / 2


def test_one_first_time_buyer_earns_thirty_years_even_with_no_rebate():
    loan = {"down_payment": 70_000, "amortization_years": 30}
    spouse_owned = cost(first_time_buyer=True, first_time_share=0, **loan)
    assert (spouse_owned.financing.terms, spouse_owned.ontario_rebate) == ("passed", 0)
    assert (cost(first_time_share=0.5, **loan).financing.terms, cost(**loan).financing.terms) == ("passed", "failed")


@pytest.mark.parametrize(
    ("profile", "usable"),
    [
        ({"rrsp": 60_000, "fhsa": 45_000}, 200_000),
        ({"rrsp": 90_000}, 170_000),
        ({"rrsp": 130_000, "rrsps": (65_000, 65_000)}, 190_000),
        ({"rrsp": 60_000, "day": date(2024, 4, 1)}, 175_000),
        ({"cash_reserve": 15_000}, 185_000),
        ({"rrsp": 50_000, "current_home_value": 100_000}, 150_000 + 92_350),
    ],
)
def test_only_cash_that_can_be_spent_is_checked(profile, usable):
    found = cost(cash=200_000, **profile)
    [check] = [condition for condition in found.financing.conditions if condition.name == "cash"]
    assert found.funds.usable == check.value == usable


@pytest.mark.parametrize(("year", "first"), [(2021, 2023), (2024, 2029), (2028, 2033), (2029, 2031)])
def test_the_published_repayment_and_its_start(year, first):
    back = cost(date(year, 7, 1), cash=200_000, rrsp=15_000).readiness.repayment
    assert (back.yearly, back.first_year, back.years) == (1_000, first, 15)


def test_the_last_dollar_is_not_spent_without_a_warning_unless_a_reserve_is_named():
    bare = cost(cash=100_000, down_payment=85_000)
    assert bare.readiness.reserve_advised == pytest.approx(3 * bare.monthly_cost)
    assert affording.reserve_warning(bare) in affording.steps(bare)
    kept = cost(cash=100_000, cash_reserve=5_000)
    assert (kept.readiness.reserve_advised, kept.readiness.left_after_closing) == (None, pytest.approx(5_000, abs=0.02))
    assert cost(cash=200_000).readiness.reserve_advised is cost().readiness.reserve_advised is None


def test_a_plan_gives_the_cash_lacking_the_month_and_the_fhsa_room():
    found = cost(cash=40_000, rrsp=15_000, buyers=2, first_time_buyer=True, monthly_saving=500)
    plan = found.readiness.plan
    assert plan.lacking == 45_000 + 2_096 + 6_475 + 2_000 - 40_000
    assert (plan.months, plan.ready_on, plan.fhsa_room) == (32, date(2029, 8, 1), 16_000)
    assert (found.readiness.repayment.year, found.readiness.repayment.first_year) == (2029, 2031)
    save, fhsa = affording.savings_plan(found)
    assert "$15,571" in save and "August 2029" in save and "$16,000" in fhsa


@pytest.mark.parametrize(
    ("profile", "room"),
    [
        ({}, 8_000),
        ({"fhsa": 37_000}, 3_000),
        ({"first_time_buyer": False}, 0),
        ({"buyers": 2, "first_time_share": 0.5}, 8_000),
    ],
)
def test_fhsa_room_is_for_those_who_may_have_it(profile, room):
    assert cost(cash=40_000, **profile).readiness.plan.fhsa_room == room


@settings(max_examples=30)
@given(st.integers(300_000, 2_000_000), st.integers(1_000, 300_000), st.none() | st.integers(60_000, 400_000))
def test_following_the_plan_passes_and_saving_less_does_not(price, cash, income):
    own = {"price": price, "income": income, "in_toronto": True}
    found = cost(cash=cash, **own)
    plan = found.readiness.plan
    assert (plan is None) == found.financing.passed
    if plan:
        assert cost(cash=cash + plan.lacking, down_payment=plan.down_payment, **own).financing.passed
        if plan.lacking > 2 and income:
            less = highest_price(Profile(cash=cash + plan.lacking - 2, **own), 4.5, DAY, POLICY.buyer)
            assert less is None or less.price < price


def test_a_price_within_the_limit_is_given_the_down_payment_that_works():
    too_much_down = cost(cash=150_000, down_payment=140_000, income=170_000)
    too_little = cost(cash=400_000, income=120_000)
    for found in (too_much_down, too_little):
        assert not found.financing.passed and found.highest.price > found.price
        assert found.readiness.plan.possible_today and affording.verdict(found).tone == "bad"
        assert "instead" in affording.verdict(found).detail


@pytest.mark.parametrize(
    ("profile", "tone", "says"),
    [
        ({}, "unknown", "income and your cash"),
        ({"cash": 200_000}, "unknown", "Add your income"),
        ({"income": 200_000}, "unknown", "Add your cash"),
        ({"income": 200_000, "cash": 200_000}, "good", "limit for you"),
        ({"income": 200_000, "cash": 50_000}, "bad", "$9,571 short"),
        ({"income": 100_000, "cash": 160_000}, "bad", "would not qualify"),
        ({"down_payment": 35_000}, "bad", "is $45,000"),
    ],
)
def test_the_verdict_tells_a_pass_from_no_check_and_says_what_fails(profile, tone, says):
    found = affording.verdict(purchase(**profile))
    assert found == affording.verdict(cost(**profile))
    assert found.tone == tone and says in found.detail


def test_the_published_commission_and_what_the_sale_leaves():
    found = cost(price=1_300_000, cash=50_000, **OWNER)
    sale = found.sale
    assert (sale.commission, sale.commission_tax, sale.penalty) == (45_000, 5_850, 2_900)
    assert sale.proceeds == found.down_payment == 900_000 - 50_850 - 2_300 - 400_000 - 2_900
    assert found.funds.usable == sale.proceeds + 50_000
    assert cost(selling_cost_pct=4.52, **OWNER).sale.commission == 36_000


def test_porting_wins_on_a_low_rate_and_there_is_nothing_to_port_at_renewal():
    found = cost(price=1_000_000, down_payment=200_000, **OWNER)
    port = found.readiness.porting
    assert (port.blended_rate, port.penalty_saved, port.interest_saved) == (3.7, 2_900, 12_800)
    assert "$15,700" in moving.porting(found)
    dear = cost(price=1_000_000, **OWNER | {"current_rate": 6.5})
    assert dear.sale.penalty == -dear.readiness.porting.interest_saved == 16_000
    due = cost(**OWNER | {"current_months_left": 0})
    assert (due.sale.penalty, due.readiness.porting) == (0, None)


def test_a_bridge_loan_is_the_price_less_the_deposit_and_the_new_mortgage():
    bridge = cost(overlap=Overlap(73, 5), price=1_000_000, down_payment=350_000, **OWNER).readiness.bridge
    assert (bridge.amount, bridge.low, bridge.high) == (300_000, 4_200 + 200, 6_000 + 695)


def test_a_home_worth_less_than_its_mortgage_eats_into_the_savings():
    found = cost(cash=100_000, current_home_value=500_000, current_mortgage=490_000, current_months_left=0)
    assert (found.sale.proceeds, found.funds.usable, found.readiness.bridge) == (-20_550, 79_450, None)


def test_staying_takes_the_place_of_rent_and_a_fall_acts_on_the_gap():
    up, down = (purchase(price=price, rent=9_000, current_bills=700, **OWNER) for price in (1_300_000, 600_000))
    assert up.rent == pytest.approx(700 + 400_000 * 0.029 / 12, rel=0.02)
    assert (up.exposure, down.exposure, down.break_even_yearly_change) == (400_000, 0, None)
    for each in (up, down):
        said = [tenure.tie(each), tenure.if_prices_go_nowhere(each), tenure.each_month(each), *each.assumed.values()]
        assert " rent" not in " ".join(said)


def test_moving_against_staying_matches_a_ledger_kept_by_hand():
    still = dict.fromkeys(("investment_return_pct", "cost_growth_pct", "upkeep_pct", "mortgage_rate"), 0)
    own = {"current_home_value": 600_000, "current_mortgage": 300_000, "current_rate": 0, "current_bills": 500}
    move = purchase(price=1_000_000, cash=100_000, property_tax=7_200, heat=100, condo_fee=0, **own, **still)
    # With no interest or return, only the fees of the move and the dearer bills are lost.
    lost = (600_000 * 0.0565 + 2_300) + (16_475 + 2_000) + 400_000 * 0.0565 + 60 * 200
    assert move.flat_gap == pytest.approx(-lost, abs=1)
    assert 400_000 * 0.9435 * ((1 + move.break_even_yearly_change) ** 5 - 1) == pytest.approx(lost, abs=5)


def test_principal_is_the_part_of_the_payment_that_is_not_interest():
    assert purchase(mortgage_rate=0, down_payment=400_000).principal == 1_000
    usual = purchase()
    assert usual.payment - usual.principal == pytest.approx(usual.loan * 0.045 / 12, rel=0.025)


def test_a_freehold_townhouse_has_no_condo_fee():
    assert [cost(segment="townhouse", home_type=kind).condo_fee for kind in ("row", "condo_townhouse")] == [0, 300]


amounts = st.none() | st.integers(1_000_00, 3_000_000_00).map(lambda cents: cents / 100)


@settings(max_examples=40)
@given(
    price=amounts,
    cash=amounts,
    cash_reserve=amounts,
    current_home_value=amounts,
    current_mortgage=amounts,
    rrsp=amounts,
    first_time_share=st.floats(0, 1),
)
def test_every_sum_adds_up_from_its_lines(**profile):
    found = cost(in_toronto=True, **profile)
    for each in filter(
        None, (part(found) for part in (words.loan, words.closing, words.monthly, words.sale, words.funds))
    ):
        assert round(sum(each.lines.values()), 2) == each.total
    assert set(words.RULE_NAMES) == set(found.rules)
