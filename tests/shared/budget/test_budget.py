from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hdis_shared.base.errors import FieldError
from hdis_shared.base.formats import dollars
from hdis_shared.base.money import dollars_up
from hdis_shared.budget import words
from hdis_shared.budget.actions import actions
from hdis_shared.budget.comfort import PRICE_STEP, as_advised, comfortable
from hdis_shared.budget.coping import coping_test, failing
from hdis_shared.budget.household import Household
from hdis_shared.budget.pay import take_home, weekly_benefit
from hdis_shared.budget.rules import budget_rules_on
from hdis_shared.buyers.parsing import parse_profile
from hdis_shared.mortgage.affording_words import near_twenty
from hdis_shared.mortgage.plan import purchase_at
from hdis_shared.mortgage.pricing import Going
from hdis_shared.policy.loading import default_policy

DAY, POLICY, GOING = date(2026, 4, 20), default_policy(), Going(650_000, 4.0, 2_600)
RULES = budget_rules_on(DAY)
COUPLE = {"incomes": "100k, 70k", "cash": "180k", "living_costs": 4_000, "rent": 2_500}


def household(**profile):
    return Household(parse_profile(profile), GOING, DAY, POLICY)


def checked(name, **profile):
    home = household(**COUPLE | profile)
    return coping_test(name, home, home.owning(home.pricer.as_planned()))


def test_the_worked_figures_of_pay_and_benefits():
    assert round(take_home(100_000, RULES)) == 74_206
    assert [weekly_benefit(pay, 0.55, RULES) for pay in (52_000, 68_900, 200_000)] == [550, 729, 729]
    assert take_home(12_000, RULES) == pytest.approx(12_000 - 0.0595 * 8_500 - 0.0163 * 12_000)
    assert take_home(100_000, budget_rules_on(date(2027, 1, 1))) > take_home(100_000, RULES)


@given(st.integers(0, 400_000), st.integers(1, 5_000))
def test_more_pay_always_leaves_more(pay, more):
    assert 0 < take_home(pay + more, RULES) - take_home(pay, RULES) <= more


def test_two_earners_keep_more_than_one_and_living_costs_follow_from_what_is_saved():
    assert household(incomes="100k, 100k").take_home == pytest.approx(2 * 74_206, abs=1)
    assert household(income="200k").take_home < 2 * 74_206
    saver = household(income="100k", rent=2_000, monthly_debts=300, monthly_saving=1_000)
    assert saver.living_costs == pytest.approx(74_206 / 12 - 3_300, abs=0.1)
    assert household(income="100k", monthly_saving=1_000).living_costs is None


@pytest.mark.parametrize(
    ("profile", "key"),
    [
        ({"income": "170k", "incomes": "100k, 60k"}, "incomes"),
        ({"leave_months": 12}, "leave_months"),
        ({"cash": "90k", "rrsp": "50k", "rrsps": "30k, 30k"}, "rrsps"),
    ],
)
def test_impossible_figures_are_refused_by_name(profile, key):
    with pytest.raises(FieldError) as refused:
        parse_profile(profile)
    assert list(refused.value.by_field) == [key]


def test_each_event_against_a_ledger_kept_by_hand():
    pay, cash = (take_home(100_000, RULES), take_home(70_000, RULES)), 180_000 - 130_000 - 9_475 - 2_000
    usual = sum(pay) / 12 - 4_000 - (2_735.30 + 379.17 + 100 + 600) - 650_000 * 0.005 / 12 - 40
    assert checked("as_is").margin == pytest.approx(usual, abs=0.02)
    benefit = (37_908 - 0.14 * (37_908 - 16_452) - 0.0505 * (37_908 - 12_989) - 414.48) / 12
    lost = checked("job_loss")
    assert lost.margin == pytest.approx(usual - pay[0] / 12 + benefit, abs=0.02)
    assert lost.cash_left == pytest.approx(cash + 6 * lost.margin - benefit * 12 / 13, abs=0.2)
    assert checked("renewal").margin == pytest.approx(usual - (3_223.95 - 2_735.30), abs=1)
    assert checked("repair", living_costs=7_000).cash_left == pytest.approx(cash + 12 * (usual - 3_000) - 15_000, abs=1)


def test_a_leave_fails_on_its_cash_or_on_the_childcare_after_it():
    assert checked("leave").result == "does not apply"
    assert checked("leave", leave_months=12, childcare=1_000).passed
    dear = checked("leave", leave_months=12, childcare=3_000)
    assert dear.cash_left > 0 > dear.margin_after and dear.passed is False
    long = checked("leave", leave_months=18, cash="160k")
    assert long.months_covered < 18 and long.passed is False
    assert checked("leave", leave_months=12, leave_earner="lower").margin > dear.margin


@pytest.mark.parametrize("key", ["incomes", "cash", "living_costs"])
def test_what_is_not_known_is_never_passed(key):
    home = household(**COUPLE | {key: None})
    assert checked("job_loss", **{key: None}).result == "not checked" and comfortable(home) is None
    assert answer_for(home).tone == "unknown" and words.missing(home) == [key.replace("incomes", "income")]


households = st.fixed_dictionaries(
    {
        "cash": st.integers(20_000, 500_000),
        "living_costs": st.integers(1_500, 6_000),
        "in_toronto": st.booleans(),
        "incomes": st.lists(st.integers(40_000, 180_000), min_size=1, max_size=2),
    },
    optional={
        "leave_months": st.integers(1, 18),
        "childcare": st.integers(200, 2_000),
        "monthly_debts": st.integers(100, 1_000),
        "cash_reserve": st.integers(1_000, 20_000),
        "amortization_years": st.just(30),
    },
)


def passes(home, priced):
    return priced.financing.passed and not failing(home, home.owning(priced))


@settings(max_examples=25)
@given(households)
def test_the_comfortable_price_passes_and_a_step_above_fails_with_any_down_payment(profile):
    comfort = comfortable(home := household(**profile))
    assert comfort.price <= comfort.lender_limit
    if comfort.price:
        assert passes(home, home.pricer.at(comfort.price, comfort.down_payment))
        there = home.varied(price=comfort.price)
        assert passes(there, as_advised(there))
    above = comfort.price + PRICE_STEP
    assert (comfort.set_by == "lender") == (comfort.price == comfort.lender_limit)
    assert not any(passes(home, home.pricer.at(above, above * share / 100)) for share in range(5, 101))


@settings(max_examples=20)
@given(households, st.integers(1, 30_000), st.integers(0, 1))
def test_more_cash_or_income_never_lowers_the_comfortable_price(profile, more, earner):
    incomes = list(profile["incomes"])
    incomes[earner % len(incomes)] += more
    base, richer, better_paid = (
        comfortable(household(**profile | change)).price
        for change in ({}, {"cash": profile["cash"] + more}, {"incomes": incomes})
    )
    assert richer >= base <= better_paid


def answer_for(home):
    return words.answer(home, purchase_at(home.profile, GOING, DAY, POLICY))


@pytest.mark.parametrize(
    ("profile", "short", "holds"),
    [
        ({}, "Yes", True),
        ({"living_costs": 7_000}, "No", False),
        ({"living_costs": 6_200}, "Not comfortably", False),
        ({"cash": "145k"}, "With $", False),
        ({"cash": "40k"}, "Not yet", False),
        ({"cash": "100k", "down_payment": "20%"}, "Not as planned", False),
    ],
)
def test_one_answer_counts_the_lender_and_the_households_own_life(profile, short, holds):
    found = answer_for(household(**COUPLE | profile))
    assert (found.short[: len(short)], found.holds) == (short, holds)


def test_a_stretch_names_the_event_that_takes_the_most_cash():
    home = household(**COUPLE | {"cash": "60k", "living_costs": 5_000, "leave_months": 12})
    job_loss, leave = (test.cash_left for test in failing(home, home.owning(home.pricer.as_planned()))[:2])
    assert leave < job_loss < 0 and f"your leave would take {dollars_up(-leave)} more" in answer_for(home).detail


def test_nothing_reads_as_a_cure_while_every_month_falls_short():
    short = {"living_costs": 7_500, "cash": "200k"}
    repair, home = checked("repair", **short), household(**COUPLE | short)
    assert repair.passed and words.outcome(repair).endswith("and falling.")
    [longer] = [move for move in actions(home, "WAIT") if move.name == "thirty_years"]
    assert f"still be {dollars(-checked('as_is', **short, amortization_years=30).margin)} short" in longer.text


def moves(call="WAIT", **profile):
    found = actions(household(**COUPLE | profile), call)
    assert [move.worth for move in found] == sorted((move.worth for move in found), reverse=True)
    return {move.name: move.worth for move in found}


def test_only_the_actions_that_apply_are_listed_each_at_its_worth():
    assert moves(first_time_buyer=False) == {}
    assert moves(incomes="70k", price="250k")["fhsa"] == pytest.approx(8_000 * (0.205 + 0.0915), abs=1)
    assert set(moves("PREPARE", first_time_buyer=False)) == set(moves(first_time_buyer=False, move_by="2026-07-31"))
    assert moves("PREPARE")["rate_hold"] == pytest.approx(520_000 * 0.0025 * 5, rel=0.08)
    assert moves(cash="130k", down_payment="15%")["twenty_down"] == pytest.approx(552_500 * 0.028 * 1.08)
    assert "twenty_down" not in moves(cash="50k", monthly_saving=200)
    assert {"clear_debt", "thirty_years"} <= set(moves(monthly_debts=2_200))
    assert moves(new_home=True, price="800k", cash="300k")["new_home_relief"] == 80_000
    assert "new_home_relief" not in moves(new_home=True, price="800k", first_time_buyer=True)  # theirs lasts to 2030


def test_the_plan_and_the_cost_agree_on_what_20_percent_down_takes_and_saves():
    means = {"income": "160k", "cash": "140k", "monthly_saving": 2_500, "rent": 2_600}
    home = household(price="650k", place="Toronto", first_time_buyer=True, **means)
    assert as_advised(home).deal.down < home.pricer.as_planned().deal.down
    cost = purchase_at(home.profile, GOING, DAY, POLICY)
    [move] = [move for move in actions(home, "WAIT") if move.name == "twenty_down"]
    for figure in (dollars_up(cost.readiness.uninsured.lacking), dollars(cost.readiness.uninsured.premium)):
        assert figure in move.text and figure in near_twenty(cost)
