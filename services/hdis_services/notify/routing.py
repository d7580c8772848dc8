"""Which channels are told of an event."""

from collections.abc import Iterable
from datetime import datetime

from hdis_services.notify.models import Channel, Topic
from hdis_shared import events as e
from hdis_shared.base.dates import week_ending

News = (
    e.DecisionChanged
    | e.AlertRaised
    | e.DeadlineApproaching
    | e.DataStale
    | e.DataFresh
    | e.FeedDegraded
    | e.FeedRecovered
    | e.MemoPublished
)
TOPIC_OF: dict[type[e.Event], Topic] = {
    e.DecisionChanged: "call",
    e.AlertRaised: "alerts",
    e.DeadlineApproaching: "deadlines",
    e.DataStale: "stale",
    e.DataFresh: "stale",
    e.FeedDegraded: "sources",
    e.FeedRecovered: "sources",
    e.MemoPublished: "memo",
}


def audience(event: News, published_at: datetime, channels: Iterable[Channel], now: datetime) -> list[str]:
    """Those that follow its buyer and topic, and were there when it happened.

    One that seems to have been added in the future was added by a wrong clock, so it is told.
    """
    return [
        channel.id
        for channel in channels
        if TOPIC_OF[type(event)] in channel.topics
        and (isinstance(event, e.FeedEvent) or channel.buyer in (None, event.buyer))
        and (channel.added_at > now or not _predates(event, published_at, channel.added_at))
    ]


def _predates(event: News, published_at: datetime, added_at: datetime) -> bool:
    """What commands recorded while the services were off is published late, so the event's own time counts too."""
    happened_at = None
    match event:
        case e.Recorded():
            happened_at = event.recorded_at
        case e.FeedDegraded():
            happened_at = event.health.retry_at
        case e.FeedRecovered():
            happened_at = event.health.last_success
        case e.MemoPublished(sample=False) if event.week_ending < week_ending(added_at.date()):
            return True
    return min(published_at, happened_at or published_at) < added_at
