"""Which reminders are owed, and the deadlines that they are about."""

from datetime import date, datetime, timedelta

from hdis_shared.base.settings import Settings
from hdis_shared.buyers.files import load_buyers
from hdis_shared.buyers.profile import Profile
from hdis_shared.property.deadline_rules import deadlines_of
from hdis_shared.property.deadlines import Deadline, Reminder
from hdis_shared.property.state import Property
from hdis_shared.property.store import PropertyStore

MORNING = timedelta(hours=9)  # when a day's reminders go, here and in a calendar


def open_deadlines(settings: Settings) -> list[tuple[Property, Deadline]]:
    """Everyone's that are not ticked. A faulty profile must not silence a closing, so the defaults stand in for it."""
    properties = PropertyStore(settings).properties()
    profiles = {buyer.id: buyer.profile for buyer in load_buyers(settings.buyers)[0]} if properties else {}
    return [
        (state, deadline)
        for state in properties
        for deadline in deadlines_of(state, profiles.get(state.buyer, Profile()))
        if not deadline.done
    ]


def reminding_day(now: datetime) -> date:
    """It turns over in the morning, so that nobody is woken at midnight."""
    return (now - MORNING).date()


def _only_planned(state: Property, now: datetime) -> bool:
    if not (accepted := state.details.accepted):
        return False
    return accepted.day > reminding_day(now) or bool(accepted.at and not accepted.is_over(now))


def owed_reminders(settings: Settings, now: datetime) -> list[Reminder]:
    """Those not yet published. Once the last day's reminder is due, the earlier one is no longer worth sending."""
    sent = PropertyStore(settings).reminded()
    due = (
        Reminder(
            buyer=state.buyer,
            property=state.token,
            deadline=deadline.name,
            due=deadline.due.day,
            days_ahead=1 if ahead <= 1 else 3,
            days_left=(deadline.due.day - now.date()).days,
            sample=settings.sample,
        )
        for state, deadline in open_deadlines(settings)
        if (ahead := (deadline.due.day - reminding_day(now)).days) <= 3
        and not (deadline.due.is_over(now) or _only_planned(state, now))
    )
    return [reminder for reminder in due if reminder.key() not in sent]
