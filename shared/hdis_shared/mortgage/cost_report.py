"""The full cost of one purchase: the JSON of `hdis cost`."""

from datetime import date

from hdis_shared.base.frozen import Frozen
from hdis_shared.model.household import Ceiling, Funds, HomeToSell, Readiness
from hdis_shared.model.purchase import Financing
from hdis_shared.mortgage.rules import Dated


class Cost(Frozen):
    """In dollars, to the cent. The payment and the bills are a month's."""

    as_of: date
    price: float
    down_payment: float
    minimum_down_payment: float
    mortgage_rate: float
    amortization_years: int
    insurance_premium: float
    loan: float
    payment: float
    property_tax: float
    heat: float
    condo_fee: float
    monthly_cost: float
    premium_tax: float
    ontario_tax: float
    ontario_rebate: float
    toronto_tax: float
    toronto_rebate: float
    rebate_share: float  # of the home, bought by people who qualify for the rebates
    land_transfer_tax: float
    toronto_fee: float
    non_canadian_tax: float
    closing_costs: float
    cash_to_close: float
    financing: Financing
    highest: Ceiling | None  # None without an income, or if no price passes
    funds: Funds | None  # None when the cash is not known
    sale: HomeToSell | None
    readiness: Readiness
    assumed: dict[str, str]
    rules: dict[str, Dated]
