"""Notifications in words: the messages themselves, and how a channel is doing. No message holds an amount."""

from collections.abc import Sequence
from datetime import datetime

from hdis_services.notify.models import Channel, Failure, Health, Message, Sender, Topic
from hdis_shared import events as e
from hdis_shared.base.formats import counted, day_name, listed, month_name
from hdis_shared.model.memo import MemoRecord
from hdis_shared.stores.feeds import PUBLISHERS
from hdis_shared.wording import call
from hdis_shared.wording.labels import ACTION_WORDS
from hdis_shared.wording.notices import SYNTHETIC

TOPIC_WORDS: dict[Topic, str] = {
    "call": "a changed call",
    "alerts": "market alerts",
    "deadlines": "deadlines",
    "stale": "data going stale",
    "sources": "a data source going down",
    "memo": "the weekly memo",
}
SENDER_WORDS: dict[Sender | None, str] = {
    "service": "Messages are being sent.",
    "page": "Messages are being sent by the program that shows the web page. While it is stopped, none go out.",
    None: "Nothing is being sent at the moment. What is waiting is kept until sending starts.",
}
_MOST_LINES = 30
_LONGEST_NAME = 40


def call_changed(event: e.DecisionChanged) -> Message:
    now = ACTION_WORDS[event.action]
    if event.previous is None:
        title, change = f"The first call is {now}", f"The call on {day_name(event.as_of)} is {now}."
    else:
        title = f"The call is now {now}"
        change = f"On {day_name(event.as_of)} the call changed from {ACTION_WORDS[event.previous]} to {now}."
    advice = [call.advice(event.action)] if event.turn in (None, "open", "waiting") else []
    return Message(title, "\n\n".join([change, " ".join(event.reasons), *advice]))


def alert_raised(event: e.AlertRaised) -> Message:
    return Message(
        event.message.partition(". ")[0].rstrip("."),
        f"{event.message} This is from the figures for {month_name(event.month)}. Any new call is sent separately.",
    )


def staleness(event: e.DataStale | e.DataFresh) -> Message:
    if isinstance(event, e.DataFresh):
        return Message("The market data is current again", "The call rests on recent figures once more.")
    return Message("The market data has gone stale", f"{event.message}\n\nThe Data page says what to fetch or add.")


def feed(event: e.FeedEvent) -> Message:
    publisher = PUBLISHERS.get(event.health.feed, event.health.feed)
    if isinstance(event, e.FeedRecovered):
        return Message(f"Figures from {publisher} can be fetched again", "There is nothing that you need to do.")
    return Message(
        f"Figures from {publisher} cannot be fetched",
        "The call uses the figures already stored, and fetching is tried again by itself. The Data page says more.",
    )


def memo(record: MemoRecord) -> Message:
    reissue = " It replaces the one written earlier that week." if record.issue > 1 else ""
    return Message(
        f"Memo for the week ending {day_name(record.week_ending)}: {ACTION_WORDS[record.action]}",
        f"The memo is attached.{reissue}",
    )


def summary(messages: Sequence[Message]) -> Message:
    """Oldest first. Of very many, the newest are listed."""
    lines = [f"- {message.title}" for message in messages[-_MOST_LINES:]]
    earlier = [f"{len(messages) - len(lines)} earlier ones are left out."] if len(messages) > len(lines) else []
    return Message(counted(len(messages), "update"), "\n".join([*earlier, *lines, "", "The web page has the reasons."]))


def test_message(channel: Channel) -> Message:
    return Message("This is a test", f"Messages from GTA-HDIS reach you here. You will hear of {topics(channel)}.")


def addressed(message: Message, whose: str | None) -> Message:
    """A title is one line, whatever a buyer is called."""
    name = " ".join((whose or "").split())[:_LONGEST_NAME]
    return message._replace(title=f"{name}: {message.title}") if name else message


def labelled(message: Message, *, sample: bool) -> Message:
    if not sample:
        return message
    return message._replace(title=f"[synthetic] {message.title}", body=f"{SYNTHETIC}\n\n{message.body}")


def channel_name(channel: Channel) -> str:
    return f"{channel.label} ({channel.kind})" if channel.label else channel.kind


def followed(buyer: str | None, name: str | None) -> str:
    return "every buyer" if buyer is None else name or "a buyer whose profile has gone"


def topics(channel: Channel) -> str:
    return listed(TOPIC_WORDS[topic] for topic in channel.topics)


def why_failed(failure: Failure) -> str:
    if failure.cause == "refused":
        cure = {
            **dict.fromkeys((401, 403), "Check the password or token"),
            **dict.fromkeys((400, 404, 405, 410), "Check the address"),
            413: "The memo is too large for it",
            429: "It has had too many messages for now",
        }.get(failure.status or 0, "The trouble seems to be at its end")
        return f"It refused the message (error {failure.status}). {cure}."
    return {
        "unreachable": "It could not be reached, or turned the message away. Check the server's name and the password.",
        "private": "Its address leads to a private network. Use a service on the public internet.",
        "slow": "It did not answer in time.",
        "unusable": "The message could not be made ready. If this goes on, remove the channel and add it again.",
    }[failure.cause]


def standing(health: Health) -> str:
    waiting = f" {counted(health.waiting, 'message')} {'is' if health.waiting == 1 else 'are'} waiting."
    if health.failure and health.failing_since:
        kept = f"{waiting} Nothing is lost: it is tried again by itself." if health.waiting else ""
        return f"Failing since {_moment(health.failing_since)}. {why_failed(health.failure)}{kept}"
    last = f"Last sent on {_moment(health.last_sent)}." if health.last_sent else "Nothing has been sent yet."
    return last + waiting if health.waiting else last


def _moment(moment: datetime) -> str:
    return f"{day_name(moment)} at {moment.hour % 12 or 12}:{moment:%M} {'a.m' if moment.hour < 12 else 'p.m'}"
