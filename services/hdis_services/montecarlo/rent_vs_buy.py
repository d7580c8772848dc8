"""Buying against renting, or moving against staying, on the simulated paths."""

import numpy as np

from hdis_services.montecarlo.outcomes import quantile
from hdis_services.montecarlo.tiles import Floats
from hdis_shared.buyers.profile import RiskModel
from hdis_shared.model.purchase import Purchase
from hdis_shared.model.simulation import RentVsBuy, WealthGap
from hdis_shared.mortgage.tenure import Assumptions, Books, assume, keep_books, stay_months

__all__ = ["assume", "rent_vs_buy", "stay_months"]


def _gap(books: Books, rent: float, ordered: Floats) -> WealthGap:
    p10, p25, median = (round(books.gap(quantile(ordered, share), rent)) for share in (0.10, 0.25, 0.50))
    wins = np.count_nonzero(ordered > books.break_even_price(rent)) / len(ordered)
    return WealthGap(p10=p10, p25=p25, median=median, chance_buying_wins=round(wins, 4))


def rent_vs_buy(
    purchase: Purchase, rent: float, model: RiskModel, ordered: Floats, assumed: Assumptions, stress_points: float
) -> RentVsBuy | None:
    """`ordered` holds each path's price at the end of the stay, lowest first, with today's as 1.

    None for an owner whose next home is no dearer, since no fall in prices can hurt that move.
    """
    if not purchase.exposure:
        return None
    plain, stressed = keep_books(purchase, assumed), keep_books(purchase, assumed, stress_points)
    owing_months = min(stay_months(purchase), 12 * purchase.amortization_years) if purchase.loan else 1
    tying_rent = 0.0 if purchase.sale else -plain.gap(quantile(ordered, 0.5), 0) / plain.per_rent_dollar
    return RentVsBuy(
        years=purchase.horizon_years,
        rent=rent,
        risk_model=model,
        gap=_gap(plain, rent, ordered),
        break_even_yearly_change=plain.break_even_yearly_change(rent),
        break_even_rent=round(max(0.0, tying_rent), 2),
        renewals=(owing_months - 1) // (12 * assumed.term_years),
        renewal_stress_points=stress_points,
        stressed_gap=_gap(stressed, rent, ordered),
        stressed_break_even_yearly_change=stressed.break_even_yearly_change(rent),
        assumptions=assumed.in_words(),
    )
