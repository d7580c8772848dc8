"""Could they cope? Each test is arithmetic on a stated event, and none is given a chance of happening."""

from typing import Literal, NamedTuple

from hdis_shared.base.frozen import Frozen
from hdis_shared.budget.household import Household, Housing
from hdis_shared.budget.pay import WEEKS_A_MONTH, benefits_kept, take_home
from hdis_shared.budget.rules import Brackets

EventName = Literal["as_is", "job_loss", "leave", "renewal", "repair", "forced_sale"]
Result = Literal["passed", "failed", "not checked", "does not apply"]
COMFORT: tuple[EventName, ...] = ("as_is", "job_loss", "leave", "renewal")
LONGEST_STANDARD_LEAVE = 12  # months; a longer one is paid at the extended rate


class Strain(NamedTuple):
    """What an event does to a household's money."""

    margin: float  # a month, while it lasts
    months: int = 0  # 0 if the margin is there to stay
    after: float = 0  # the margin once it is over
    late: float = 0  # benefits that come only after it
    bill: float = 0  # due by its end

    def cash_after(self, cash: float, month: int) -> float:
        if not self.months:
            return cash + self.margin * month
        during = min(month, self.months)
        owed = (self.late if 0 < month <= self.months else 0) + (self.bill if month >= self.months else 0)
        return cash + self.margin * during + self.after * (month - during) - owed

    def lowest(self, cash: float) -> float:
        return min(self.cash_after(cash, month) for month in (0, 1, self.months))


class CopingTest(Frozen):
    name: EventName
    result: Result
    passed: bool | None = None  # None unless it was checked
    margin: float | None = None  # a month
    months_covered: float | None = None  # by the cash; None if no month falls short, or the cash is not known
    margin_after: float | None = None  # once a leave is over, with childcare
    cash_left: float | None = None  # at the lowest point; below zero if it runs out


def strain_of(name: EventName, household: Household, housing: Housing) -> Strain | None:
    """None if the household's pay or living costs are not known."""
    if household.for_housing is None:
        return None
    usual, profile, benefit = household.for_housing - housing.cost, household.profile, household.rules.ei_benefit
    match name:
        case "job_loss":
            return _on_benefits(household, household.incomes[0], benefit.regular, household.job_loss_months, usual)
        case "leave":
            months, after = profile.leave_months or 0, usual - (profile.childcare or 0)
            stages = benefit.standard_leave if months <= LONGEST_STANDARD_LEAVE else benefit.extended_leave
            pay = household.incomes[-1 if profile.leave_earner == "lower" else 0]
            return (
                _on_benefits(household, pay, stages, months, usual)._replace(after=after) if months else Strain(after)
            )
        case "renewal":
            return Strain(usual - housing.renewal_rise)
        case "repair":
            return Strain(usual, 12, usual, bill=household.repair_cost)
    return Strain(usual)


def _on_benefits(household: Household, pay: float, stages: Brackets, months: int, usual: float) -> Strain:
    """The benefits are spread evenly over the months."""
    rules, rule = household.rules, household.rules.ei_benefit
    kept = benefits_kept(pay, stages, months * WEEKS_A_MONTH - rule.unpaid_weeks, rules) / months
    margin = usual - take_home(pay, rules) / 12 + kept
    return Strain(margin, months, usual, late=kept * rule.late_weeks / WEEKS_A_MONTH)


def applies(name: EventName, household: Household, housing: Housing) -> bool:
    if name == "leave":
        return bool(household.profile.leave_months or household.profile.childcare)
    return housing.owned or name in {"as_is", "job_loss"}


def lasting_margin(name: EventName, strain: Strain) -> float | None:
    """The margin that must not be negative, in a test that has one."""
    if not strain.months:
        return strain.margin
    return strain.after if name == "leave" else None


def coping_test(name: EventName, household: Household, housing: Housing) -> CopingTest:
    """Any test but a forced sale, which needs the market."""
    if not applies(name, household, housing):
        return CopingTest(name=name, result="does not apply")
    if (strain := strain_of(name, household, housing)) is None:
        return CopingTest(name=name, result="not checked")
    cash, lasting = housing.cash, lasting_margin(name, strain)
    left = strain.lowest(cash) if cash is not None and strain.months else None
    passed: bool | None = all(round(figure, 2) >= 0 for figure in (lasting, left) if figure is not None)
    if passed and strain.months and cash is None:
        passed = None
    return CopingTest(
        name=name,
        result=result_of(passed),
        passed=passed,
        margin=round(strain.margin, 2),
        months_covered=months_covered(strain, cash),
        margin_after=round(strain.after, 2) if name == "leave" and strain.months else None,
        cash_left=None if left is None else round(left, 2),
    )


def result_of(passed: bool | None) -> Result:
    return "not checked" if passed is None else "passed" if passed else "failed"


def months_covered(strain: Strain, cash: float | None) -> float | None:
    """Rounded down to a tenth."""
    if cash is None or round(strain.margin, 2) >= 0:
        return None
    return int(10 * max(0.0, cash - strain.late - strain.bill) / -strain.margin) / 10


def failing(household: Household, housing: Housing) -> list[CopingTest]:
    """Those of the tests that set the comfortable price."""
    return [test for name in COMFORT if (test := coping_test(name, household, housing)).passed is False]
