from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hdis.features.plan.action import forced_sale
from hdis.features.plan.fields import Extras
from hdis.features.plan.renewal import renewal_of
from hdis.features.plan.waiting import Waiting, months_to_twenty_down, wait_of
from hdis.features.plan.words import does_waiting_pay
from hdis_shared.budget.household import Household
from hdis_shared.buyers.parsing import parse_profile
from hdis_shared.mortgage.pricing import Going
from hdis_shared.mortgage.readiness import uninsured
from hdis_shared.mortgage.schedule import Loan
from hdis_shared.policy.loading import default_policy

DAY, POLICY, GOING = date(2026, 4, 20), default_policy(), Going(600_000, 4.0, 2_600)
STILL = dict.fromkeys(("investment_return_pct", "cost_growth_pct", "rent_growth_pct", "mortgage_rate"), 0)
OWNER = {"current_home_value": 800_000, "current_mortgage": 300_000, "current_rate": 3, "current_months_left": 20}


def buying(day=DAY, **profile):
    household = Household(parse_profile(profile), GOING, day, POLICY)
    return household, household.pricer.as_planned()


profiles = st.fixed_dictionaries(
    {"price": st.integers(300_000, 700_000) | st.integers(950_000, 1_600_000), "in_toronto": st.booleans()},
    optional={
        "cash": st.integers(20_000, 400_000),
        "down_payment": st.sampled_from(["10%", "19.9%", "20%", "35%"]),
        "monthly_saving": st.integers(0, 5_000),
        "horizon_years": st.integers(1, 30),
        "new_home": st.booleans(),
    },
)


@settings(max_examples=40)
@given(profiles, st.sampled_from([{}, OWNER]), st.integers(1, 24))
def test_no_wait_gains_nothing_and_at_the_tying_change_the_gain_is_nil(profile, owner, months):
    household, today = buying(**profile, **owner)
    assert Waiting(household, today, 0).gain() == pytest.approx(0, abs=0.01)
    waiting = Waiting(household, today, months)
    tie = waiting.tie()
    assert tie is not None or owner
    assert tie is None or waiting.gain(tie) == pytest.approx(0, abs=1)


def test_waiting_matches_a_ledger_kept_by_hand():
    # With no interest or return, a year's rent stands against a year's bills and upkeep.
    waiting = Waiting(*buying(rent=2_000, **STILL), 12)
    assert waiting.gain() == pytest.approx(12 * (350 + 100 + 600 + 250 - 2_000), abs=0.01)
    assert waiting.gain(-0.1) - waiting.gain() == pytest.approx(60_000 * 1.02, abs=0.01)


def test_saving_past_20_percent_spares_the_waiter_the_premium():
    spends, saves = (Waiting(*buying(cash=120_000, monthly_saving=each, **STILL), 12) for each in (0, 1_000))
    assert saves.down == 120_000
    assert saves.gain() - spends.gain() == pytest.approx(1.08 * float(saves.today.closing.insurance_premium))


@pytest.mark.parametrize(
    "means", [{"cash": 100_000}, {"cash": 200_000, "down_payment": "15%"}, {"down_payment": "10%"}]
)
def test_the_month_named_for_20_percent_down_is_the_first_in_which_the_waiter_has_it(means):
    household, today = buying(monthly_saving=2_800, **means)
    months = months_to_twenty_down(uninsured(household.pricer, today), household)
    assert Waiting(household, today, months - 1).down < Waiting(household, today, months).down == 120_000


def test_waiting_past_a_new_homes_last_day_loses_its_relief():
    before, after = (Waiting(*buying(date(2026, 12, 15), new_home=True, **STILL), months).gain() for months in (3, 4))
    assert before - after == pytest.approx(78_000 - 24_000 + 2_600 - 1_300, abs=1)


def test_an_owner_moving_down_gains_from_a_rise():
    up, down = (wait_of(*buying(price=price, **OWNER), 12, None) for price in (1_200_000, 500_000))
    assert (up.gains_from, down.gains_from, up.ahead_share) == ("a fall", "a rise", None)


def test_the_share_ahead_and_the_two_cases_are_those_of_trying_every_precedent():
    household, today = buying()
    prices = np.linspace(0.85, 1.15, 101)
    wait, waiting = wait_of(household, today, 12, lambda _: prices), Waiting(household, today, 12)
    gains = np.array([waiting.gain(float(price) - 1) for price in prices])
    assert wait.ahead_share == pytest.approx((gains > 0).mean(), abs=1e-4)
    assert [wait.p10, wait.p90] == pytest.approx(np.quantile(gains, (0.1, 0.9)), abs=0.1)
    assert wait.rate_point == pytest.approx(-480_000 * 0.01 * 4, rel=0.1)


@pytest.mark.parametrize(("prices", "warned"), [((1.2, 1.2, 0.9), True), ((1.2, 0.9, 0.9), False)])
def test_a_wait_that_mostly_lost_in_past_markets_says_so_at_once(prices, warned):
    wait = wait_of(*buying(cash=200_000, rent=2_000), 12, lambda _: np.array(prices))
    assert wait.flat_gain > 0 and ("they did in most past markets" in does_waiting_pay(wait)) is warned


def test_a_forced_sale_needs_precedents_and_counts_the_penalty():
    thin, deep = buying(cash=50_000), buying(cash=200_000)
    assert [forced_sale(*each, -0.2).passed for each in (thin, deep)] == [False, True]
    assert forced_sale(*deep, None).result == "not checked"
    owed = float(list(Loan(deep[1].closing.loan, 4, 25).instalments())[35].balance)
    left = 480_000 * 0.9435 - 2_300 - owed * 1.01 + 200_000 - 130_475
    assert forced_sale(*deep, -0.2).cash_left == pytest.approx(left, abs=1)


def test_a_forced_sale_counts_the_months_that_fell_short_but_no_saving():
    easy, easier, short = (
        forced_sale(*buying(cash=200_000, income=150_000, living_costs=costs), -0.2) for costs in (3_000, 2_000, 6_000)
    )
    assert short.margin < 0 < easy.margin and easy.cash_left == easier.cash_left
    assert short.cash_left == pytest.approx(easy.cash_left + 36 * short.margin, abs=0.01)


def test_the_renewal_follows_the_loans_own_schedule():
    household, priced = buying(price=625_000, mortgage_rate=5)
    found, loan = renewal_of(household, priced, Extras()), list(Loan(priced.closing.loan, 5, 25).instalments())
    assert found.balance == pytest.approx(float(loan[59].balance), abs=1)
    assert [(each.points, each.rate) for each in found.payments] == [(-1, 4), (0, 5), (1, 6), (2, 7), (3, 8)]
    assert found.payments[1].payment == found.payment == 2_908.02
    assert sum(year.interest for year in found.schedule) == pytest.approx(float(sum(x.interest for x in loan)), abs=5)
    assert sum(year.principal for year in found.schedule) == pytest.approx(500_000)
    # Until the loan ends, a lump sum earns the loan's own rate.
    assert found.lump_sum.interest_saved == pytest.approx(10_000 * (1.025 ** (2 * 23.5) - 1), rel=0.01)
    assert renewal_of(*buying(down_payment="100%"), Extras()).payments == ()
