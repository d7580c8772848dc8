from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_shared.buyers.profile import Profile
from hdis_shared.mortgage.plan import purchase_at
from hdis_shared.mortgage.pricing import Going
from tests.support.sample_buyers import BOTTOM, POLICY, assess, market


def plan(as_of=BOTTOM, **profile):
    return purchase_at(Profile(**profile), Going(640_000, 4.4, 2_500), as_of, POLICY)


def unmet(purchase):
    return [condition.name for condition in purchase.financing.conditions if not condition.met]


def test_an_empty_profile_takes_the_market_and_the_defaults_and_says_so():
    signals, purchase = market().signals["condo"].months[-1], assess().purchase
    assert purchase.price == pytest.approx(signals.momentum.price, abs=0.005)
    assert (purchase.mortgage_rate, purchase.rent) == (signals.rates.going_rate, signals.affordability.rent)
    assert purchase.loan == pytest.approx(0.8 * purchase.price, abs=0.01)
    assert purchase.monthly_cost == pytest.approx(purchase.payment + purchase.price * 0.007 / 12 + 700, abs=0.01)
    assert (purchase.risk_tolerance_pct, purchase.loss_aversion, purchase.fomo_sensitivity) == (8, 2, 1.5)
    assert (purchase.financing.cash, purchase.financing.stress_test) == ("not checked", "not checked")
    assert purchase.financing.passed and purchase.contract_gds is None
    assert {"price", "down_payment", "rent", "mortgage_rate", "horizon_years"} <= set(purchase.assumed)


def test_zero_is_a_value_and_not_a_gap():
    zeros = dict.fromkeys(("rent", "heat", "condo_fee", "property_tax", "mortgage_rate", "risk_tolerance_pct"), 0)
    purchase = plan(price=375_000, **zeros)
    assert (purchase.monthly_cost, purchase.rent, purchase.risk_tolerance_pct) == (1_000, 0, 0)
    assert not set(zeros) & set(purchase.assumed)


@pytest.mark.parametrize(("segment", "fee"), [("condo", 600), ("townhouse", 300), ("freehold", 0)])
def test_the_fee_follows_the_segment_and_half_of_it_counts_in_gds(segment, fee):
    purchase = plan(segment=segment, price=600_000, income=120_000)
    assert purchase.monthly_cost == pytest.approx(purchase.payment + 450 + fee)
    assert purchase.contract_gds == pytest.approx((purchase.payment + 450 + fee / 2) / 10_000)


def test_the_area_implies_torontos_tax_unless_the_profile_says_otherwise():
    where = ({}, {"area": "toronto"}, {"area": "toronto", "in_toronto": False})
    assert [plan(price=550_000, **keys).cash_to_close for keys in where] == [119_475, 127_063.07, 119_475]


def test_short_cash_lowers_the_down_payment_before_it_fails():
    assert plan(price=600_000, cash=500_000).down_payment == 120_000
    short = plan(price=600_000, cash=80_000, cash_reserve=0)
    assert (short.cash_to_close, short.financing.cash) == (pytest.approx(80_000, abs=0.011), "passed")
    broke = plan(price=600_000, cash=20_000)
    assert (broke.down_payment, unmet(broke)) == (35_000, ["cash"])


@pytest.mark.parametrize(
    ("profile", "condition"),
    [
        (
            {"price": 500_000, "down_payment": 50_000, "amortization_years": 30, "first_time_buyer": True},
            "insured_amortization",
        ),
        ({"price": 1_200_000, "down_payment": 120_000}, "minimum_down"),
    ],
)
def test_a_loan_that_was_not_yet_allowed_fails_financing(profile, condition):
    assert unmet(plan(date(2024, 12, 15), **profile)) == []
    before = plan(date(2024, 12, 14), **profile)
    assert (unmet(before), before.financing.terms) == ([condition], "failed")


def test_a_month_before_the_rules_on_record_says_what_stood_in():
    assert "2021-06-01" in plan(date(2018, 1, 1)).assumed["rules"]
    assert "rules" not in plan().assumed


def test_a_down_payment_above_the_benchmark_buys_outright_whatever_the_income():
    purchase = plan(down_payment=5_000_000, income=15_000)
    assert (purchase.loan, purchase.payment, purchase.financing.stress_test) == (0, 0, "passed")


money = st.none() | st.floats(1, 1e9)


@given(price=money, down_payment=money, cash=money, income=money, day=st.dates(date(2000, 1, 1), date(2040, 1, 1)))
def test_any_profile_on_any_day_has_a_purchase_that_adds_up(day, **profile):
    purchase = plan(day, **profile)
    assert 0 <= purchase.down_payment <= min(purchase.price, purchase.cash_to_close)
    assert purchase.loan + purchase.down_payment >= purchase.price - 0.005
    verdicts = (purchase.financing.cash, purchase.financing.stress_test, purchase.financing.terms)
    assert purchase.financing.passed == ("failed" not in verdicts)
