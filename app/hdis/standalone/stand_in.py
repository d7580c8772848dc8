"""Sending without a broker: the web page stands in for the notify service while that is not running."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from hdis.home import Home
from hdis_services.notify import Courier, News
from hdis_shared.base import clock
from hdis_shared.bus.logs import blame, log
from hdis_shared.events import BY_SUBJECT, DeadlineApproaching, Event, MemoPublished
from hdis_shared.property.reminders import owed_reminders
from hdis_shared.stores.feeds import FeedBook
from hdis_shared.stores.memos import buyer_folder, list_memos

PAUSE_SECONDS = 5


class StandIn:
    """Finds in the stores the events that the services would publish, and marks none as sent.

    If the services do start, they publish the same events under the same ids, and nobody is told twice.
    """

    def __init__(self, home: Home) -> None:
        self.home, self.courier = home, Courier(home.settings)
        self._read_through = 0
        self._shelves: dict[str, int] = {}
        self._taken: set[str] = set()

    def work(self) -> None:
        if not self.courier.book.channels() or self.courier.store.is_alive("service"):
            return
        self.courier.store.beat("page")
        try:
            self._read_ledger()
            self._read_shelves()
            self._take_current()
        finally:  # a store that cannot be read does not hold up what is already waiting
            self.courier.dispatch()

    def _read_ledger(self) -> None:
        while unsent := self.home.ledger().unsent(after=self._read_through):
            for number, event in unsent:
                if isinstance(event, News):
                    self.courier.accept(event, clock.now())
                self._read_through = number

    def _read_shelves(self) -> None:
        """A buyer's folder changes when a memo is filed in it."""
        settings = self.home.settings
        wanted = {channel.buyer for channel in self.courier.book.channels() if "memo" in channel.topics}
        for buyer in self.home.buyer_ids() if None in wanted else filter(None, wanted):
            folder = buyer_folder(settings, buyer)
            if folder.exists() and self._shelves.get(buyer) != (changed := folder.stat().st_mtime_ns):
                for memo in list_memos(settings, buyer)[:1]:
                    filed = datetime.fromtimestamp((settings.memos / memo.paths["pdf"]).stat().st_mtime, clock.TORONTO)
                    event = MemoPublished.model_validate(memo.model_dump() | {"files": tuple(memo.paths.values())})
                    self.courier.accept(event, filed)
                self._shelves[buyer] = changed

    def _take_current(self) -> None:
        """These are found afresh each time, so only the new ones are passed on."""
        found = {event.id: event for event in (*self._reminders(), *self._feed_news())}
        for event in found.values():
            if event.id not in self._taken and isinstance(event, News):
                self.courier.accept(event, clock.now())
        self._taken = set(found)

    def _reminders(self) -> Iterator[Event]:
        for reminder in owed_reminders(self.home.settings, clock.now()):
            yield DeadlineApproaching(**reminder.model_dump())

    def _feed_news(self) -> Iterator[Event]:
        for number, subject, health in FeedBook(self.home.settings).unsent() if self.home.feeds() else ():
            fields = {"store": self.home.store().id, "run": number, "sample": False, "health": health}
            yield BY_SUBJECT[subject].model_validate(fields)


@contextmanager
def standing_in(home: Home) -> Iterator[None]:
    stand_in, stop = StandIn(home), threading.Event()

    def repeat() -> None:
        complaint = None
        while not stop.is_set():
            try:
                stand_in.work()
            except Exception as error:
                if complaint != (complaint := blame(error)):
                    log.error("cannot send notifications", **complaint)
            stop.wait(PAUSE_SECONDS)

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        stop.set()
        stand_in.courier.store.rest("page")
