"""What this buyer would buy and pay. Money is in dollars, to the cent; costs are monthly."""

from typing import Annotated, Literal

from hdis_shared.base.frozen import Frozen
from hdis_shared.base.prose import PROSE
from hdis_shared.buyers.profile import RiskModel
from hdis_shared.model.condition import Condition
from hdis_shared.model.household import Funds, HomeToSell, Readiness

CheckResult = Literal["passed", "failed", "not checked"]
FinancingStanding = Literal["passed", "failed", "income not checked", "cash not checked", "not checked"]


class Financing(Frozen):
    cash: CheckResult
    stress_test: CheckResult
    qualifying_rate: float
    gds: float | None  # at the qualifying rate
    tds: float | None
    conditions: tuple[Condition, ...]  # those that could be checked; the financing guard needs all of them
    terms: CheckResult = "passed"  # the minimum down payment, and the longest amortization of an insured loan

    @property
    def passed(self) -> bool:
        return all(condition.met for condition in self.conditions)

    @property
    def standing(self) -> FinancingStanding:
        """Unlike `passed`, it tells what was never checked from what passed."""
        if not self.passed:
            return "failed"
        if self.cash == "not checked":
            return "not checked" if self.stress_test == "not checked" else "cash not checked"
        return "income not checked" if self.stress_test == "not checked" else "passed"


class Purchase(Frozen):
    price: float
    down_payment: float
    loan: float  # with the insurance premium
    mortgage_rate: float
    amortization_years: int
    payment: float
    monthly_cost: float  # payment, property tax, heat and condo fee
    cash_to_close: float
    rent: float | None  # the buyer's own, else the market's; for an owner, the interest and bills of staying
    contract_gds: float | None  # at the contract rate; sets the stress weight
    financing: Financing
    horizon_years: float
    risk_tolerance_pct: float
    risk_model: RiskModel
    loss_aversion: float
    fomo_sensitivity: float
    assumed: Annotated[dict[str, str], PROSE]  # profile key: what was assumed for it, in words
    rate_period: str | None = None  # the month or day of the market's rate, when it is the newest that is out
    principal: float = 0.0  # the part of the payment that repays the loan, as the mean of the first year
    # Against renting or staying, at the end of the stay. Both are None when no rent is known.
    break_even_yearly_change: float | None = None  # of prices: above it, buying wins. None without any `exposure`
    flat_gap: float | None = None  # the buyer's wealth less the other's, if prices go nowhere
    funds: Funds | None = None  # None when the cash is not known
    sale: HomeToSell | None = None  # the home that an owner would sell
    readiness: Readiness | None = None  # None in a brief assessment

    @property
    def alternative(self) -> Literal["renting", "staying"]:
        return "staying" if self.sale else "renting"

    @property
    def exposure(self) -> float:
        """The dollars that a move in prices acts on. An owner already bears it on the home they have."""
        return max(0.0, self.price - self.sale.value) if self.sale else self.price
