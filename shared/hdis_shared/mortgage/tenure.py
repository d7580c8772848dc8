"""Buying against its alternative: renting, or for an owner, staying.

The household that does not buy invests the cash it keeps, and whoever pays less in a month invests the difference at
the same return. At the end of the stay every home is sold. Only the sale price is unknown, so the gap in wealth is a
straight line in it, and the price at which the two tie is exact.
"""

from dataclasses import dataclass
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from hdis_shared.base.money import given
from hdis_shared.buyers.profile import Profile
from hdis_shared.model.purchase import Purchase
from hdis_shared.mortgage.payments import amortize
from hdis_shared.mortgage.selling import keep_paying
from hdis_shared.policy.schema import RentVsBuyPolicy


@dataclass(frozen=True)
class Assumptions:
    rent_growth_pct: float
    cost_growth_pct: float
    investment_return_pct: float
    upkeep_pct: float
    selling_cost_pct: float
    term_years: int
    staying_upkeep_pct: float | None = None  # of an owner's present home; None for a renter

    def in_words(self) -> dict[str, str]:
        rent = {"rent_growth_pct": f"rent changes by {self.rent_growth_pct:g}% a year"}
        return (rent if self.staying_upkeep_pct is None else {}) | {
            "cost_growth_pct": f"an owner's bills change by {self.cost_growth_pct:g}% a year",
            "investment_return_pct": f"savings earn {self.investment_return_pct:g}% a year after tax",
            "upkeep_pct": f"upkeep costs {self.upkeep_pct:g}% of the price a year",
            "selling_cost_pct": f"selling costs {self.selling_cost_pct:g}% of the sale price",
            "term_years": f"a {self.term_years}-year term, renewed at the same rate",
        }


class Books(NamedTuple):
    """Both households at the end of the stay, but for home prices. A price is a multiple of today's."""

    sale: float  # what today's price would fetch after selling costs; for an owner, less what their present home would
    outlay: float  # the balance owed and all that was paid, with the return it would have earned; less a stayer's
    per_rent_dollar: float  # what each dollar of today's rent adds up to, with its return; 0 for an owner
    months: int

    def gap(self, price: float, rent: float) -> float:
        """The buyer's wealth less the other's."""
        return self.sale * price - self.outlay + rent * self.per_rent_dollar

    def gap_at_growth(self, yearly_change: float, rent: float) -> float:
        return self.gap((1 + yearly_change) ** (self.months / 12), rent)

    def break_even_price(self, rent: float) -> float:
        return max(0.0, -self.gap(0, rent) / self.sale)

    def break_even_yearly_change(self, rent: float) -> float:
        return round(float(self.break_even_price(rent) ** (12 / self.months)) - 1, 6)


def assume(profile: Profile, method: RentVsBuyPolicy) -> Assumptions:
    present = given(profile.upkeep_pct, method.upkeep_pct[profile.current_segment or profile.segment])
    return Assumptions(
        rent_growth_pct=given(profile.rent_growth_pct, method.rent_growth_pct),
        cost_growth_pct=given(profile.cost_growth_pct, method.cost_growth_pct),
        investment_return_pct=given(profile.investment_return_pct, method.investment_return_pct),
        upkeep_pct=given(profile.upkeep_pct, method.upkeep_pct[profile.segment]),
        selling_cost_pct=given(profile.selling_cost_pct, method.selling_cost_pct),
        term_years=given(profile.term_years, method.term_years),
        staying_upkeep_pct=present if profile.owns else None,
    )


def stay_months(purchase: Purchase) -> int:
    return max(1, round(12 * purchase.horizon_years))


def keep_books(purchase: Purchase, assumed: Assumptions, renewal_points: float = 0, months: int | None = None) -> Books:
    """After `months`, or the buyer's stay. Every renewal is at today's rate plus `renewal_points`."""
    months, years, term = months or stay_months(purchase), purchase.amortization_years, 12 * assumed.term_years
    month, renewal_rate = np.arange(months), purchase.mortgage_rate + renewal_points
    terms = chain([(term, purchase.mortgage_rate)], repeat((term, renewal_rate)))
    paid, balance = amortize(purchase.loan, years, months, terms)
    bills = purchase.monthly_cost - purchase.payment + purchase.price * assumed.upkeep_pct / 1200
    home, upfront = purchase.price, purchase.cash_to_close
    if sale := purchase.sale:
        kept, owed = keep_paying(sale.mortgage, sale.rate, sale.months_left, renewal_rate, years, months)
        paid, balance, home, upfront = paid - kept, balance - owed, home - sale.value, upfront - sale.proceeds
        bills -= sale.bills + sale.value * given(assumed.staying_upkeep_pct, assumed.upkeep_pct) / 1200
    # Rent and bills step up on each anniversary, and all are paid at the month's end.
    owner = paid + bills * (1 + assumed.cost_growth_pct / 100) ** (month // 12)
    renter = (1 + assumed.rent_growth_pct / 100) ** (month // 12)
    growth = (1 + assumed.investment_return_pct / 100) ** (1 / 12)
    grown = growth ** (months - 1 - month)
    return Books(
        sale=home * (1 - assumed.selling_cost_pct / 100),
        outlay=balance + upfront * growth**months + float((owner * grown).sum()),
        per_rent_dollar=0.0 if sale else float((renter * grown).sum()),
        months=months,
    )
