"""What each key of a profile takes. It imports little, because the command line builds its flags from it."""

from typing import NamedTuple

from hdis_shared.data.series import AREAS, SEGMENTS


class Number(NamedTuple):
    unit: str
    means: str
    # Sizes outside these are slips of unit, such as 0.045 for 4.5% or 650 for $650,000. Zero is left to Profile.
    least: float = 0
    most: float = float("inf")


NUMBERS = {
    "price": Number("$", "the price in dollars, like 650000", 10_000),
    "down_payment": Number("$", "the down payment in dollars, like 130000", 1_000),
    "cash": Number("$", "all the cash for this purchase in dollars, like 150000", 1_000),
    "income": Number("$", "a year's household income before tax in dollars, like 140000", 15_000),
    "monthly_debts": Number("$", "a month's payments on other debts in dollars, like 400", 5, 20_000),
    "rent": Number("$", "a month's rent in dollars, like 2600", 50, 20_000),
    "condo_fee": Number("$", "a month's condo fee in dollars, like 600", 10, 6_000),
    "property_tax": Number("$", "a year's property tax in dollars, like 4200", 500),
    "heat": Number("$", "a month's heating in dollars, like 100", 5, 1_000),
    "closing_costs": Number("$", "legal and other closing costs in dollars, like 2000", 50),
    "mortgage_rate": Number("%", "the rate in percent, like 4.5", 0.5),
    "amortization_years": Number("", "whole years to repay the loan, like 25"),
    "horizon_years": Number("", "the years you expect to stay, like 7"),
    "risk_tolerance_pct": Number("%", "the fall you could bear in percent, like 8", 1),
    "loss_aversion": Number("", "how much a loss weighs on you, from 1 to 3"),
    "fomo_sensitivity": Number("", "how much missing out weighs on you, from 1 to 3"),
    "rent_growth_pct": Number("%", "a year's rise in rent in percent, like 2.5", 0.2),
    "cost_growth_pct": Number("%", "a year's rise in an owner's bills in percent, like 2", 0.2),
    "investment_return_pct": Number("%", "a year's return in percent, like 4", 0.2),
    "upkeep_pct": Number("%", "a year's upkeep in percent of the price, like 0.5", 0.05),
    "selling_cost_pct": Number("%", "the cost of selling in percent of the price, like 5.65", 0.2),
    "term_years": Number("", "whole years between renewals, like 5"),
}
CHOICES: dict[str, tuple[str, ...]] = {"segment": SEGMENTS, "area": AREAS, "risk_model": ("baseline", "stress")}
YES_OR_NO = {
    "first_time_buyer": "you have never owned a home anywhere",
    "in_toronto": "the home is in the City of Toronto, which has its own land transfer tax",
    "new_home": "the home is newly built",
}
MEANINGS = {
    "name": "a label for your own use",
    "segment": f"the kind of home: {', '.join(SEGMENTS)}",
    "area": f"where you are looking: {', '.join(AREAS)}",
    **{key: number.means for key, number in NUMBERS.items()},
    **YES_OR_NO,
    "risk_model": "the simulation that can veto a purchase: baseline, or the harsher stress",
}
