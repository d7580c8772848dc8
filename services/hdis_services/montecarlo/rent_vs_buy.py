"""Would renting leave this buyer better off?

The renter invests the cash to close from month 0, and whoever pays less in a month invests the difference at the same
return. The owner sells at the end of the stay. Only the sale price differs between paths, so the gap in wealth is a
straight line in it, and the break-evens are exact.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hdis_services.montecarlo.outcomes import quantile
from hdis_services.montecarlo.tiles import Floats
from hdis_shared.buyers.profile import Profile
from hdis_shared.model.purchase import Purchase
from hdis_shared.model.simulation import RentVsBuy, WealthGap
from hdis_shared.mortgage import payments
from hdis_shared.mortgage.purchase import given
from hdis_shared.policy.schema import RentVsBuyRules


@dataclass(frozen=True)
class Assumptions:
    rent_growth_pct: float
    cost_growth_pct: float
    investment_return_pct: float
    upkeep_pct: float
    selling_cost_pct: float
    term_years: int

    def in_words(self) -> dict[str, str]:
        return {
            "rent_growth_pct": f"rent changes by {self.rent_growth_pct:g}% a year",
            "cost_growth_pct": f"an owner's bills change by {self.cost_growth_pct:g}% a year",
            "investment_return_pct": f"savings earn {self.investment_return_pct:g}% a year after tax",
            "upkeep_pct": f"upkeep costs {self.upkeep_pct:g}% of the price a year",
            "selling_cost_pct": f"selling costs {self.selling_cost_pct:g}% of the sale price",
            "term_years": f"a {self.term_years}-year term, renewed at the same rate",
        }


class Books(NamedTuple):
    """Both households at the end of the stay, but for the price of the home."""

    sale: float  # what today's price would fetch, after selling costs
    outlay: float  # the balance owed, and all the owner paid with the return it would have earned
    per_rent_dollar: float  # what each dollar of today's rent adds up to, with its return

    def gap(self, price: float, rent: float) -> float:
        return self.sale * price - self.outlay + rent * self.per_rent_dollar

    def break_even_price(self, rent: float) -> float:
        return max(0.0, -self.gap(0, rent) / self.sale)


def assume(profile: Profile, rules: RentVsBuyRules) -> Assumptions:
    return Assumptions(
        rent_growth_pct=given(profile.rent_growth_pct, rules.rent_growth_pct),
        cost_growth_pct=given(profile.cost_growth_pct, rules.cost_growth_pct),
        investment_return_pct=given(profile.investment_return_pct, rules.investment_return_pct),
        upkeep_pct=given(profile.upkeep_pct, rules.upkeep_pct[profile.segment]),
        selling_cost_pct=given(profile.selling_cost_pct, rules.selling_cost_pct),
        term_years=given(profile.term_years, rules.term_years),
    )


def stay_months(purchase: Purchase) -> int:
    return max(1, round(12 * purchase.horizon_years))


def _mortgage(purchase: Purchase, term_years: int, renewal_rate: float) -> tuple[payments.Floats, float]:
    """Each month's payment, and the balance at the end of the stay."""
    months = stay_months(purchase)
    paid, balance, rate = np.zeros(months), purchase.loan, purchase.mortgage_rate
    for year in range(0, purchase.amortization_years, term_years):
        years_left = purchase.amortization_years - year
        term = paid[12 * year : 12 * (year + min(term_years, years_left))]
        if len(term):
            term[:] = balance * payments.payment_factor(rate, years_left)
            balance *= float(payments.balance_factors(rate, years_left, len(term))[-1])
        rate = renewal_rate
    return paid, balance


def _books(purchase: Purchase, assumed: Assumptions, renewal_rate: float) -> Books:
    months = stay_months(purchase)
    month = np.arange(months)
    paid, balance = _mortgage(purchase, assumed.term_years, renewal_rate)
    bills = purchase.monthly_cost - purchase.payment + purchase.price * assumed.upkeep_pct / 1200
    # Rent and bills step up on each anniversary, and all are paid at the month's end.
    owner = paid + bills * (1 + assumed.cost_growth_pct / 100) ** (month // 12)
    renter = (1 + assumed.rent_growth_pct / 100) ** (month // 12)
    growth = (1 + assumed.investment_return_pct / 100) ** (1 / 12)
    grown = growth ** (months - 1 - month)
    return Books(
        sale=purchase.price * (1 - assumed.selling_cost_pct / 100),
        outlay=balance + purchase.cash_to_close * growth**months + float((owner * grown).sum()),
        per_rent_dollar=float((renter * grown).sum()),
    )


def _gap(books: Books, rent: float, ordered: Floats) -> WealthGap:
    p10, p25, median = (round(books.gap(quantile(ordered, share), rent)) for share in (0.10, 0.25, 0.50))
    wins = np.count_nonzero(ordered > books.break_even_price(rent)) / len(ordered)
    return WealthGap(p10=p10, p25=p25, median=median, chance_buying_wins=round(wins, 4))


def rent_vs_buy(
    purchase: Purchase, rent: float, ordered: Floats, assumed: Assumptions, stress_points: float
) -> RentVsBuy:
    """`ordered` holds each path's price at the end of the stay, lowest first, with today's as 1."""
    months = stay_months(purchase)
    plain = _books(purchase, assumed, purchase.mortgage_rate)
    stressed = _books(purchase, assumed, purchase.mortgage_rate + stress_points)
    owing_months = min(months, 12 * purchase.amortization_years) if purchase.loan else 1
    return RentVsBuy(
        years=purchase.horizon_years,
        rent=rent,
        risk_model=purchase.risk_model,
        gap=_gap(plain, rent, ordered),
        break_even_yearly_change=round(plain.break_even_price(rent) ** (12 / months) - 1, 6),
        break_even_rent=round(max(0.0, -plain.gap(quantile(ordered, 0.5), 0) / plain.per_rent_dollar), 2),
        renewals=(owing_months - 1) // (12 * assumed.term_years),
        renewal_stress_points=stress_points,
        stressed_gap=_gap(stressed, rent, ordered),
        stressed_break_even_yearly_change=round(stressed.break_even_price(rent) ** (12 / months) - 1, 6),
        assumptions=assumed.in_words(),
    )
