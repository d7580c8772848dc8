"""Takes news in, and gets it to each channel at least once. The service and the web page both run one."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from filelock import FileLock, Timeout

from hdis_services.notify import transport, words
from hdis_services.notify.channels import ChannelBook
from hdis_services.notify.messages import message_for
from hdis_services.notify.models import Failure, Message, SecretChannel
from hdis_services.notify.routing import TOPIC_OF, News, audience
from hdis_services.notify.store import NotificationStore, QueuedMessage
from hdis_shared.base import clock
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.bus.logs import blame, log
from hdis_shared.buyers.files import profile_files

FIRST_RETRY = timedelta(seconds=10)  # each later one waits twice as long, up to the store's longest wait
MOST_AT_ONCE = 64  # channels being sent to, of which failing ones may be half
MOST_SINGLY = 10  # more than this, as when an adviser's buyers all change at once, go as one summary
AFTER_SUMMARY = 6  # first retries, so a minute: the rest that lets the next summary gather


class _Parcel(NamedTuple):
    ids: list[int]
    message: Message


class Courier:
    def __init__(self, settings: Settings, first_retry: timedelta = FIRST_RETRY) -> None:
        self.settings, self.first_retry = settings, first_retry
        self.book, self.store = ChannelBook(settings), NotificationStore(settings)
        self.counts = {"sent": 0, "failed": 0, "expired": 0}
        self._counting = threading.Lock()
        self._threads: dict[str, threading.Thread] = {}
        self._summed_up: dict[str, datetime] = {}

    def accept(self, event: News, published_at: datetime) -> None:
        """On disk when it returns."""
        if channels := audience(event, published_at, self.book.channels(), clock.now()):
            self.store.add(event, channels)

    def dispatch(self) -> None:
        """Starts on each channel that has something due, in a thread of its own, so that none waits for another."""
        self._threads = {channel: thread for channel, thread in self._threads.items() if thread.is_alive()}
        now, rest = clock.now(), AFTER_SUMMARY * self.first_retry
        resting = {channel for channel, since in list(self._summed_up.items()) if abs(now - since) < rest}
        if not (due := self.store.due() - set(self._threads) - resting):
            return
        channels = {channel.id: channel for channel in self.book.channels()}
        for removed in due - set(channels):
            self.store.forget(removed)
        failing = {channel for channel, health in self.store.health().items() if health.failures}
        names = self._names()
        for channel in sorted(due & set(channels), key=failing.__contains__):
            if len(self._threads) < (MOST_AT_ONCE // 2 if channel in failing else MOST_AT_ONCE):
                thread = threading.Thread(
                    None, self._serve, f"channel {channel}", (channels[channel], names), daemon=True
                )
                self._threads[channel] = thread
                thread.start()

    def join(self, seconds: float | None = None) -> None:
        """Waits for the sending that has begun."""
        for thread in list(self._threads.values()):
            thread.join(seconds)

    def test(self, channel: SecretChannel) -> Failure | None:
        """Sends a test message now. If it goes, so will whatever was waiting."""
        message = words.test_message(channel)
        failure = self._send(channel, message)
        self.store.note(channel.id, failure)
        if not failure:
            self.store.try_again(channel.id, timedelta())
        return failure

    def _send(self, channel: SecretChannel, message: Message) -> Failure | None:
        labelled = words.labelled(message, sample=self.settings.sample)
        return transport.send(channel.url, labelled, only_public=channel.public_only)

    def _serve(self, channel: SecretChannel, names: Mapping[str, str]) -> None:
        """The lock keeps out another process's courier, and is let go even if this one is killed."""
        try:
            with suppress(Timeout), FileLock(self.store.folder / f"{channel.id}.lock", timeout=0):
                self._empty(channel, names if channel.buyer is None else {})
        except Exception as error:
            log.error("cannot prepare a notification", channel=channel.id, **blame(error))
            with suppress(UserError):
                self._failed(channel, Failure(cause="unusable"))

    def _empty(self, channel: SecretChannel, names: Mapping[str, str]) -> None:
        for parcel in self._parcels(self.store.waiting(channel.id), names):
            if failure := self._send(channel, parcel.message):
                self._failed(channel, failure)
                return
            self.store.finish(parcel.ids, "sent")
            self.store.note(channel.id, None)
            self._count("sent", len(parcel.ids))
            if len(parcel.ids) > 1:
                self._summed_up[channel.id] = clock.now()

    def _parcels(self, waiting: Sequence[QueuedMessage], names: Mapping[str, str]) -> Iterator[_Parcel]:
        """Deadlines first, as they cannot wait. Memos last, so that a file too big for a channel holds up nothing."""
        deadlines = [each for each in waiting if TOPIC_OF[type(each.event)] == "deadlines"]
        memos = [each for each in waiting if TOPIC_OF[type(each.event)] == "memo"]
        others = [each for each in waiting if TOPIC_OF[type(each.event)] not in ("deadlines", "memo")]
        yield from self._current(deadlines, names)
        news = list(self._current(others, names))
        if len(news) > MOST_SINGLY:
            news = [_Parcel([each.id for each in others], words.summary([parcel.message for parcel in news]))]
        yield from news
        yield from self._current(memos, names)

    def _current(self, waiting: Sequence[QueuedMessage], names: Mapping[str, str]) -> Iterator[_Parcel]:
        for each in waiting:
            if message := message_for(each.event, self.settings, names):
                yield _Parcel([each.id], message)
            else:
                self.store.finish([each.id], "expired")
                self._count("expired")

    def _failed(self, channel: SecretChannel, failure: Failure) -> None:
        failures = self.store.note(channel.id, failure)
        self.store.try_again(channel.id, self.first_retry * 2 ** min(failures - 1, 20))
        self._count("failed")
        if failures == 1:
            log.warning("a channel is failing; `hdis notify list` says how", channel=channel.id, cause=failure.cause)

    def _names(self) -> dict[str, str]:
        """A channel that follows everyone needs to know who a message is about, unless there is only one."""
        with suppress(UserError):
            files = profile_files(self.settings.buyers)
            return {file.id: file.label for file in files} if len(files) > 1 else {}
        return {}

    def _count(self, outcome: str, number: int = 1) -> None:
        with self._counting:
            self.counts[outcome] += number
