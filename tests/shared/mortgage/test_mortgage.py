from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal as D

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_shared.base.errors import UserError
from hdis_shared.base.money import CENT
from hdis_shared.mortgage.costs import Deal, close, largest_down, longest_insured_years, minimum_down
from hdis_shared.mortgage.financing import Bills, Means, check_financing, monthly_payment, qualifying_rate
from hdis_shared.mortgage.payments import balance_factors, payment_factor
from hdis_shared.mortgage.rules import _versions, first_day, rules_on

RULES = rules_on(date(2026, 12, 1))
whole_prices = st.integers(100_000, 1_499_999).map(D)


def closing(price, down, years=25, rules=RULES, **flags):
    return close(Deal(D(price), D(down), years, **flags), rules)


@pytest.mark.parametrize(("loan", "rate", "payment"), [(500_000, 5, "2908.02"), (250_000, 6, "1599.52")])
def test_published_payments(loan, rate, payment):
    assert monthly_payment(D(loan), rate, 25) == D(payment)


@pytest.mark.parametrize(
    ("down", "premium", "payment"),
    [(25_000, 19_000, "2873.13"), (50_000, 13_950, "2698.36"), (75_000, 11_900, "2541.03"), (100_000, 0, "2326.42")],
)
def test_published_premiums(down, premium, payment):
    costs = closing(500_000, down)
    assert (costs.insurance_premium, monthly_payment(costs.loan, 5, 25)) == (premium, D(payment))


def test_published_premium_tax_is_cash_and_the_premium_is_not():
    costs = closing(470_000, 23_500)
    assert (costs.insurance_premium, costs.premium_tax) == (17_860, D("1428.80"))
    assert costs.cash_to_close == 23_500 + D("1428.80") + 5_875


@pytest.mark.parametrize(
    ("price", "day", "least"),
    [
        (600_000, "2026-12-01", "35000"),
        (1_200_000, "2024-12-15", "95000"),
        (1_200_000, "2024-12-14", "240000"),
        (999_999, "2024-12-14", "74999.90"),
        (1_000_000, "2024-12-14", "200000"),
        (1_499_999, "2026-12-01", "124999.90"),
        (1_500_000, "2026-12-01", "300000"),
        (500_000, "2026-12-01", "25000"),
        (500_001, "2026-12-01", "25000.10"),
    ],
)
def test_minimum_down(price, day, least):
    assert minimum_down(D(price), rules_on(date.fromisoformat(day))) == D(least)


@pytest.mark.parametrize(
    ("price", "toronto", "first", "tax"),
    [
        (550_000, False, False, 7_475),
        (550_000, False, True, 3_475),
        (1_000_000, True, False, 32_950),
        (800_000, True, True, 16_475),
        (300_000, True, True, 0),
    ],
)
def test_published_transfer_taxes(price, toronto, first, tax):
    assert closing(price, price, in_toronto=toronto, rebate_share=D(first)).land_transfer_tax == tax


ONTARIO = [(55_000, 0.5, 1), (250_000, 1, 1.5), (400_000, 1.5, 2), (2_000_000, 2, 2.5)]
LUXURY = {
    "2023-12-31": [2.5, 2.5, 2.5, 2.5, 2.5, 2.5],
    "2024-01-01": [2.5, 3.5, 4.5, 5.5, 6.5, 7.5],
    "2026-03-31": [2.5, 3.5, 4.5, 5.5, 6.5, 7.5],
    "2026-04-01": [2.5, 4.4, 5.45, 6.5, 7.55, 8.6],
}


@pytest.mark.parametrize("day", LUXURY)
@given(hundreds=st.integers(1, 500))
def test_taxes_are_marginal_on_both_sides_of_every_edge(day, hundreds):
    rules, step = rules_on(date.fromisoformat(day)), 100 * hundreds
    luxury = zip((3e6, 4e6, 5e6, 10e6, 20e6), LUXURY[day], LUXURY[day][1:], strict=False)
    for name, edges in {"ontario_tax": ONTARIO, "toronto_tax": [*ONTARIO, *luxury]}.items():
        for edge, below, above in edges:
            low, at, high = (
                getattr(closing(edge + d, 0, rules=rules, in_toronto=True), name) for d in (-step, 0, step)
            )
            assert (at - low, high - at) == (D(str(below)) * hundreds, D(str(above)) * hundreds)


@given(whole_prices)
def test_exactly_a_fifth_down_needs_no_insurance_and_a_cent_less_does(price):
    assert closing(price, price / 5).insurance_premium == 0
    assert closing(price, price / 5 - CENT).insurance_premium > 0


@given(whole_prices, st.sampled_from([("0.15", "0.028", "0.031"), ("0.10", "0.031", "0.040")]))
def test_a_premium_tier_includes_its_edge(price, edge):
    share, at, past = map(D, edge)
    for down, rate in ((price * share, at), (price * share - CENT, past)):
        assert abs(closing(price, down).insurance_premium - (price - down) * rate) <= CENT / 2


@pytest.mark.parametrize(
    ("day", "years"),
    [("2024-07-31", [25, 25, 25, 25]), ("2024-08-01", [25, 25, 25, 30]), ("2024-12-15", [25, 30, 30, 30])],
)
def test_who_may_have_thirty_insured_years(day, years):
    deals = [Deal(D(1), D(0), 30, first_time=first, new_home=new) for first in (False, True) for new in (False, True)]
    assert [longest_insured_years(deal, rules_on(date.fromisoformat(day))) for deal in deals] == years


def test_a_long_insured_loan_pays_the_surcharge():
    assert closing(500_000, 25_000, 30, first_time=True).insurance_premium == 19_950


@given(whole_prices, st.integers(0, 2500), st.sampled_from([25, 30]))
def test_the_largest_down_payment_fits_the_cash_and_no_larger_one_does(price, basis_points, years):
    deal, cash = Deal(price, price / 5, years, D(2000), first_time=True), (price * basis_points / 10_000).quantize(CENT)
    down = largest_down(deal, cash, RULES)

    def fits(amount):
        return close(replace(deal, down=amount), RULES).cash_to_close <= cash

    assert fits(down) or down == minimum_down(price, RULES)
    assert not any(
        fits(more) for more in (down + CENT, price / 10, price * 3 / 20, price / 5) if down < more <= deal.down
    )


@given(st.floats(0, 20), st.integers(1, 40))
def test_payments_clear_the_loan_month_by_month(rate, years):
    owed, growth, walked = 1.0, (1 + rate / 200) ** (1 / 6), []
    for _ in range(12 * years):
        walked.append(owed := owed * growth - payment_factor(rate, years))
    assert balance_factors(rate, years, 12 * years + 1) == pytest.approx([*walked, 0], abs=1e-8)
    assert owed == pytest.approx(0, abs=1e-8)


def test_payment_factor_takes_arrays_and_keeps_gaps():
    factors = payment_factor(np.array([0, 5, np.nan]), 25)
    assert factors == pytest.approx([1 / 300, payment_factor(5, 25), np.nan], nan_ok=True)


@pytest.mark.parametrize(("contract", "qualifying"), [(2, 5.25), (3.25, 5.25), (3.26, 5.26), (6, 8)])
def test_qualifying_rate(contract, qualifying):
    assert qualifying_rate(contract, RULES) == qualifying


@pytest.mark.parametrize(
    ("heat", "debts", "unmet"), [("100.48", 500, []), ("100.49", 0, ["gds"]), ("100.48", 500.01, ["tds"])]
)
def test_the_stress_test_passes_at_its_limits_and_fails_a_cent_past(heat, debts, unmet):
    # At 6% the payment is 1,599.52. With half the fee that is 3,900 of a 10,000 month.
    deal, bills = Deal(D(500_000), D(250_000), 25), Bills(D(1_900), D(heat), D(600))
    result = check_financing(deal, close(deal, RULES), 4, bills, Means(None, 120_000, debts), RULES)
    assert [c.name for c in result.conditions if not c.met] == unmet
    assert (result.stress_test, result.cash) == ("failed" if unmet else "passed", "not checked")


def test_a_date_before_the_first_rule_is_an_error():
    assert rules_on(first_day()).stress_test.floor == 5.25
    with pytest.raises(UserError, match="2021-06-01 or a later date"):
        rules_on(first_day() - timedelta(days=1))


def test_every_rule_is_in_date_order_and_has_a_source():
    for versions in _versions().values():
        days = [version["since"] for version in versions]
        assert days == sorted(set(days))
        assert all(version["source"] for version in versions)
