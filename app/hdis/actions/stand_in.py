"""Sending without a broker: the web page stands in for the notify service while that is not running."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from hdis.actions.decide import Request, situation
from hdis.home import FAULTS, Home
from hdis_services.journey import owed_reminders
from hdis_services.notify import Courier, News
from hdis_shared.base import clock
from hdis_shared.base.dates import week_ending
from hdis_shared.bus.logs import blame, log
from hdis_shared.events import DeadlineApproaching

PAUSE_SECONDS = 3


class StandIn:
    """It only reads the stores' outboxes. The services publish the same events later, and the courier knows them."""

    def __init__(self, home: Home) -> None:
        self.home, self.courier = home, Courier(home.settings)
        self._read_through = 0
        self._decided: Hashable = None
        self._reminded: set[Hashable] = set()

    def send(self) -> None:
        if self._is_needed():
            self.courier.store.beat("page")
            self.courier.dispatch()

    def gather(self) -> None:
        if self._is_needed():
            self._remind()
            with suppress(*FAULTS):  # the page itself says what is wrong with the data or a profile
                self._decide()
            self._read_ledger()

    def _is_needed(self) -> bool:
        return bool(self.courier.book.channels()) and not self.courier.store.is_alive("service")

    def _remind(self) -> None:
        channels = frozenset((each.id, each.topics) for each in self.courier.book.channels())
        for reminder in owed_reminders(self.home.settings, self.home.today()):
            if (reminder.key(), channels) not in self._reminded:
                self.courier.accept(DeadlineApproaching(**reminder.model_dump()), clock.now())
                self._reminded.add((reminder.key(), channels))

    def _decide(self) -> None:
        """For those who are followed: each Friday, and whenever the data, the policy or a profile changes."""
        if self.home.settings.sample:
            return
        followed = {channel.buyer for channel in self.courier.book.channels()}
        buyers = [buyer for buyer in self.home.profiles()[0] if followed & {None, buyer.id}]
        basis = self.home.basis()
        mark = (basis.store, basis.rows, basis.policy_hash, week_ending(basis.day), tuple(buyers))
        if mark == self._decided or not (buyers and basis.rows):
            return
        self.home.enrol()
        first = situation(self.home, Request(buyers[0].id))
        for case in (replace(first, buyer=buyer) for buyer in buyers):
            with suppress(*FAULTS):
                case.record(case.assess())
        self._decided = mark

    def _read_ledger(self) -> None:
        while unsent := self.home.ledger().unsent(after=self._read_through):
            for number, event in unsent:
                if isinstance(event, News):
                    self.courier.accept(event, clock.now())
                self._read_through = number


@contextmanager
def standing_in(home: Home) -> Iterator[None]:
    """Two threads, so that deciding for many buyers holds up no message."""
    stand_in, stop = StandIn(home), threading.Event()

    def repeat(work: Callable[[], None]) -> None:
        complaint = None
        while not stop.is_set():
            try:
                work()
            except Exception as error:
                if complaint != (complaint := blame(error)):
                    log.error("cannot send notifications", **complaint)
            stop.wait(PAUSE_SECONDS)

    for work in (stand_in.gather, stand_in.send):
        threading.Thread(target=repeat, args=(work,), daemon=True).start()
    try:
        yield
    finally:
        stop.set()
        stand_in.courier.store.rest("page")
