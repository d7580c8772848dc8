"""What this buyer would buy and pay. Money is in dollars, to the cent; costs are monthly."""

from typing import Literal

from hdis_shared.base.frozen import Frozen
from hdis_shared.model.condition import Condition

RiskModel = Literal["baseline", "stress"]
Verdict = Literal["passed", "failed", "not checked"]


class Financing(Frozen):
    cash: Verdict
    stress_test: Verdict
    qualifying_rate: float
    gds: float | None  # at the qualifying rate
    tds: float | None
    conditions: tuple[Condition, ...]  # those that could be checked; the financing guard needs all of them
    terms: Verdict = "passed"  # the minimum down payment, and the longest amortization of an insured loan

    @property
    def passed(self) -> bool:
        return all(condition.met for condition in self.conditions)


class Purchase(Frozen):
    price: float
    down_payment: float
    loan: float  # with the insurance premium
    mortgage_rate: float
    amortization_years: int
    payment: float
    monthly_cost: float  # payment, property tax, heat and condo fee
    cash_to_close: float
    rent: float | None  # the buyer's own, else the market's
    contract_gds: float | None  # at the contract rate; sets the stress weight
    financing: Financing
    horizon_years: float
    risk_tolerance_pct: float
    risk_model: RiskModel
    loss_aversion: float
    fomo_sensitivity: float
    assumed: dict[str, str]  # profile key: what was assumed for it, in words
