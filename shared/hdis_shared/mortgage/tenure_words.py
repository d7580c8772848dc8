"""Buying against renting, or for an owner moving against staying, in words."""

from hdis_shared.base.formats import counted, dollars
from hdis_shared.model.purchase import Purchase


def sides(purchase: Purchase) -> tuple[str, str]:
    return ("moving", "staying") if purchase.sale else ("buying", "renting")


def title(purchase: Purchase) -> str:
    return "Move or stay" if purchase.sale else "Rent or buy"


def tie(purchase: Purchase) -> str:
    """The sentence to lead with: the yearly price change at which the two come out even."""
    acting, waiting = sides(purchase)
    change, stay = purchase.break_even_yearly_change, counted(purchase.horizon_years, "year")
    if purchase.rent is None:
        return "Add your rent to compare buying with renting."
    if change is None:
        return "Your next home costs no more than your present one, so a fall in prices would not hurt the move."
    if change <= -0.5:
        return f"Over {stay}, {acting} beats {waiting} whatever prices do."
    if change <= -0.0005:
        return f"Over {stay}, {acting} beats {waiting} unless prices fall by more than {-change:.1%} a year."
    if change < 0.0005:
        return f"Over {stay}, {acting} beats {waiting} if prices rise at all."
    return f"Over {stay}, {acting} beats {waiting} only if prices rise by more than {change:.1%} a year."


def if_prices_go_nowhere(purchase: Purchase) -> str | None:
    if purchase.flat_gap is None:
        return None
    acting, waiting = sides(purchase)
    if not (gap := round(purchase.flat_gap, -2)):
        return "If prices go nowhere, the two come out about even."
    return f"If prices go nowhere, {acting if gap > 0 else waiting} leaves you about {dollars(abs(gap))} ahead."


def if_prices(yearly_change: float) -> str:
    if not yearly_change:
        return "Prices go nowhere"
    size = f"{abs(yearly_change):.1%}".replace(".0%", "%")
    return f"Prices {'rise' if yearly_change > 0 else 'fall'} {size} a year"


def each_month(purchase: Purchase) -> str | None:
    """The two monthly costs, like for like: principal is saving, so it is in neither."""
    if purchase.rent is None:
        return None
    spent = dollars(round(purchase.monthly_cost) - round(purchase.principal))
    other = "for the interest and bills of staying" if purchase.sale else "in rent"
    return (
        f"Of the {dollars(purchase.monthly_cost)} a month, {dollars(purchase.principal)} repays the loan and stays "
        f"yours. The other {spent} compares with {dollars(purchase.rent)} {other}."
    )
