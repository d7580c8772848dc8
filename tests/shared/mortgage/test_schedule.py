from datetime import date
from decimal import Decimal as D
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_shared.base.money import CENT
from hdis_shared.mortgage.financing import monthly_payment
from hdis_shared.mortgage.penalty import fixed_penalty, months_of_interest, posted_comparison, rate_differential
from hdis_shared.mortgage.rules import rules_on
from hdis_shared.mortgage.schedule import PER_YEAR, Loan, trigger_rate

RULES = rules_on(date(2026, 12, 1))
principals = st.integers(1_000_00, 5_000_000_00).map(lambda cents: D(cents) / 100)
rates = st.integers(0, 1_500).map(lambda hundredths: hundredths / 100)


@pytest.mark.parametrize(
    ("loan", "payment"),
    [
        (Loan(D(500_000), 5, 25), "2908.02"),
        (Loan(D(500_000), 5, 25, compounding="monthly"), "2922.95"),
        (Loan(D(200_000), 7.5, 15), "1841.03"),
        (Loan(D(200_000), 7.5, 15, "accelerated-biweekly"), "920.51"),
        (Loan(D(200_000), 7.5, 15, "biweekly"), "848.30"),
    ],
)
def test_published_payments(loan, payment):
    assert loan.payment == D(payment)


def test_the_published_trigger_rate():
    assert trigger_rate(D(2_500), 12, D(500_000)) == 6


def test_the_published_penalties():
    assert months_of_interest(D(250_000), 3.59, RULES) == D("2243.75")
    assert rate_differential(D(250_000), 3.59, 3.15, 24) == 2_200
    assert fixed_penalty(D(250_000), 3.59, 3.15, 24, RULES) == D("2243.75")
    assert posted_comparison(4.99, 6.79, 6.00) == 4.20


def test_a_differential_is_charged_only_in_a_terms_first_five_years():
    def penalty(left, gone):
        return fixed_penalty(D(400_000), 5, 3, left, RULES, months_in=gone)

    assert (penalty(60, 59), penalty(60, 60), penalty(0, 36)) == (40_000, 5_000, 0)


@given(
    st.builds(
        Loan,
        principals,
        rates,
        st.integers(1, 30),
        st.sampled_from(list(PER_YEAR)),
        st.sampled_from(["half-yearly", "monthly"]),
    )
)
def test_payments_sum_to_principal_plus_interest_to_the_cent(loan):
    rows = list(loan.instalments())
    assert sum(row.paid for row in rows) == loan.principal + sum(row.interest for row in rows)
    assert all(amount == amount.quantize(CENT) and amount >= 0 for row in rows for amount in row)
    assert rows[-1].balance == 0 and len(rows) <= loan.years * loan.per_year
    assert {row.paid for row in rows[:-1]} <= {loan.payment}
    assert all(after.balance <= before.balance for before, after in pairwise(rows))


@given(principals, rates, st.integers(1, 30))
def test_the_schedule_and_the_cost_agree_on_the_monthly_payment(principal, rate, years):
    assert abs(Loan(principal, rate, years).payment - monthly_payment(principal, rate, years)) <= CENT * (rate == 0)


@given(st.integers(100_000, 2_000_000), st.integers(1, 12), st.integers(5, 30))
def test_accelerated_payments_end_sooner_and_cost_less(principal, rate, years):
    plain, fast = (list(Loan(D(principal), rate, years, how).instalments()) for how in ("weekly", "accelerated-weekly"))
    assert len(fast) < len(plain)
    assert sum(row.interest for row in fast) < sum(row.interest for row in plain)
