"""The full cost of one purchase, the ways to pay it, and how it compares with not buying."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property

from hdis.features.call.decide import DecisionRequest
from hdis.features.cost.fields import COST_OPTIONS
from hdis.features.cost.typed_purchase import (
    GoingFor,
    going_for,
    read_purchase,
    refuse_if_forbidden,
    stored_market,
    whose,
)
from hdis.home import Home
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.money import ZERO, cents
from hdis_shared.budget.household import Household
from hdis_shared.budget.words import Answer, answer
from hdis_shared.buyers.profile import Profile
from hdis_shared.model.purchase import Purchase
from hdis_shared.mortgage.cost_report import Cost
from hdis_shared.mortgage.moving import Overlap
from hdis_shared.mortgage.plan import purchase_at
from hdis_shared.mortgage.quotes import Frequency
from hdis_shared.mortgage.rules import rules_on
from hdis_shared.mortgage.schedule import PER_YEAR, Loan
from hdis_shared.mortgage.statement import cost_of
from hdis_shared.policy.schema import Policy


class PaymentPlan(Frozen):
    """One way to pay, with the rate held for the whole loan."""

    frequency: Frequency
    payment: float
    months: int  # until it is repaid
    interest: float


class CostReport(Cost):
    frequency: Frequency  # the one asked for. `payment` is always the monthly one
    frequency_payment: float
    payment_plans: tuple[PaymentPlan, ...]
    break_even_yearly_change: float | None
    flat_gap: float | None
    sample: bool = False  # any market figure in it is synthetic


@dataclass(frozen=True)
class Costing:
    report: CostReport
    purchase: Purchase  # as a decision would weigh it
    household: Household  # with what was typed

    @cached_property
    def answer(self) -> Answer:
        return answer(self.household, self.report)

    @property
    def assumptions(self) -> list[str]:
        """The cost's own, then those of the comparison with not buying, if there is one."""
        stay = {key: words for key, words in self.purchase.assumed.items() if key in {"rent", "horizon_years"}}
        compared = {} if self.purchase.rent is None else stay | self.household.outlook.in_words()
        return [*self.report.assumed.values(), *compared.values()]


def work_out(profile: Profile, typed: Mapping[str, object], market: GoingFor, day: date, policy: Policy) -> Costing:
    """`typed` holds profile keys and `COST_OPTIONS`. What the rules forbid is a failed condition here."""
    profile, options = read_purchase(profile, typed, COST_OPTIONS)
    going = going_for(profile, market)
    frequency: Frequency = options["frequency"] or "monthly"
    overlap = Overlap(options["bridge_days"] or Overlap().days, options["prime"])
    cost = cost_of(profile, going, day, policy.buyer, overlap)
    purchase = purchase_at(profile, going, day, policy, brief=True)
    plans = {
        each: _plan(Loan(cents(cost.loan), cost.mortgage_rate, cost.amortization_years, each)) for each in PER_YEAR
    }
    report = CostReport(
        **dict(cost),
        frequency=frequency,
        frequency_payment=plans[frequency].payment,
        payment_plans=tuple(plans.values()) if cost.loan else (),
        break_even_yearly_change=purchase.break_even_yearly_change,
        flat_gap=purchase.flat_gap,
    )
    return Costing(report, purchase, Household(profile, going, day, policy))


def _plan(loan: Loan) -> PaymentPlan:
    interest: list[Decimal] = [each.interest for each in loan.instalments()]
    return PaymentPlan(
        frequency=loan.frequency,
        payment=float(loan.payment),
        months=round(12 * len(interest) / loan.per_year),
        interest=float(sum(interest, ZERO)),
    )


def cost(home: Home, request: DecisionRequest, typed: Mapping[str, object]) -> Costing:
    """A purchase that the rules forbid is refused, with the limit."""
    day, policy = request.as_of or home.today(), home.policy()
    costing = work_out(
        whose(home, request).profile, typed, stored_market(home, request, ("price", "mortgage_rate")), day, policy
    )
    refuse_if_forbidden(costing.household.pricer.as_planned(), rules_on(day), day)
    return replace(costing, report=costing.report.model_copy(update={"sample": home.settings.sample}))
