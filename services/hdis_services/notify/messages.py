"""The message for an event, made when it is sent, so that it is still true after an outage."""

from collections.abc import Mapping
from contextlib import suppress

from hdis_services.notify import words
from hdis_services.notify.models import Attachment, Message
from hdis_shared import events as e
from hdis_shared.base import clock
from hdis_shared.base.errors import NotFoundError
from hdis_shared.base.settings import Settings
from hdis_shared.property.deadline_words import reminder_text
from hdis_shared.property.reminders import open_deadlines
from hdis_shared.stores.memos import list_memos, read_memo

MEMOS_KEPT = 4  # a channel that was down for months is sent only the latest


def message_for(event: e.Event, settings: Settings, names: Mapping[str, str]) -> Message | None:
    """None once it is out of date. A buyer in `names` is named in the title."""
    message = _plain(event, settings)
    whose = names.get(event.buyer) if isinstance(event, e.ForBuyer | e.DeadlineApproaching) else None
    return message and words.addressed(message, whose)


def _plain(event: e.Event, settings: Settings) -> Message | None:
    match event:
        case e.DecisionChanged():
            return words.call_changed(event)
        case e.AlertRaised():
            return words.alert_raised(event)
        case e.DataStale() | e.DataFresh():
            return words.staleness(event)
        case e.FeedEvent():
            return words.feed(event)
        case e.MemoPublished():
            return _memo(event, settings)
        case e.DeadlineApproaching():
            return _reminder(event, settings)
    raise TypeError(f"{event.subject} is not news")


def _memo(event: e.MemoPublished, settings: Settings) -> Message | None:
    for record in [record for record in list_memos(settings, event.buyer) if not record.replaced][:MEMOS_KEPT]:
        if (record.store, record.run) == (event.store, event.run):
            with suppress(NotFoundError):
                pdf = read_memo(settings, event.buyer, record.week_ending, record.issue, "pdf")
                return words.memo(record)._replace(attachment=Attachment(record.file_name("pdf"), pdf))
    return None


def _reminder(event: e.DeadlineApproaching, settings: Settings) -> Message | None:
    """The home may have been removed since, or the date moved or ticked off. The event itself names no home."""
    now, wanted = clock.now(), (event.property, event.deadline, event.due)
    for state, deadline in open_deadlines(settings):
        if (state.token, deadline.name, deadline.due.day) == wanted and not deadline.due.is_over(now):
            return Message(*reminder_text(state, deadline, now.date()))
    return None
