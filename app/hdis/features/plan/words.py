"""The plan in words, for the page, the terminal and the PDF alike."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hdis.features.cost.words import duration
from hdis.features.plan.action import Plan, Planning
from hdis.features.plan.lease import LeaseChoice
from hdis.features.plan.renewal import Prepayment
from hdis.features.plan.waiting import Wait
from hdis_shared.base.dates import month_of, month_start
from hdis_shared.base.formats import counted, day_name, dollars, listed, month_name, percent
from hdis_shared.base.money import dollars_up
from hdis_shared.budget import words as budget
from hdis_shared.budget.actions import first_steps
from hdis_shared.budget.coping import CopingTest, EventName, Result
from hdis_shared.budget.household import Household
from hdis_shared.mortgage import affording_words as affording
from hdis_shared.mortgage import tenure_words as tenure

NOT_COVERED = (
    "Not covered: self-employment, bonuses, pensions and other income, an employer's top-up or severance, child "
    "benefits, repaying the Home Buyers' Plan, and two things going wrong at once. Everyone is taken to be an "
    "employee in Ontario who qualifies for Employment Insurance."
)
NO_PRECEDENTS = "How prices went in past markets is not checked, because none are stored."
RESULTS: dict[Result, str] = {
    "passed": "You cope",
    "failed": "Falls short",
    "not checked": "Not checked",
    "does not apply": "Does not apply",
}
CHANGES: dict[EventName, str] = {
    "as_is": "Change your pay and spending",
    "job_loss": "Try a longer or shorter spell",
    "leave": "Plan a leave or childcare",
    "renewal": "Try another rate",
    "repair": "Try another bill",
    "forced_sale": "Try another year",
}
RULE_NAMES = {
    "federal_tax": "Federal tax",
    "ontario_tax": "Ontario tax",
    "cpp": "CPP",
    "ei_premium": "EI premiums",
    "ei_benefit": "EI benefits",
    "tenancy": "Rent and notice",
    "events": "The events",
}


class PlanTable(NamedTuple):
    head: list[str]
    rows: list[list[str]]


def about(amount: float) -> str:
    return dollars(abs(round(amount, -2)))


def subject(planning: Planning) -> str:
    purchase = planning.plan.purchase
    typical = "a typical home" if "price" in purchase.assumed else "a home"
    share = f"{purchase.down_payment / purchase.price:.1%}".replace(".0%", "%")
    return (
        f"For {planning.home or typical} at {dollars(purchase.price)}, with {dollars_up(purchase.down_payment)} down "
        f"({share}), at {purchase.mortgage_rate:g}% over {counted(purchase.amortization_years, 'year')}."
    )


def summary(planning: Planning) -> list[str]:
    """Whether waiting pays, the comfortable price, and the first thing to do."""
    return [does_waiting_pay(leading_wait(planning.plan)), _comfort(planning), _first_thing(planning)]


def in_brief(planning: Planning) -> str:
    """What a trial changes, for a reader who has scrolled past the summary."""
    plan = planning.plan
    results = [test.passed for test in plan.tests if test.passed is not None]
    price = "" if plan.comfortable_price is None else f"Comfortable price {dollars(plan.comfortable_price)}. "
    return f"{price}You cope with {sum(results)} of the {len(results)} checked." if results else price


def leading_wait(plan: Plan) -> Wait:
    return next((wait for wait in plan.wait if wait.until_move_by and wait.months), None) or next(
        wait for wait in plan.wait if wait.months == 12
    )


def does_waiting_pay(wait: Wait) -> str:
    if wait.flat_gain is None:
        return "Add your rent to see whether waiting pays."
    start = f"Waiting {counted(wait.months, 'month')}{', until you must move,' if wait.until_move_by else ''}"
    flat = f"if they stay flat, you {'gain' if wait.flat_gain >= 0 else 'lose'} about {about(wait.flat_gain)}"
    if wait.tie_change is None:
        return f"{start} {'pays' if wait.flat_gain >= 0 else 'does not pay'}, whatever prices do: {flat}."
    move = f"prices {'rise' if wait.tie_change > 0 else 'fall'} more than {abs(wait.tie_change):.1%} in that time"
    if wait.flat_gain >= 0 and wait.ahead_share is not None and wait.ahead_share < 0.5:
        # "Pays unless" alone would read as advice to wait.
        return f"{start} pays unless {move}, which they did in most past markets like this one: {flat}."
    return f"{start} pays {'unless' if wait.flat_gain >= 0 else 'only if'} {move}: {flat}."


def _comfort(planning: Planning) -> str:
    plan = planning.plan
    if plan.comfort:
        return budget.comfort_line(plan.comfort)
    lender = f", though a lender would go to {dollars(plan.lender_limit)}" if plan.lender_limit else ""
    return f"Your comfortable price cannot be checked without {budget.lacking(planning.household)}{lender}."


def _first_thing(planning: Planning) -> str:
    first = to_do(planning)[0].partition(". ")[0].removesuffix(".")
    return f"First, {first[0].lower()}{first[1:]}."


def to_do(planning: Planning) -> list[str]:
    """Never empty."""
    plan = planning.plan
    lines = list(first_steps(planning.household, plan.actions, plan.purchase))
    if plan.missing:
        lines.append(f"Add {budget.lacking(planning.household)}, so that the rest can be checked.")
    return lines or ["Keep your savings somewhere safe. Nothing else needs doing this month."]


def standing(planning: Planning) -> list[str]:
    """What a reader must know about this purchase before its tests."""
    plan, lender = planning.plan, affording.verdict(planning.plan.purchase, ceiling=False)
    lines = [f"{lender.title}. {lender.detail}"] if lender.tone == "bad" else []
    if plan.down_payment_advised:
        why = budget.why_another_down(planning.household, planning.household.pricer.as_planned(), planning.priced)
        lines.append(f"This plan puts {dollars_up(plan.purchase.down_payment)} down. {why}")
    return lines


def comfort_basis(plan: Plan) -> str | None:
    if not plan.comfort or plan.comfort.down_payment is None:
        return None
    return (
        f"The comfortable price, {dollars(plan.comfort.price)}, is with {dollars_up(plan.comfort.down_payment)} down. "
        "It is the most that passes an ordinary month, a lost job, any leave and the renewal."
    )


def _gain(amount: float | None) -> str:
    if amount is None:
        return "Not checked"
    return f"{'Gain' if amount >= 0 else 'Lose'} {about(amount)}" if round(amount, -2) else "About even"


def waits(plan: Plan) -> PlanTable:
    checked = any(wait.ahead_share is not None for wait in plan.wait)
    head = ["Wait", "Ties if prices move", "If prices stay flat"]
    rows = [
        [
            counted(wait.months, "month") + (", to your move" if wait.until_move_by else ""),
            "Never" if wait.tie_change is None else percent(wait.tie_change),
            _gain(wait.flat_gain),
            *([f"{wait.ahead_share:.0%}", _gain(wait.p10), _gain(wait.p90)] if checked else []),
        ]
        for wait in plan.wait
        if wait.months and wait.flat_gain is not None
    ]
    return PlanTable([*head, *(["Won in past markets", "A bad case", "A good case"] if checked else [])], rows)


def waiting_notes(planning: Planning) -> list[str]:
    plan, wait = planning.plan, leading_wait(planning.plan)
    if wait.flat_gain is None:
        return []
    cases = "In one past market in ten, waiting did worse than the bad case; in one, better than the good."
    lines = [NO_PRECEDENTS if wait.ahead_share is None else cases]
    if wait.rate_point:
        lines.append(f"A mortgage rate one point higher by then would cost you about {about(wait.rate_point)}.")
    for months, what in ((plan.months_to_qualify, "qualify"), (plan.months_to_twenty_down, _twenty_down(plan))):
        if months and months <= 120:
            when = f"{month_start(month_of(plan.as_of) + months):%B %Y}"
            lines.append(f"Saving {dollars(planning.household.saving or 0)} a month, in {when} you {what}.")
    if not plan.purchase.financing.passed:
        lines.append("You cannot make this purchase today, so buying now is only a yardstick.")
    return lines


def _twenty_down(plan: Plan) -> str:
    whole = plan.purchase.readiness and plan.purchase.readiness.uninsured
    kept = " with as much cash left over" if whole and whole.lacking == 0 else ""
    return f"reach 20% down{kept}. From then on, waiting also saves the mortgage insurance"


def against_not_buying(plan: Plan) -> str | None:
    if plan.purchase.rent is None:
        return None
    share = plan.buying_won_share
    won = (
        ""
        if share is None
        else f" In past markets like this one, {tenure.sides(plan.purchase)[0]} won {share:.0%} of the time."
    )
    tie = tenure.tie(plan.purchase)
    if plan.down_payment_advised:  # Cost and the memo give it for the usual down payment
        tie = f"With this plan's {dollars_up(plan.purchase.down_payment)} down: {tie[0].lower()}{tie[1:]}"
    return f"{tie}{won}"


def lease(plan: Plan) -> str | None:
    if not (found := plan.lease):
        return None
    lines = [f"You must move by {day_name(found.move_by)}, and the call is to wait.", "No turn is in sight."]
    if found.turn_month and found.turn_day:
        month = month_name(found.turn_month)
        lines[1] = f"If prices went flat, the turn would open on the figures for {month}, out in {found.turn_day:%B}."
    if found.notice_by:
        passed = found.notice_by < plan.as_of
        lines.append(f"To leave in time, notice {'was' if passed else 'is'} due by {day_name(found.notice_by)}.")
    return " ".join(lines)


def lease_choices(plan: Plan) -> list[str]:
    return [_choice(choice) for choice in plan.lease.choices] if plan.lease else []


def rent_rise(plan: Plan) -> str | None:
    if not plan.lease or not plan.lease.choices:
        return None
    return (
        f"The rent includes Ontario's guideline rise of {plan.lease.rent_rise:.1%}, which does not bind a unit first "
        "lived in after 15 November 2018."
    )


def _choice(choice: LeaseChoice) -> str:
    monthly, total = dollars(choice.monthly), dollars(choice.total)
    if choice.down_payment is not None:
        return (
            f"Buy anyway, with {dollars_up(choice.down_payment)} down by then: {total} to close, and {monthly} a month "
            "with upkeep and insurance. Any further fall in prices is yours."
        )
    start = "Renew" if choice.name == "renew" else "Go month to month"
    against = f"{about(choice.flat_gain)} {'better' if choice.flat_gain >= 0 else 'worse'} than buying anyway"
    return (
        f"{start}: {counted(choice.months, 'month')} at {monthly} is {total}. If prices stay flat, that is {against}."
    )


class TestRow(NamedTuple):
    test: CopingTest
    event: str
    result: str
    outcome: str
    without: str  # the same event for the household that does not buy


def tests(planning: Planning) -> list[TestRow]:
    plan = planning.plan
    return test_rows(planning.household, plan.tests, plan.tests_without_buying, plan.forced_sale_change)


def test_rows(
    household: Household, buying: Sequence[CopingTest], without: Sequence[CopingTest], change: float | None
) -> list[TestRow]:
    others = {test.name: test for test in without if test.margin is not None}
    lead = "If you stay" if household.profile.owns else "Renting"
    return [
        TestRow(
            test,
            budget.event(test.name, household),
            RESULTS[test.result],
            _forced_sale(test, household, change) if test.name == "forced_sale" else budget.outcome(test),
            f"{lead}: {_uncapitalised(budget.outcome(others[test.name]))}" if test.name in others else "",
        )
        for test in buying
    ]


def _uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


def _forced_sale(test: CopingTest, household: Household, change: float | None) -> str:
    if change is None or test.cash_left is None:
        return "No past markets are stored to give a price."
    price = f"Prices are {abs(change):.0%} {'down' if change < 0 else 'up'}"
    counted_in = ["your cash"] if household.pricer.funds else []
    counted_in += ["each month's shortfall"] if (test.margin or 0) < 0 else []
    counting = f", counting {listed(counted_in)}" if counted_in else ""
    ends = f"you keep {about(test.cash_left)}" if test.cash_left >= 0 else f"you owe {about(test.cash_left)}"
    return f"{price}, and one past market in ten did worse. After the loan and its penalty, {ends}{counting}."


def month(planning: Planning) -> PlanTable:
    """An ordinary month, in lines that add up as shown."""
    household, priced = planning.household, planning.priced
    if household.take_home is None or household.living_costs is None:
        return PlanTable([], [])
    spent = {
        "Living costs": household.living_costs,
        "Debts": household.debts,
        "Mortgage payment": float(priced.payment),
        "Property tax, heat and any condo fee": float(priced.bills.total),
        "Upkeep": household.upkeep(priced),
        "Home insurance": household.insurance,
    }
    lines = {"Take-home pay": round(household.take_home / 12, 2)}
    lines |= {label: -round(cost, 2) for label, cost in spent.items() if cost}
    lines["Left over"] = sum(lines.values())
    return PlanTable(
        ["A month", "Amount"], [[label, f"{'-' if x < 0 else ''}${abs(x):,.2f}"] for label, x in lines.items()]
    )


def renewal(plan: Plan) -> str:
    found = plan.renewal
    if not found.payments:
        return "There is no renewal, since nothing would be owed by then."
    return (
        f"After {counted(found.term_years, 'year')} of paying {dollars(found.payment)} a month you would still owe "
        f"{dollars(found.balance)}, at whatever the rate is then."
    )


def renewal_payments(plan: Plan) -> PlanTable:
    rows = [
        [
            f"{each.rate:.2f}%" + ("" if each.points else ", as today"),
            dollars(each.payment),
            f"{'+' if each.points > 0 else ''}{dollars(round(each.payment) - round(plan.renewal.payment))}"
            if each.points
            else "No change",
        ]
        for each in plan.renewal.payments
    ]
    return PlanTable(["Rate then", "Payment", "Change"], rows)


def schedule(plan: Plan) -> PlanTable:
    rows = [[str(y.year), dollars(y.interest), dollars(y.principal), dollars(y.balance)] for y in plan.renewal.schedule]
    return PlanTable(["Year", "Interest", "Repaid", "Still owed"], rows)


def prepayments(plan: Plan) -> list[str]:
    lump, larger = plan.renewal.lump_sum, plan.renewal.larger_payment
    ways = {
        f"A lump sum of {dollars(lump.amount)} after one year": lump,
        f"Paying {dollars(larger.amount)} more a month": larger,
    }
    return [f"{way} {_saves(each)}." for way, each in ways.items() if each.amount and plan.purchase.loan]


def _saves(prepayment: Prepayment) -> str:
    sooner = f", and ends the loan {duration(prepayment.months_sooner)} sooner" if prepayment.months_sooner else ""
    return f"saves about {about(prepayment.interest_saved)} of interest{sooner}"


def assumptions(planning: Planning) -> list[str]:
    weighs_only_the_call = {"risk_tolerance_pct", "loss_aversion", "fomo_sensitivity"}
    purchase = [text for key, text in planning.plan.purchase.assumed.items() if key not in weighs_only_the_call]
    return [*_of_the_household(planning), *purchase, *planning.household.outlook.in_words().values()]


def _of_the_household(planning: Planning) -> Iterator[str]:
    household, profile = planning.household, planning.household.profile
    if profile.income is not None and profile.incomes is None:
        yield "one earner has all the income"
    if profile.living_costs is None and household.living_costs is not None:
        yield f"living costs of {dollars(household.living_costs)} a month, which is all that your figures leave over"
    if household.saving is None:
        yield "nothing is saved while you wait"
    if profile.home_insurance is None:
        yield f"home insurance at {dollars(household.insurance)} a month"
    yield f"the first EI payment comes {counted(household.rules.ei_benefit.late_weeks, 'week')} late"


def pay(planning: Planning) -> str | None:
    household = planning.household
    if household.take_home is None:
        return None
    whose = listed(map(dollars, household.incomes))
    one = ", taken as one earner's," if household.profile.incomes is None else ""
    year = household.rules.federal_tax.since.year
    caveat = ", which are not all confirmed" if household.rules.federal_tax.second_hand else ""
    if year != household.day.year:
        caveat = ", the nearest on record"
    return (
        f"Pay of {whose}{one} leaves {dollars(household.take_home)} a year after tax, CPP and EI, by the rules of "
        f"{year}{caveat}."
    )
