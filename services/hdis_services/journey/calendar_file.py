"""A property's deadlines as an iCalendar file."""

from datetime import UTC, datetime, timedelta

from hdis_services.journey.models.review import Review
from hdis_services.journey.words.property import planning, title
from hdis_shared.base.errors import UserError
from hdis_shared.property.deadline_words import AGREEMENT_RULES, TO_DO, deadline_reason
from hdis_shared.property.reminders import MORNING
from hdis_shared.wording.notices import SYNTHETIC


def calendar_of(review: Review) -> bytes:
    """Each deadline keeps its UID, so that importing the file again moves its event instead of adding another."""
    from icalendar import Alarm, Calendar, Event

    if not review.schedule:
        raise UserError("It has no deadline yet. Enter the day that the offer is accepted, or the closing day.")
    calendar = Calendar()
    calendar.add("prodid", "-//GTA-HDIS//Deadlines//EN")
    calendar.add("version", "2.0")
    for deadline in review.schedule:
        event, due = Event(), deadline.due.value
        event.add("uid", f"{review.token}-{deadline.name}@gta-hdis")
        event.add("dtstamp", review.history[-1].at.astimezone(UTC))
        event.add("sequence", len(review.history))
        event.add("summary", f"{'Sample: ' if review.sample else ''}{TO_DO[deadline.name]}: {title(review)}")
        notes = [SYNTHETIC if review.sample else "", planning(review), deadline_reason(deadline), AGREEMENT_RULES]
        event.add("description", "\n".join(filter(None, notes)))
        event.add("dtstart", due.astimezone(UTC) if isinstance(due, datetime) else due)
        if not isinstance(due, datetime):
            event.add("dtend", due + timedelta(days=1))
        for days in () if deadline.done or planning(review) else (3, 1):
            alarm = Alarm()
            alarm.add("action", "DISPLAY")
            alarm.add("description", TO_DO[deadline.name])
            alarm.add("trigger", timedelta(days=-days) + (timedelta() if deadline.due.at else MORNING))
            event.add_component(alarm)
        calendar.add_component(event)
    return bytes(calendar.to_ical())
