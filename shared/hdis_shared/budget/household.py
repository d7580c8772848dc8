"""What a household takes home, what it lives on, and what a home would take each month."""

from datetime import date
from functools import cached_property
from typing import NamedTuple, Self

from hdis_shared.base.money import given
from hdis_shared.budget.pay import take_home
from hdis_shared.budget.rules import budget_rules_on
from hdis_shared.buyers.profile import Profile
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.household import Ceiling
from hdis_shared.mortgage.payments import amortize, payment_factor
from hdis_shared.mortgage.plan import going_of
from hdis_shared.mortgage.pricing import Going, Priced, Pricer
from hdis_shared.mortgage.readiness import ceiling
from hdis_shared.mortgage.rules import first_day, rules_on
from hdis_shared.mortgage.tenure import assume
from hdis_shared.policy.schema import Policy


class Housing(NamedTuple):
    """A way to be housed: the new home, or the present one. The costs are a month's."""

    cost: float  # rent; or the payment, bills, upkeep and insurance
    renewal_rise: float  # what the higher rate adds to it
    cash: float | None  # what can be drawn on; for a purchase, after closing
    owned: bool


class Household:
    def __init__(self, profile: Profile, going: Going, day: date, policy: Policy) -> None:
        self.profile, self.going, self.day, self.policy = profile, going, day, policy
        self.pricer = Pricer(profile, going, rules_on(max(day, first_day())), policy.buyer)
        self.rules, self.outlook = budget_rules_on(day), assume(profile, policy.rent_vs_buy)
        self.price, self.debts = given(profile.price, going.price), given(profile.monthly_debts, 0.0)
        sizes = self.rules.events
        self.insurance = given(profile.home_insurance, sizes.home_insurance[profile.segment])
        self.job_loss_months = given(profile.job_loss_months, sizes.job_loss_months)
        self.repair_cost = given(profile.repair_cost, sizes.repair_cost)
        self.forced_sale_years = given(profile.forced_sale_years, sizes.forced_sale_years)
        self.renewal_points = given(profile.renewal_points, policy.rent_vs_buy.renewal_stress_points)

    @classmethod
    def of(cls, state: Assessment, policy: Policy) -> Self:
        return cls(state.buyer.profile, going_of(state), state.as_of, policy)

    def varied(self, **changes: object) -> Self:
        return type(self)(self.profile.model_copy(update=changes), self.going, self.day, self.policy)

    @cached_property
    def incomes(self) -> tuple[float, ...]:
        """The highest first. An income that is being tried is shared as the saved one is."""
        if (income := self.profile.income) is None:
            return ()
        parts = self.profile.incomes or (income,)
        return tuple(sorted((income * part / sum(parts) for part in parts if part), reverse=True))

    @cached_property
    def take_home(self) -> float | None:
        """A year's."""
        return sum(take_home(pay, self.rules) for pay in self.incomes) if self.incomes else None

    @cached_property
    def implied_living_costs(self) -> float | None:
        """What is neither saved nor spent on housing and debts. Below zero if the figures cannot all be right."""
        if self.take_home is None or self.present is None or self.profile.monthly_saving is None:
            return None
        return self.take_home / 12 - self.present.cost - self.debts - self.profile.monthly_saving

    @cached_property
    def living_costs(self) -> float | None:
        implied = self.implied_living_costs
        return given(self.profile.living_costs, implied if implied is not None and implied >= 0 else None)

    @cached_property
    def for_housing(self) -> float | None:
        """A month's take-home pay, less living costs and debts."""
        if self.take_home is None or self.living_costs is None:
            return None
        return self.take_home / 12 - self.living_costs - self.debts

    @cached_property
    def saving(self) -> float | None:
        """A month's, while they stay where they are."""
        if self.profile.monthly_saving is not None or self.for_housing is None or self.present is None:
            return self.profile.monthly_saving
        return max(0.0, self.for_housing - self.present.cost)

    @cached_property
    def lender_limit(self) -> Ceiling | None:
        return ceiling(self.pricer)

    @cached_property
    def present(self) -> Housing | None:
        """None for a renter whose own rent is not known."""
        profile, funds, sale = self.profile, self.pricer.funds, self.pricer.sale
        # With no purchase, what is in an FHSA or an RRSP would be taxed.
        cash = funds.savings - funds.fhsa - funds.rrsp - funds.locked if funds else None
        if sale is None:
            return None if profile.rent is None else Housing(profile.rent, 0, cash, owned=False)
        years = given(profile.amortization_years, self.policy.buyer.amortization_years)
        payment = sale.mortgage * payment_factor(sale.rate, years)
        renewed = renewal_payment(
            sale.mortgage, sale.rate, years, given(sale.months_left, 12), self.pricer.rate + self.renewal_points
        )
        upkeep = sale.value * given(self.outlook.staying_upkeep_pct, 0) / 1200
        insurance = self.rules.events.home_insurance[profile.current_segment or profile.segment]
        return Housing(payment + sale.bills + upkeep + insurance, renewed - payment, cash, owned=True)

    def upkeep(self, priced: Priced) -> float:
        return float(priced.deal.price) * self.outlook.upkeep_pct / 1200

    def owning(self, priced: Priced) -> Housing:
        rise = float(priced.closing.loan) * self._renewal_rise_per_dollar
        cost = float(priced.monthly_cost) + self.upkeep(priced) + self.insurance
        return Housing(cost, rise, None if priced.left is None else float(priced.left), owned=True)

    @cached_property
    def _renewal_rise_per_dollar(self) -> float:
        rate, years = self.pricer.rate, given(self.profile.amortization_years, self.policy.buyer.amortization_years)
        renewed = renewal_payment(1, rate, years, 12 * self.outlook.term_years, rate + self.renewal_points)
        return renewed - payment_factor(rate, years)


def balance_after(loan: float, rate: float, years: int, months: int) -> float:
    return amortize(loan, years, months, [(months, rate)])[1]


def renewal_payment(loan: float, rate: float, years: int, term_months: int, new_rate: float) -> float:
    left = years - term_months / 12
    return balance_after(loan, rate, years, term_months) * payment_factor(new_rate, left) if left > 0 else 0.0
