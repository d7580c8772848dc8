"""Every service in one event loop. An event goes straight to its handler, and is done with when that returns."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from functools import partial
from importlib import import_module
from typing import cast

from hdis.home import Home
from hdis_services.ingest import Downloads
from hdis_shared import events
from hdis_shared.base import clock
from hdis_shared.base.errors import StoreError, UserError
from hdis_shared.base.text import digest
from hdis_shared.bus.client import Arrival, Bus
from hdis_shared.bus.logs import blame, log
from hdis_shared.bus.service import Chore, Service
from hdis_shared.bus.settings import BusSettings
from hdis_shared.bus.tasks import end
from hdis_shared.bus.topology import ROUTES
from hdis_shared.events.base import E
from hdis_shared.stores.memos import list_memos

TICK_SECONDS = 0.5
RETRY_SECONDS = 20
_BLOBS_KEPT = 4  # two runs' worth


class Services:
    def __init__(self, home: Home, downloads: Downloads) -> None:
        self.home, self.ledger = home, home.ledger(create=True)
        self.faults: dict[Hashable, Exception] = {}  # of each piece of work that has not succeeded since
        self.last: dict[str, events.Event] = {}
        self.blobs: dict[str, bytes] = {}
        self._retries: dict[Hashable, events.Event] = {}
        self._version = ""
        self._services: list[Service] = []
        for name in ROUTES:
            bind = import_module(f"hdis_services.{name}.service").bind
            self._services.append(
                bind(_LocalBus(name, self), home.settings, *([downloads] if name == "ingest" else []))
            )
        self._handlers = {subject: handle for each in self._services for subject, handle in each.handlers.items()}
        self._chores = [chore for each in self._services for chore in each.chores]
        self._chores.append(Chore(self._retry, RETRY_SECONDS, eager=False))

    async def run(self, goes_on: Callable[[], bool]) -> None:
        """Whatever is cut short is still in an outbox, or still due."""
        work = {asyncio.create_task(each) for each in (self._catch_up(), *map(self._repeat, self._chores))}
        try:
            while goes_on():
                self._version = await asyncio.to_thread(self.home.version)
                await asyncio.sleep(TICK_SECONDS)
        finally:
            await end(work)
            for service in self._services:
                service.on_stop()

    async def once(self) -> None:
        """Each chore, in the order of a run."""
        for chore in self._chores:
            await self._attempt(chore, chore.work)
        if not self.faults:
            await self._catch_up()

    async def deliver(self, event: events.Event) -> None:
        """A public event stays in its outbox if this fails. Any other is tried again, and holds up no other buyer."""
        self.last[event.subject] = event
        if isinstance(event, events.PUBLIC):
            await self._handlers[event.subject](event)
            await asyncio.to_thread(self.ledger.hold, event)
        elif event.subject in self._handlers:
            key = event.subject, event.scope
            self._retries.pop(key, None)
            if not await self._attempt(key, partial(self._handle, event)):
                self._retries[key] = event

    async def _handle(self, event: events.Event) -> None:
        try:
            await self._handlers[event.subject](event)
        except UserError as error:  # too little data, say, which the buyer's own page explains
            if isinstance(error, StoreError) or isinstance(event, events.RegretScored | events.DecisionMade):
                raise

    async def _attempt(self, key: Hashable, work: Callable[[], Awaitable[None]]) -> bool:
        try:
            await work()
        except Exception as error:
            if key not in self.faults:
                log.error("background work failed", **blame(error))
            self.faults[key] = error
        else:
            self.faults.pop(key, None)
        return key not in self.faults

    async def _repeat(self, chore: Chore) -> None:
        while True:
            seen = self._version
            worked = await self._attempt(chore, chore.work)
            until = time.monotonic() + (chore.pause if worked else min(chore.pause, RETRY_SECONDS))
            while (left := until - time.monotonic()) > 0 and not (chore.eager and seen != self._version):
                await asyncio.sleep(min(left, TICK_SECONDS))

    async def _retry(self) -> None:
        for key in list(self._retries):
            if event := self._retries.get(key):
                await self.deliver(event)

    async def _catch_up(self) -> None:
        while not await self._attempt("memos", self._file_missing_memos):
            await asyncio.sleep(RETRY_SECONDS)

    async def _file_missing_memos(self) -> None:
        """A decision that had left the outbox when the services stopped may never have reached the memo's handler."""
        while self.ledger.unsent(1):
            await asyncio.sleep(TICK_SECONDS)
        present = set(self.home.buyer_ids())
        for entry in self.ledger.latest():
            filed = list_memos(self.home.settings, entry.call.buyer, entry.week.week_ending)
            if entry.call.buyer in present and not (filed and filed[0].action == entry.call.action):
                await self.deliver(self.ledger.made(entry))


class _LocalBus(Bus):
    has_broker = False

    def __init__(self, service: str, services: Services) -> None:
        super().__init__(service, BusSettings.from_env(services.home.settings))
        self._services = services

    async def publish(self, event: events.Event, *, told: bool = False) -> None:
        await self._services.deliver(event)

    async def last(self, kind: type[E]) -> E | None:
        return cast(E | None, self._services.last.get(kind.subject))

    def arrival(self) -> Arrival:
        return Arrival(clock.now(), told=False)

    async def put(self, data: bytes) -> str:
        name, blobs = digest(data), self._services.blobs
        blobs[name] = blobs.pop(name, data)
        if len(blobs) > _BLOBS_KEPT:
            del blobs[next(iter(blobs))]
        return name

    async def get(self, name: str) -> bytes:
        return self._services.blobs[name]
