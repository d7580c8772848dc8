"""Looks at start and every minute, and starts a run for the buyers whose decision could have changed."""

import asyncio
import threading
import time
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from nats.js.errors import NotFoundError
from pydantic import ValidationError

from hdis_services.ingest import sample
from hdis_services.ingest.batches import is_batch_open
from hdis_services.ingest.downloads import Downloads
from hdis_services.ingest.feeds.terms import HOW_TO_ACCEPT, awaiting_terms, terms_lines
from hdis_services.ingest.gauges import IngestGauges
from hdis_services.ingest.inbox import sweep
from hdis_services.ingest.local import local_source
from hdis_services.ingest.settings import IngestEnvironment
from hdis_services.ingest.step import all_freshness, market_mark, run_date
from hdis_shared import events
from hdis_shared.base import clock
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import digest
from hdis_shared.base.toml_file import read_content
from hdis_shared.bus import metrics
from hdis_shared.bus.client import Bus
from hdis_shared.bus.logs import blame, log
from hdis_shared.bus.service import Service
from hdis_shared.buyers.files import ProfileFile, profile_files
from hdis_shared.buyers.placing import with_local
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.buyers.saving import as_toml
from hdis_shared.data import observations
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.health import SnapshotRef
from hdis_shared.policy.loading import load_policy
from hdis_shared.policy.schema import Policy
from hdis_shared.stores.enrolling import enrol
from hdis_shared.stores.feeds import FeedBook
from hdis_shared.stores.ledger import Ledger
from hdis_shared.stores.observations import ObservationStore

_BATCH_SECONDS = 0.2
_FILLING_IN_SECONDS = 3600


def bind(bus: Bus, settings: Settings, downloads: Downloads | None = None) -> Service:
    ingest = _Ingest(bus, settings, downloads or Downloads(settings))
    pause = max(0.02, IngestEnvironment.read().look_seconds)
    service = Service(bus, on_stop=ingest.stopping.set)
    service.collectors.append(ingest.gauges)
    service.every(pause)(ingest.look)
    if not settings.offline:
        service.every(pause, eager=False)(ingest.fetch)
    return service


class _Found(NamedTuple):
    """What one look found, and the run to start if one is needed."""

    failures: list[events.AssessmentFailed]
    snapshot: events.MarketSnapshot | None = None
    blobs: tuple[bytes, ...] = ()


class _Ingest:
    def __init__(self, bus: Bus, settings: Settings, downloads: Downloads) -> None:
        self.bus, self.settings, self.downloads = bus, settings, downloads
        self.store, self.book = ObservationStore(settings.observations_db), FeedBook(settings)
        self.gauges = IngestGauges(self.book)
        self.stopping = threading.Event()
        self.pinned = sample.LAST_DATE if settings.sample else None
        if settings.sample:
            sample.seed(self.store)
        # A first download, new or resumed, is waited for even before it has begun.
        unfilled = not self.store.size() or (bool(self.book.health()) and not self.store.last_run())
        self.backfilling = unfilled and not settings.offline
        self.dataset, self.encoded, self.version = Dataset([]), observations.encode([]), -1
        self.looking = asyncio.Lock()
        self.reported: list[events.AssessmentFailed] = []
        self.enrol_error = ""
        self.waiting: list[str] | None = None  # for their terms, as last logged

    async def fetch(self) -> None:
        for older in (False, True):
            if not self.stopping.is_set():
                await self._fetch(older=older)

    async def _fetch(self, *, older: bool) -> None:
        results, waited = [], self.backfilling
        try:
            if self.bus.has_broker:
                await self._say_what_waits()
            if self.bus.has_broker or self.book.health():  # the page downloads nothing until someone has asked once
                results = await asyncio.to_thread(self.downloads.due, self.stopping, older=older)
        except UserError as error:
            log.error("cannot fetch", reason=str(error))
        finally:
            self.backfilling = False
        for result in results:
            (log.warning if result.error else log.info)(
                "fetched", feed=result.feed, added=result.added, error=result.error
            )
        if results or waited:
            await self.look()

    async def _say_what_waits(self) -> None:
        """Once, and again if it changes."""
        waiting = await asyncio.to_thread(awaiting_terms, self.settings)
        if waiting != self.waiting and (waiting or not self.book.health()):
            log.info("the publishers' terms, in short", terms=terms_lines())
        if waiting and waiting != self.waiting:
            log.warning(f"not fetched until their terms are accepted. {HOW_TO_ACCEPT}", feeds=waiting)
        self.waiting = waiting

    async def look(self) -> None:
        async with self.looking:
            with metrics.DURATION.labels("ingest").time():
                await self._send_feed_events()
                last, carried = await self._last_run()
                while (found := await asyncio.to_thread(self._survey, last, carried)) is None:
                    await asyncio.sleep(_BATCH_SECONDS)
                await self._publish(found)
            metrics.HANDLED.labels("ingest", "ok").inc()

    async def _publish(self, found: _Found) -> None:
        for failure in found.failures:
            if failure not in self.reported:
                await self.bus.publish(failure)
                log.warning("no decision; `hdis decide` gives the reason", buyer=failure.buyer)
        self.reported = found.failures
        if found.snapshot:
            for blob in found.blobs:
                await self.bus.put(blob)
            await self.bus.publish(found.snapshot)
            log.info("run started", correlation_id=found.snapshot.correlation_id)

    def _survey(self, last: events.MarketSnapshot | None, carried: list[Buyer]) -> _Found | None:
        """None if it must look again, because the home is being changed. `carried` are the last run's buyers."""
        if is_batch_open(self.settings):
            return None
        day = self.pinned or run_date(clock.today(), last.as_of if last else None)
        ledger, numbered = Ledger(self.settings.ledger_db, create=False), self.store.last_run()
        used = max(last.run if last else 0, ledger.last_run(self.store.id))
        self._enrol()
        try:
            policy, roster = load_policy(self.settings.policy_file), profile_files(self.settings.buyers)
        except UserError as error:
            self.gauges.refused_files = 1
            run = self.store.start_run(day, f"refused: {error}", at_least=used)
            return _Found([self._failure(run.number, str(error), None)])
        self._read_inbox(policy, day)
        if self.backfilling:
            return _Found([])
        if (version := self.store.version()) != self.version:
            self.dataset = Dataset(self.store.observations())
            self.encoded = observations.encode(self.dataset.observations)
            self.version = version
        snapshot, feeds = (
            SnapshotRef(rows=len(self.dataset.observations), sha256=digest(self.encoded)),
            self.book.health(),
        )
        refused = {file.id: file.error for file in roster if file.error}
        self.gauges.refused_files, self.gauges.freshness = len(refused), all_freshness(self.dataset, day, policy)
        mark, source = market_mark(self.dataset, snapshot, day, policy, feeds), local_source(self.settings)
        ready = [file for file in roster if not (file.error or _is_filling_in(file, ledger))]
        due = ledger.due(mark, [with_local(source, file.buyer(), day) for file in ready])
        areas = tuple(sorted({file.profile.area for file in ready})) or ("gta",)

        def failures(run: int) -> list[events.AssessmentFailed]:
            return [self._failure(run, reason, buyer) for buyer, reason in refused.items()]

        # Those who are due are already on their way, unless a command has numbered a later run.
        on_its_way = {buyer.id: buyer for buyer in carried} if last and last.run >= numbered else {}
        if last and (last.market_mark, last.areas) == (mark, areas) and all(on_its_way.get(b.id) == b for b in due):
            return _Found(failures(last.run))
        profiles = events.BUYERS.dump_json(due, exclude_defaults=True)
        run = self.store.start_run(day, digest(f"{mark} {areas}".encode() + profiles), at_least=used)
        if run.number > max(numbered, used) + 1 or is_batch_open(self.settings):
            return None  # what was read before a save must not be recorded after it
        event = events.MarketSnapshot(
            store=self.store.id,
            run=run.number,
            sample=self.settings.sample,
            policy=policy,
            snapshot=snapshot,
            market_mark=mark,
            as_of=run.as_of,
            areas=areas,
            buyers=digest(profiles),
            feeds=tuple(feeds),
        )
        return _Found(failures(run.number), event, (self.encoded, profiles))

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

    async def _last_run(self) -> tuple[events.MarketSnapshot | None, list[Buyer]]:
        """Asking the bus, not our own notes, also covers a crash before publishing and a bus that was wiped."""
        with suppress(NotFoundError, ValidationError):
            if (last := await self.bus.last(events.MarketSnapshot)) and last.store == self.store.id:
                return last, events.BUYERS.validate_json(await self.bus.get(last.buyers))
        return None, []

    async def _send_feed_events(self) -> None:
        for number, subject, health in await asyncio.to_thread(self.book.unsent):
            kind = events.FeedDegraded if subject == events.FeedDegraded.subject else events.FeedRecovered
            await self.bus.publish(kind(store=self.store.id, run=number, sample=self.settings.sample, health=health))
            await asyncio.to_thread(self.book.mark_sent, number)


def _is_filling_in(file: ProfileFile, ledger: Ledger) -> bool:
    """Someone who was just added by name would otherwise get a first call and memo on numbers that are not theirs."""
    if not file.profile.name or file.profile != Profile(name=file.profile.name) or ledger.latest(file.id):
        return False
    untouched = read_content(file.path).startswith(as_toml(file.profile).rstrip().encode())
    return untouched and abs(time.time() - file.path.stat().st_mtime) < _FILLING_IN_SECONDS
