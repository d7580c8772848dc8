"""Whether a household could cope, in words, and the one answer to "Can you afford it?"."""

from typing import NamedTuple

from hdis_shared.base.formats import counted, dollars, listed
from hdis_shared.base.money import dollars_up
from hdis_shared.budget.comfort import Comfort, Limit, better_down, can_check, comfortable
from hdis_shared.budget.coping import CopingTest, EventName, failing
from hdis_shared.budget.household import Household
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import is_buy
from hdis_shared.model.purchase import Purchase
from hdis_shared.mortgage import affording_words as affording
from hdis_shared.mortgage.cost_report import Cost
from hdis_shared.mortgage.pricing import Priced
from hdis_shared.mortgage.readiness import readiness
from hdis_shared.wording import briefing

SET_BY: dict[Limit, str] = {
    "as_is": "your monthly budget",
    "job_loss": "a lost job",
    "leave": "your leave and childcare",
    "renewal": "a higher rate at renewal",
    "lender": "the lender",
}
_NEEDS = {"income": "your income", "cash": "your cash", "living_costs": "your living costs"}


class Answer(NamedTuple):
    tone: affording.Tone
    short: str
    title: str
    detail: str

    @property
    def holds(self) -> bool | None:
        return None if self.tone == "unknown" else self.tone == "good"


def answer(household: Household, purchase: Purchase | Cost) -> Answer:
    """It is a yes only if both the lender's tests and the household's own were checked, and pass."""
    comfort = comfortable(household)
    return _answer(household, purchase, comfort_line(comfort) if comfort else "")


def advice(state: Assessment, household: Household) -> str:
    """A buy is the market's and the lender's word. It must not read as leave to break a ban, or their own budget."""
    said, purchase = briefing.advice(state), need(state.purchase)
    if not is_buy(need(state.decision).action):
        return said
    if affording.ban_on_buying(purchase):
        return f"{said} But make none until a lawyer says that you may buy."
    if not (comfort := comfortable(household)) or comfort.price >= purchase.price:
        return said
    if not comfort.price:
        return f"{said} But no price is comfortable for you yet."
    return f"{said} Keep it to {dollars(comfort.price)}, your comfortable price."


def short_answer(household: Household, purchase: Purchase) -> tuple[affording.Tone, str]:
    """The tone and the short form of `answer`, without its searches for a highest price. The purchase may be brief."""
    ready = readiness(household.pricer, household.pricer.as_planned(), household.day, find_highest=False)
    found = _answer(household, purchase.model_copy(update={"readiness": ready}), "")
    return found.tone, found.short


def _answer(household: Household, purchase: Purchase | Cost, limits: str) -> Answer:
    lender, price = affording.verdict(purchase), dollars(purchase.price)
    if lender.tone in {"bad", "unknown"}:
        plan = purchase.readiness and purchase.readiness.plan
        short = "Not as planned" if plan and plan.possible_today else "Not yet"
        return Answer(lender.tone, short if lender.tone == "bad" else "Find out", lender.title, lender.detail)
    if not can_check(household):
        detail = f"{lender.detail} Add {lacking(household)} to see if you could cope with it."
        return Answer("unknown", "Half checked", lender.title, detail)
    planned = household.pricer.at(purchase.price, purchase.down_payment)
    if not (failed := failing(household, household.owning(planned))):
        detail = f"You pass the lender's tests, and could cope with {_survived(household)}. {limits}"
        return Answer("good", "Yes", f"You can afford {price}", detail)
    trouble = f"A lender would say yes, but {_trouble(failed, household)}."
    if better := better_down(household, planned):
        down = dollars_up(better.deal.down)
        detail = f"{why_another_down(household, planned, better)} {limits}"
        return Answer("caution", f"With {down} down", f"You can afford {price} if you put {down} down", detail)
    if failed[0].name == "as_is":
        return Answer("bad", "No", f"You cannot afford {price}", f"{trouble} {limits}")
    return Answer("caution", "Not comfortably", f"{price} would be a stretch", f"{trouble} {limits}")


def why_another_down(household: Household, planned: Priced, better: Priced) -> str:
    failed = failing(household, household.owning(planned))
    trouble = _trouble(failed, household) if planned.financing.passed else "a lender would say no"
    added = float(better.closing.insurance_premium - planned.closing.insurance_premium)
    premium = f", and adds {dollars(added)} of mortgage insurance" if added >= 1 else ""
    way = "less" if better.deal.down < planned.deal.down else "more"
    effect = f"Putting {way} down takes the monthly cost to {dollars(float(better.monthly_cost))}{premium}."
    return f"With {dollars_up(planned.deal.down)} down, {trouble}. {effect}"


def missing(household: Household) -> list[str]:
    """The profile keys without which the tests cannot all be checked."""
    profile = household.profile
    absent = {
        "income": profile.income is None,
        "cash": household.pricer.funds is None,
        "living_costs": household.living_costs is None
        and not (profile.income is None and household.present and profile.monthly_saving is not None),
    }
    return [key for key, lacks in absent.items() if lacks]


def lacking(household: Household) -> str:
    return listed(_NEEDS[key] for key in missing(household))


def comfort_line(comfort: Comfort) -> str:
    limit = dollars(comfort.lender_limit)
    if not comfort.lender_limit:
        return "No price passes a lender's tests yet."
    if not comfort.price:
        return f"A lender would go to {limit}, but no price is comfortable yet, because of {SET_BY[comfort.set_by]}."
    if comfort.set_by == "lender":
        return f"Your comfortable price is {limit}, which is also the lender's limit."
    return (
        f"Your comfortable price is {dollars(comfort.price)}, set by {SET_BY[comfort.set_by]}, though a lender would "
        f"go to {limit}."
    )


def _survived(household: Household) -> str:
    leave = ["your leave"] if household.profile.leave_months else []
    return listed(["a lost job", *leave, "a higher rate at renewal"])


def _trouble(failed: list[CopingTest], household: Household) -> str:
    """An ordinary month comes first. Then the event that takes the most cash, since mending that covers the others."""
    test = min(failed, key=lambda each: (each.name != "as_is", min(0, each.cash_left or 0)))
    short = _short(test.margin or 0)
    match test.name:
        case "as_is":
            return f"you would be {short} short every month"
        case "renewal":
            return f"a rate {counted(household.renewal_points, 'point')} higher would leave you {short} short a month"
        case "leave" if test.cash_left is None or test.cash_left >= 0:
            return f"childcare would leave you {_short(test.margin_after or test.margin or 0)} short a month"
    what = "your leave" if test.name == "leave" else f"{counted(household.job_loss_months, 'month')} out of work"
    return f"{what} would take {dollars_up(-(test.cash_left or 0))} more cash than you would have"


def event(name: EventName, household: Household) -> str:
    """What happens, as a title."""
    profile, several = household.profile, len(household.incomes) > 1
    match name:
        case "job_loss":
            return f"{'The higher earner is' if several else 'You are'} out of work for " + counted(
                household.job_loss_months, "month"
            )
        case "leave" if profile.leave_months:
            whose = f" by the {profile.leave_earner or 'higher'} earner" if several else ""
            return f"A leave of {counted(profile.leave_months, 'month')}{whose}" + (
                ", then childcare" if profile.childcare else ""
            )
        case "leave":
            return "Childcare" if profile.childcare else "A parental leave"
        case "renewal":
            return f"The rate is {counted(household.renewal_points, 'point')} higher at renewal"
        case "repair":
            return f"A {dollars(household.repair_cost)} repair in the first year"
        case "forced_sale":
            return f"You must sell after {counted(household.forced_sale_years, 'year')}, in a bad market"
    return "An ordinary month"


def outcome(test: CopingTest) -> str:
    """What the event does to the money."""
    if test.result == "does not apply":
        return "None is planned." if test.name == "leave" else "Not a renter's cost."
    if test.margin is None and test.cash_left is None:
        return "Not checked."
    parts = []
    if test.margin is not None and test.name != "repair":
        parts.append(f"{_a_month(test.margin)}.")
    if test.cash_left is not None and test.cash_left >= 0:
        left = dollars(test.cash_left // 1)
        draining = test.name == "repair" and (test.margin or 0) < 0
        parts.append(f"{left} is left after that year, and falling." if draining else f"Your cash stays above {left}.")
    elif test.cash_left is not None:
        months = test.months_covered if test.name in {"job_loss", "leave"} else None
        lasts = f"The cash lasts {counted(months, 'month')}, and you" if months else "You"
        parts.append(f"{lasts} would need {dollars_up(-test.cash_left)} more.")
    elif test.passed is None:
        parts.append("Your cash is not known.")
    if test.margin_after is not None:
        parts.append(f"Afterwards, {_a_month(test.margin_after)}.")
    return " ".join(parts)


def _short(margin: float) -> str:
    return dollars(max(1, -margin))


def _a_month(margin: float) -> str:
    return f"{dollars(margin)} a month to spare" if margin >= 0 else f"{_short(margin)} a month short"
