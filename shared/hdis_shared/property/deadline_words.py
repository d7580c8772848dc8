"""Deadlines in words, for the page, the terminal, the calendar and a reminder."""

from datetime import date

from hdis_shared.base.formats import counted, day_name, listed
from hdis_shared.property.deadlines import Deadline, DeadlineName, Moment, Reminder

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
    "closing": "Your lawyer needs the money by the business day before.",
}


def weekday_name(day: date) -> str:
    return f"{day:%A} {day_name(day)}"


def moment_name(moment: Moment) -> str:
    if moment.at is None:
        return weekday_name(moment.day)
    hour, half = moment.at.hour % 12 or 12, "a.m." if moment.at.hour < 12 else "p.m."
    return f"{weekday_name(moment.day)}, {hour}:{moment.at:%M} {half}"


def days_away(days: int) -> str:
    near = {0: "today", 1: "tomorrow", -1: "yesterday"}
    return near.get(days) or (f"in {counted(days, 'day')}" if days > 0 else f"{counted(-days, 'day')} ago")


def deadline_reason(deadline: Deadline) -> str:
    if deadline.typed:
        return "You entered this date from your agreement."
    skipped = f" We left out {listed(deadline.skipped)}; check that your agreement does." if deadline.skipped else ""
    return _USUAL[deadline.name] + skipped


def reminder_text(reminder: Reminder) -> tuple[str, str]:
    """A title and a body."""
    to_do = TO_DO[reminder.deadline]
    return (
        f"Due {days_away(reminder.days_left)}: {to_do[0].lower()}{to_do[1:]}",
        f"{to_do} by {weekday_name(reminder.due)}. {AGREEMENT_RULES}",
    )
