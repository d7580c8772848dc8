"""Looks at start and every minute, and publishes market.snapshot when a decision could have changed."""

import asyncio
import threading
from datetime import date
from typing import NamedTuple

from nats.js.errors import NotFoundError
from prometheus_client import REGISTRY
from pydantic import ValidationError

from hdis_services.ingest import sample
from hdis_services.ingest.feeds.fetch import fetch_due
from hdis_services.ingest.gauges import IngestGauges
from hdis_services.ingest.inbox import sweep
from hdis_services.ingest.local import local_source
from hdis_services.ingest.settings import IngestEnvironment
from hdis_services.ingest.step import all_freshness, fingerprint, run_date
from hdis_shared import events
from hdis_shared.base import clock
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import digest
from hdis_shared.bus import metrics
from hdis_shared.bus.client import Bus
from hdis_shared.bus.logs import blame, log
from hdis_shared.bus.service import Service
from hdis_shared.bus.topology import INTERNAL_STREAM
from hdis_shared.buyers.files import load_buyers
from hdis_shared.buyers.placing import with_local
from hdis_shared.data import observations
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.health import SnapshotRef
from hdis_shared.policy.loading import load_policy
from hdis_shared.policy.schema import Policy
from hdis_shared.stores.enrolling import enrol
from hdis_shared.stores.feeds import FeedBook
from hdis_shared.stores.ledger import Ledger
from hdis_shared.stores.observations import ObservationStore


def bind(bus: Bus, settings: Settings) -> Service:
    ingest = _Ingest(bus, settings)
    pause = max(0.02, IngestEnvironment.read().look_seconds)
    service = Service(bus, on_stop=ingest.stopping.set)
    service.every(pause)(ingest.look)
    if not settings.offline:
        service.every(pause)(ingest.fetch)
    return service


class _Due(NamedTuple):
    """What one look found: the run that should be on the bus."""

    failures: list[events.AssessmentFailed]
    snapshot: events.MarketSnapshot | None = None
    blobs: tuple[bytes, ...] = ()


class _Ingest:
    def __init__(self, bus: Bus, settings: Settings) -> None:
        self.bus, self.settings = bus, settings
        self.store, self.book = ObservationStore(settings.observations_db), FeedBook(settings)
        self.gauges = IngestGauges(self.book)
        REGISTRY.register(self.gauges)
        self.stopping = threading.Event()
        self.pinned = sample.LAST_DATE if settings.sample else None
        if settings.sample:
            sample.seed(self.store)
        # A half-finished first download, new or resumed, would be decided on as if that were all the data.
        unfilled = not self.store.size() or (bool(self.book.health()) and not self.store.last_run())
        self.backfilling = unfilled and not settings.offline
        self.dataset, self.encoded, self.version = Dataset([]), observations.encode([]), -1
        self.looking = asyncio.Lock()
        self.reported, self.enrol_error = 0, ""

    async def fetch(self) -> None:
        """What a decision needs comes first, so that the first call need not wait for years of old issues."""
        for older in (False, True):
            if not self.stopping.is_set():
                await self._fetch(older=older)

    async def _fetch(self, *, older: bool) -> None:
        try:
            policy = load_policy(self.settings.policy_file)
            results = await asyncio.to_thread(
                fetch_due, self.settings, self.store, policy, now=clock.now, older=older, stop=self.stopping
            )
        except UserError as error:
            log.error("cannot fetch", reason=str(error))
            results = []
        finally:
            self.backfilling = False
        for result in results:
            (log.warning if result.error else log.info)(
                "fetched", feed=result.feed, added=result.added, error=result.error
            )
        if results:
            await self.look()

    async def look(self) -> None:
        async with self.looking:
            with metrics.DURATION.labels("ingest").time():
                await self._send_feed_events()
                last = await self._last_on_bus()
                await self._publish(await asyncio.to_thread(self._survey, last), last)
            metrics.HANDLED.labels("ingest", "ok").inc()

    async def _publish(self, due: _Due, last: events.MarketSnapshot | None) -> None:
        for failure in due.failures:
            if failure.run != self.reported:
                await self.bus.publish(failure)
                log.warning("no decision; `hdis decide` gives the reason", buyer=failure.buyer)
        self.reported = due.failures[0].run if due.failures else 0
        # Asking the bus, not our own notes, also covers a crash before publishing and a bus that was wiped.
        if due.snapshot and (last is None or last.run != due.snapshot.run):
            for blob in due.blobs:
                await self.bus.put(blob)
            await self.bus.publish(due.snapshot)
            log.info("run started", correlation_id=due.snapshot.correlation_id)

    def _survey(self, last: events.MarketSnapshot | None) -> _Due:
        day = self.pinned or run_date(clock.today(), last.as_of if last else None)
        recorded = Ledger(self.settings.ledger_db, create=False).last_run(self.store.id)
        used = max(last.run if last else 0, recorded)
        self._enrol()
        try:
            policy = load_policy(self.settings.policy_file)
            buyers, refused = load_buyers(self.settings.buyers)
        except UserError as error:
            self.gauges.refused_files = 1
            run = self.store.start_run(day, f"refused: {error}", at_least=used)
            return _Due([self._failure(run.number, str(error), None)])
        self._read_inbox(policy, day)
        if self.backfilling:
            return _Due([])
        if (version := self.store.version()) != self.version:
            self.dataset = Dataset(self.store.observations())
            self.encoded = observations.encode(self.dataset.observations)
            self.version = version
        snapshot = SnapshotRef(rows=len(self.dataset.observations), sha256=digest(self.encoded))
        source = local_source(self.settings)
        buyers = [with_local(source, buyer, day) for buyer in buyers]
        profiles, feeds = events.BUYERS.dump_json(buyers, exclude_defaults=True), self.book.health()
        self.gauges.refused_files, self.gauges.freshness = len(refused), all_freshness(self.dataset, day, policy)
        mark = fingerprint(self.dataset, snapshot, day, policy, profiles, refused, feeds)
        run = self.store.start_run(day, mark, at_least=used)
        event = events.MarketSnapshot(
            store=self.store.id,
            run=run.number,
            sample=self.settings.sample,
            policy=policy,
            snapshot=snapshot,
            as_of=run.as_of,
            areas=tuple(sorted({buyer.profile.area for buyer in buyers})) or ("gta",),
            buyers=digest(profiles),
            feeds=tuple(feeds),
        )
        failures = [self._failure(run.number, reason, buyer) for buyer, reason in refused.items()]
        return _Due(failures, event, (self.encoded, profiles))

    def _enrol(self) -> None:
        """Failing this, buyers are still known by their file names."""
        try:
            enrol(self.settings)
        except UserError as error:
            if str(error) != self.enrol_error:
                log.warning("cannot write down the buyers' ids", **blame(error))
            self.enrol_error = str(error)

    def _read_inbox(self, policy: Policy, day: date) -> None:
        for result in sweep(self.settings, self.store, policy, day):
            if result.error:
                log.warning("inbox file refused; `hdis status` gives the reason", file=result.name)
            else:
                log.info("inbox file read", file=result.name, added=result.added)

    def _failure(self, run: int, reason: str, buyer: str | None) -> events.AssessmentFailed:
        return events.AssessmentFailed(
            store=self.store.id, run=run, sample=self.settings.sample, service="ingest", buyer=buyer, reason=reason
        )

    async def _last_on_bus(self) -> events.MarketSnapshot | None:
        try:
            stored = await self.bus.js.get_last_msg(INTERNAL_STREAM, events.MarketSnapshot.subject)
            last = events.MarketSnapshot.model_validate_json(stored.data or b"")
        except (NotFoundError, ValidationError):
            return None
        return last if last.store == self.store.id else None

    async def _send_feed_events(self) -> None:
        for number, subject, health in await asyncio.to_thread(self.book.unsent):
            kind = events.FeedDegraded if subject == events.FeedDegraded.subject else events.FeedRecovered
            await self.bus.publish(kind(store=self.store.id, run=number, sample=self.settings.sample, health=health))
            await asyncio.to_thread(self.book.mark_sent, number)
