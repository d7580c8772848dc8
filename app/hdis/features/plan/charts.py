"""The plan's charts: what waiting gains, and the cash through each event."""

from hdis.features.plan import words
from hdis.features.plan.action import EVENTS, Planning, cash_before_sale
from hdis.features.plan.waiting import Waiting, can_compare
from hdis_shared.base.dates import month_label, month_of
from hdis_shared.budget import words as budget
from hdis_shared.budget.coping import EventName, applies, strain_of
from hdis_shared.budget.household import Household, Housing
from hdis_shared.charts import Chart, Line, thousands
from hdis_shared.mortgage import tenure_words as tenure

_YEARLY_CHANGES = (-0.05, 0.0, 0.05)
_LEAST_MONTHS = 12
_MONTHS_AFTER = 6  # shown once an event is over
_SOON: dict[EventName, str] = {
    "as_is": "As it is",
    "job_loss": "Lost job",
    "leave": "Leave",
    "repair": "Repair",
}


def _periods(household: Household, months: int) -> list[str]:
    return [month_label(month_of(household.day) + month) for month in range(months + 1)]


def waiting_chart(planning: Planning) -> Chart | None:
    household = planning.household
    if not can_compare(household):
        return None
    waits = [Waiting(household, planning.priced, month) for month in range(planning.plan.wait[-1].months + 1)]
    return Chart(
        title="What waiting gains, by the month you buy",
        description=words.does_waiting_pay(words.leading_wait(planning.plan)),
        periods=_periods(household, len(waits) - 1),
        series=[
            Line(tenure.if_prices(change), [each.gain((1 + change) ** (each.months / 12) - 1) for each in waits])
            for change in _YEARLY_CHANGES
        ],
        tick=thousands,
        include=[0],
    )


def _cash(name: EventName, household: Household, housing: Housing | None, label: str) -> list[Line]:
    if housing is None or housing.cash is None or not applies(name, household, housing):
        return []
    strain, cash = strain_of(name, household, housing), housing.cash
    return [Line(label, [strain.cash_after(cash, month) for month in range(_span(household) + 1)])] if strain else []


def _span(household: Household) -> int:
    return max(_LEAST_MONTHS, household.job_loss_months, household.profile.leave_months or 0) + _MONTHS_AFTER


def _cash_chart(title: str, description: str, household: Household, lines: list[Line]) -> Chart | None:
    if not lines:
        return None
    periods = _periods(household, _span(household))
    return Chart(title, description, periods, lines, (), thousands, include=[0], legend=True)


def coping_chart(planning: Planning) -> Chart | None:
    """The events that could begin on closing day."""
    household, owning = planning.household, planning.household.owning(planning.priced)
    lines = [line for name, label in _SOON.items() for line in _cash(name, household, owning, label)]
    told = " ".join(f"{row.event}: {row.outcome}" for row in words.tests(planning) if row.test.name in _SOON)
    return _cash_chart("Your cash through each event", told, household, lines)


def event_charts(planning: Planning) -> dict[EventName, Chart]:
    """Each beside the same event for the household that does not buy."""
    household, charts = planning.household, {}
    acting, waiting = (side.capitalize() for side in tenure.sides(planning.plan.purchase))
    for test in planning.plan.tests[: len(EVENTS)]:
        lines = _cash(test.name, household, household.owning(planning.priced), acting)
        spared = household.present and not household.present.owned and test.name in {"renewal", "repair"}
        lines += _cash("as_is" if spared else test.name, household, household.present, waiting)
        title = f"Your cash: {budget.event(test.name, household)}"
        if chart := _cash_chart(title, budget.outcome(test), household, lines):
            charts[test.name] = chart
    return charts | _forced_sale(planning)


def _forced_sale(planning: Planning) -> dict[EventName, Chart]:
    household, row = planning.household, words.tests(planning)[-1]
    if planning.priced.left is None or row.test.cash_left is None:
        return {}
    months = 12 * household.forced_sale_years
    before = (cash_before_sale(planning.priced, row.test, month) for month in range(months))
    lines = [Line("Your cash, with nothing more saved", [*before, row.test.cash_left])]
    chart = Chart(row.event, row.outcome, _periods(household, months), lines, (), thousands, [0], legend=True)
    return {"forced_sale": chart}
