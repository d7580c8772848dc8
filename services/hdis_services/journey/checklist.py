"""The checklist: tasks that may be done in any order, each saying what it waits for."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from hdis_services.journey.models.review import STAGES, JourneyStage, Task
from hdis_shared.buyers.profile import Profile
from hdis_shared.property.deadlines import Deadline
from hdis_shared.property.state import Property


class ChecklistStep(NamedTuple):
    stage: JourneyStage
    needs: tuple[str, ...] = ()


_CONDITIONS = ("financing", "inspection", "status_certificate")
_SAVINGS = ("fhsa_withdrawal", "hbp_withdrawal")
STEPS = {
    "numbers": ChecklistStep("readiness"),
    "preapproval": ChecklistStep("readiness", ("numbers",)),
    "listing": ChecklistStep("discovery"),
    "visit": ChecklistStep("discovery"),
    "bills": ChecklistStep("investigation"),
    "questions": ChecklistStep("investigation"),
    "comparables": ChecklistStep("value", ("listing",)),
    "loan_quotes": ChecklistStep("financing"),
    "lawyer": ChecklistStep("offer"),
    "offer": ChecklistStep("offer", ("comparables", "preapproval")),
    "deposit": ChecklistStep("conditions", ("offer",)),
    **dict.fromkeys(_CONDITIONS, ChecklistStep("conditions", ("offer",))),
    "insurance_quotes": ChecklistStep("insurance"),
    "insurance": ChecklistStep("insurance", ("insurance_quotes", "financing")),
    "closing_day": ChecklistStep("closing"),
    "requisition": ChecklistStep("closing", ("offer",)),
    **dict.fromkeys(_SAVINGS, ChecklistStep("closing", ("offer",))),
    "final_visit": ChecklistStep("closing", ("offer",)),
    "funds": ChecklistStep("closing", ("insurance", *_SAVINGS)),
    "closing": ChecklistStep("closing", ("funds",)),
    **dict.fromkeys(("utilities", "locks", "address"), ChecklistStep("moving in", ("closing",))),
}
_STILL_NEEDED = {"numbers", "bills", "loan_quotes", "lawyer"}  # once the offer is accepted


def checklist(
    state: Property,
    profile: Profile,
    schedule: Sequence[Deadline],
    today: date,
    *,
    condo: bool,
    valued: bool,
    quoted: bool,
) -> tuple[Task, ...]:
    details, deadlines = state.details, {str(deadline.name): deadline for deadline in schedule}
    entered = {
        "numbers": profile.income is not None and profile.cash is not None,
        "listing": bool(details.segment and (details.floor_area or details.bedrooms is not None)),
        "bills": details.property_tax is not None and (details.condo_fee is not None or not condo),
        "comparables": valued,
        "loan_quotes": quoted,
        "offer": bool(details.accepted and details.accepted.day <= today),
        "insurance_quotes": bool(state.insurance_quotes),
        "closing_day": details.closing is not None,
    }
    # Once there is an agreement, a condition that it does not have is no task.
    applies = {name: name in deadlines or not details.accepted for name in _CONDITIONS}
    applies["status_certificate"] &= condo or "status_certificate" in deadlines
    applies |= {"fhsa_withdrawal": bool(profile.fhsa), "hbp_withdrawal": bool(profile.rrsp)}
    steps = {name: step for name, step in STEPS.items() if applies.get(name, True)}
    done = {name for name in steps if entered.get(name, name in state.done)}
    over = "moving in" if "closing" in done else "conditions" if "offer" in done else "readiness"
    passed = {name for name, step in steps.items() if STAGES.index(step.stage) < STAGES.index(over)} - done
    passed -= set() if "closing" in done else _STILL_NEEDED
    left = steps.keys() - done - passed

    def task(name: str) -> Task:
        waits = tuple(need for need in steps[name].needs if need in left and name in left)
        return Task(
            name=name,
            stage=steps[name].stage,
            state="done" if name in done else "passed" if name in passed else "waiting" if waits else "ready",
            ticked=name not in entered,
            waits_for=waits,
            done_on=state.done.get(name),
            deadline=deadlines.get(name),
        )

    return tuple(map(task, steps))


def _left(tasks: Sequence[Task], state: Property) -> list[Task]:
    """What is left, from the offer on if one is accepted or planned."""
    first = STAGES.index("offer") if state.details.accepted else 0
    left = [task for task in tasks if task.state in {"ready", "waiting"} and STAGES.index(task.stage) >= first]
    return [task for task in left if not (first and task.name == "lawyer")]


def stage_of(tasks: Sequence[Task], state: Property) -> JourneyStage:
    return next((task.stage for task in _left(tasks, state)), "moving in")


def next_task(tasks: Sequence[Task], state: Property) -> Task | None:
    """The soonest deadline, or with none the first task that waits for nothing."""
    left = _left(tasks, state)
    dated = [(task.deadline.due.day, place) for place, task in enumerate(left) if task.deadline]
    return left[min(dated)[1]] if dated else next((task for task in left if task.state == "ready"), None)
