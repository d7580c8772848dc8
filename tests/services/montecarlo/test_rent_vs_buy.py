from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_services.montecarlo.rent_vs_buy import rent_vs_buy
from hdis_services.montecarlo.step import simulate
from hdis_shared.buyers.profile import Profile
from hdis_shared.mortgage.tenure import Assumptions
from tests.support.sample_buyers import POLICY, assess

USUAL = Assumptions(2.5, 2.0, 4.0, 0.5, 5.65, 5)


def by_ledger(purchase, rent, price, assumed, renewal_points=0):
    """Two households' accounts, kept month by month."""
    owner, renter, balance = 0.0, purchase.cash_to_close, purchase.loan
    bills = purchase.monthly_cost - purchase.payment + purchase.price * assumed.upkeep_pct / 1200
    growth = (1 + assumed.investment_return_pct / 100) ** (1 / 12)
    for month in range(round(12 * purchase.horizon_years)):
        left = 12 * purchase.amortization_years - month
        if month and month % 12 == 0:
            rent, bills = rent * (1 + assumed.rent_growth_pct / 100), bills * (1 + assumed.cost_growth_pct / 100)
        if left <= 0:
            payment = balance = 0
        elif month % (12 * assumed.term_years) == 0:
            interest = (1 + (purchase.mortgage_rate + (renewal_points if month else 0)) / 200) ** (1 / 6) - 1
            payment = balance * interest / (1 - (1 + interest) ** -left)
        balance = balance * (1 + interest) - payment
        dearer = payment + bills - rent
        owner, renter = owner * growth + max(0, -dearer), renter * growth + max(0, dearer)
    return purchase.price * price * (1 - assumed.selling_cost_pct / 100) - balance + owner - renter


@given(
    months=st.integers(1, 420),
    down=st.integers(35_000, 600_000),
    rent=st.integers(0, 5_000),
    years=st.sampled_from([3, 22, 25]),
    assumed=st.builds(Assumptions, *[st.floats(0, 6)] * 5, st.integers(1, 7)),
)
def test_gaps_and_break_evens_match_a_monthly_ledger(months, down, rent, years, assumed):
    keys = {"price": 600_000, "down_payment": down, "amortization_years": years, "horizon_years": months / 12}
    purchase = assess(brief=True, **keys).purchase
    result = rent_vs_buy(purchase, rent, "baseline", np.linspace(0.5, 1.5, 101, dtype=np.float32), assumed, 2)
    for gap, points in ((result.gap, 0), (result.stressed_gap, 2)):
        expected = [by_ledger(purchase, rent, price, assumed, points) for price in (0.6, 0.75, 1)]
        assert [gap.p10, gap.p25, gap.median] == pytest.approx(expected, abs=1)
    for change, points in ((result.break_even_yearly_change, 0), (result.stressed_break_even_yearly_change, 2)):
        below, above = (max(0, 1 + change + step) ** (months / 12) for step in (-2e-6, 2e-6))
        assert by_ledger(purchase, rent, above, assumed, points) >= 0
        assert change == -1 or by_ledger(purchase, rent, below, assumed, points) <= 0
    assert by_ledger(purchase, result.break_even_rent + 0.01, 1, assumed) >= 0
    assert result.break_even_rent == 0 or by_ledger(purchase, result.break_even_rent - 0.01, 1, assumed) <= 0


def test_a_case_worked_by_hand():
    # No growth, return or interest: buying loses 7,475 + 2,000 to close, 27,500 to sell and 60 x 1,000 in bills.
    keys = {"price": 550_000, "mortgage_rate": 0, "property_tax": 3_600}
    purchase, still = assess(brief=True, **keys).purchase, Assumptions(0, 0, 0, 0, 5, 5)
    result = rent_vs_buy(purchase, 2_000, "baseline", np.ones(10, np.float32), still, 2)
    assert (result.gap.median, result.gap.chance_buying_wins) == (120_000 - 96_975, 1)
    assert result.break_even_rent == 96_975 / 60


@pytest.mark.parametrize(("years", "term", "renewals"), [(5, 5, 0), (5.5, 5, 1), (10, 3, 3), (40, 5, 4)])
def test_the_renewal_stress_bites_only_when_there_is_a_renewal(years, term, renewals):
    result = assess(horizon_years=years, term_years=term).montecarlo.rent_vs_buy
    assert result.renewals == renewals
    assert (result.stressed_gap.median < result.gap.median) == bool(renewals)


def test_it_runs_on_the_chosen_models_paths():
    state = assess(risk_model="stress", rent=2_500)
    expected = by_ledger(state.purchase, 2_500, 1 + state.montecarlo.stress.p10, USUAL)
    assert state.montecarlo.rent_vs_buy.gap.p10 == pytest.approx(expected, abs=50)


def test_a_frozen_lease_favours_renting_and_every_assumption_is_a_listed_key():
    state = assess(rent=2_500, rent_growth_pct=0)
    frozen, usual = state.montecarlo.rent_vs_buy, assess(rent=2_500).montecarlo.rent_vs_buy
    expected = by_ledger(
        state.purchase, 2_500, 1 + state.montecarlo.precedents.median, replace(USUAL, rent_growth_pct=0)
    )
    assert frozen.gap.median == pytest.approx(expected, abs=50)
    assert frozen.break_even_rent > usual.break_even_rent
    assert set(frozen.assumptions) == set(USUAL.in_words()) < set(Profile.model_fields)


def test_with_no_rent_known_there_is_no_comparison():
    state = assess()
    state = state.model_copy(update={"purchase": state.purchase.model_copy(update={"rent": None})})
    assert simulate(state, POLICY).montecarlo.rent_vs_buy is None
