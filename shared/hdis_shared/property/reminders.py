"""Which reminders are owed, and the deadlines that they are about."""

from datetime import date

from hdis_shared.base.settings import Settings
from hdis_shared.buyers.files import load_buyers
from hdis_shared.buyers.profile import Profile
from hdis_shared.property.deadline_rules import deadlines_of
from hdis_shared.property.deadlines import Deadline, Reminder
from hdis_shared.property.state import Property
from hdis_shared.property.store import PropertyStore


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


def reminders_on(settings: Settings, today: date) -> list[Reminder]:
    """Sent or not. Once the last day's reminder is due, the earlier one is no longer worth sending."""
    return [
        Reminder(
            buyer=state.buyer,
            property=state.token,
            deadline=deadline.name,
            due=deadline.due.day,
            days_ahead=1 if left <= 1 else 3,
            days_left=left,
            sample=settings.sample,
        )
        for state, deadline in open_deadlines(settings)
        if 0 <= (left := (deadline.due.day - today).days) <= 3
    ]


def owed_reminders(settings: Settings, today: date) -> list[Reminder]:
    """Those that the service has not yet published."""
    sent = PropertyStore(settings).reminded()
    return [reminder for reminder in reminders_on(settings, today) if reminder.key() not in sent]
