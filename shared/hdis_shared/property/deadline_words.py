"""Deadlines in words, for the page, the terminal, the calendar and a reminder."""

from datetime import date, time

from hdis_shared.base.formats import counted, day_name, listed
from hdis_shared.data.places import PLACES
from hdis_shared.property.deadlines import Deadline, DeadlineName, Moment
from hdis_shared.property.state import Property

AGREEMENT_RULES = "The dates in your agreement rule. Where one differs from ours, enter it."
TO_DO: dict[DeadlineName, str] = {
    "deposit": "Deliver the deposit",
    "financing": "Get the lender's approval in writing",
    "inspection": "Have the home inspected, and decide",
    "status_certificate": "Have your lawyer read the status certificate",
    "requisition": "Check that your lawyer has searched the title",
    "insurance": "Send your lawyer the insurance binder",
    "fhsa_withdrawal": "Withdraw from your FHSA",
    "hbp_withdrawal": "Withdraw from your RRSP under the Home Buyers' Plan",
    "funds": "Sign at your lawyer's, and bring the money",
    "closing": "Close, and collect the keys",
}
_CONDITION = "Conditions count business days from the day after acceptance."
_SAVINGS = "Ask ten business days before closing, so that the money arrives. The last day allowed is 30 days after it."
_USUAL: dict[DeadlineName, str] = {
    "deposit": "A deposit is usually due within 24 hours of acceptance, weekends included.",
    "financing": _CONDITION,
    "inspection": _CONDITION,
    "status_certificate": "A condo corporation has 10 days to supply it, so ask on the day of acceptance.",
    "requisition": "Objections to the title are usually due about 14 days before closing.",
    "insurance": "It must name your lender. Five business days before closing leaves time to correct it.",
    "fhsa_withdrawal": _SAVINGS,
    "hbp_withdrawal": _SAVINGS,
    "funds": "Your lawyer needs it by the business day before closing. Ask whether as a bank draft or a wire.",
    "closing": "The keys are usually released in the afternoon, once the transfer is registered.",
}


def weekday_name(day: date) -> str:
    return f"{day:%A} {day_name(day)}"


def _hour_name(at: time) -> str:
    return f"{at.hour % 12 or 12}:{at:%M} {'a.m.' if at.hour < 12 else 'p.m.'}"


def moment_name(moment: Moment) -> str:
    return weekday_name(moment.day) + (f", {_hour_name(moment.at)}" if moment.at else "")


def days_away(days: int) -> str:
    near = {0: "today", 1: "tomorrow", -1: "yesterday"}
    return near.get(days) or (f"in {counted(days, 'day')}" if days > 0 else f"{counted(-days, 'day')} ago")


def deadline_reason(deadline: Deadline) -> str:
    if deadline.typed:
        return "You entered this date from your agreement."
    skipped = f" We left out {listed(deadline.skipped)}; check that your agreement does." if deadline.skipped else ""
    return _USUAL[deadline.name] + skipped


def discreet_name(state: Property) -> str:
    """Which home, fit to leave this computer. A name with a number in it may be an address."""
    if state.name_in_reminders and state.id != state.details.address and not any(map(str.isdigit, state.id)):
        return state.id
    kind = {"condo": "condo", "townhouse": "townhouse", "freehold": "house"}.get(state.details.segment or "", "home")
    place = f" in {PLACES[state.details.place].phrase}" if state.details.place in PLACES else ""
    if not state.history:
        return f"the {kind}{place}"
    added = state.history[0].at
    return f"the {kind}{place} that you added on {day_name(added.date())} at {_hour_name(added.time())}"


def reminder_text(state: Property, deadline: Deadline, today: date) -> tuple[str, str]:
    """A title and a body."""
    to_do, due = TO_DO[deadline.name], deadline.due
    hour = f" by {_hour_name(due.at)}" if due.at else ""
    return (
        f"Due {days_away((due.day - today).days)}{hour}: {to_do[0].lower()}{to_do[1:]}",
        f"For {discreet_name(state)}: {to_do[0].lower()}{to_do[1:]} by {moment_name(due).removesuffix('.')}. "
        f"{AGREEMENT_RULES}",
    )
