"""Fetch whatever is due, from all four publishers at once."""

import asyncio
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from datetime import datetime
from typing import NamedTuple

from filelock import FileLock, Timeout
from tqdm import tqdm

from hdis_services.ingest.feeds.http import new_client
from hdis_services.ingest.feeds.sources import Planner, Request
from hdis_services.ingest.feeds.visit import Context, Visit
from hdis_services.ingest.importer import Importer
from hdis_services.ingest.settings import IngestEnvironment
from hdis_shared.base import clock
from hdis_shared.base.dates import parse_month
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.policy.schema import Policy
from hdis_shared.stores.feeds import PUBLISHERS, Ask, FeedBook
from hdis_shared.stores.observations import ObservationStore
from hdis_shared.wording.formats import month_ranges

_POLL_SECONDS = 0.1
_BAR_FROM = 4  # files; fewer are no backfill


class Fetched(NamedTuple):
    feed: str
    added: int = 0
    error: str | None = None
    asked: int = 0  # requests made
    notes: tuple[str, ...] = ()
    retry_at: datetime | None = None  # the feed is left alone until then


def fetch_due(
    settings: Settings,
    store: ObservationStore,
    policy: Policy,
    *,
    now: Callable[[], datetime] = clock.now,
    progress: bool = False,
    stop: threading.Event | None = None,
) -> list[Fetched]:
    """For a service that calls every minute: only the feeds that had something to do are reported."""
    if settings.offline:
        return []
    fetcher = _Fetcher(settings, store, policy, now, progress=progress, attended=False, insist=False)
    return [result for result in asyncio.run(fetcher.run(list(PUBLISHERS), stop)) if result.asked or result.error]


def fetch_attended(
    settings: Settings, store: ObservationStore, policy: Policy, feeds: Sequence[str], *, insist: bool
) -> list[Fetched]:
    """For a person: waits for another fetch to finish, and reports every feed, a paused one included."""
    if settings.offline:
        raise UserError("HDIS_OFFLINE is set, so nothing was fetched. Unset it, or use `hdis import`.")
    fetcher = _Fetcher(settings, store, policy, clock.now, progress=True, attended=True, insist=insist)
    return asyncio.run(fetcher.run(feeds, None))


class _Fetcher:
    def __init__(
        self,
        settings: Settings,
        store: ObservationStore,
        policy: Policy,
        now: Callable[[], datetime],
        *,
        progress: bool,
        attended: bool,
        insist: bool,
    ) -> None:
        self._home, self._progress, self._attended = settings.home, progress, attended
        env = IngestEnvironment.read()
        self._context = Context(
            FeedBook(settings),
            Importer(store, policy, now().astimezone(clock.TORONTO).date()),
            settings.home / "downloads",
            now,
            env.fetch_timeout or IngestEnvironment.model_fields["fetch_timeout"].default,
            env.fetch_pause,
            insist,
        )

    async def run(self, feeds: Sequence[str], stop: threading.Event | None) -> list[Fetched]:
        visits = [Visit(feed, self._context) for feed in feeds]
        with ExitStack() as locks:
            tasks = [asyncio.create_task(self._visit(visit, locks)) for visit in visits]
            try:
                while not all(task.done() for task in tasks) and not (stop and stop.is_set()):
                    await asyncio.wait(tasks, timeout=_POLL_SECONDS)
            finally:
                for task in tasks:
                    task.cancel()
                outcomes = await asyncio.gather(*tasks, return_exceptions=True)
                await asyncio.get_running_loop().shutdown_default_executor()  # a file being stored is finished
        for outcome in outcomes:
            if isinstance(outcome, Exception):  # a bug, raised only now that the other feeds are done
                raise outcome
        return [self._result(visit) for visit in visits]

    async def _visit(self, visit: Visit, locks: ExitStack) -> None:
        lock = FileLock(self._home / f"fetch-{visit.feed}.lock")
        if not await self._acquire(lock, visit.feed):
            return
        locks.callback(lock.release)  # if cancelled: once any file being stored is finished
        try:
            await self._attend(visit)
        except UserError as error:
            visit.errors.append(str(error))
        lock.release()  # at once, or two fetches could each wait for a feed that the other has finished

    async def _attend(self, visit: Visit) -> None:
        if health := self._context.book.paused(visit.feed, self._context.now(), insist=self._context.insist):
            visit.errors += [f"{health.error}."] if self._attended and health.error else []
            return
        if requests := self._due(visit.feed):
            await self._ask_all(visit, requests)
        if visit.feed == "trreb" and (requests or self._attended):
            self._report_missing_issues(visit)

    async def _acquire(self, lock: FileLock, feed: str) -> bool:
        announced = False
        while True:
            try:
                lock.acquire(blocking=False)
            except Timeout:
                if not self._attended:
                    return False
                if not announced:
                    _say(f"{PUBLISHERS[feed]}: waiting for another fetch to finish")
                announced = True
                await asyncio.sleep(_POLL_SECONDS)
            else:
                return True

    def _plan(self, feed: str) -> tuple[list[Request], dict[str, Ask]]:
        importer = self._context.importer
        asks = self._context.book.asks(importer.store.id, feed)
        return Planner(importer.store, importer.policy, importer.today, asks).requests(feed), asks

    def _due(self, feed: str) -> list[Request]:
        """What failed last time goes last, the most recent failure last of all, so that probes take turns."""
        requests, asks = self._plan(feed)
        failed = {item: ask.at.timestamp() for item, ask in asks.items() if ask.outcome == "failed"}
        due = [request for request in requests if not self._context.resting(request, asks.get(request.item))]
        return sorted(due, key=lambda request: failed.get(request.item, 0))

    async def _ask_all(self, visit: Visit, requests: list[Request]) -> None:
        quiet = not self._progress or len(requests) < _BAR_FROM
        with tqdm(total=len(requests), desc=PUBLISHERS[visit.feed], unit="file", disable=quiet) as bar:
            async with new_client() as client:
                await visit.run(client, requests, bar.update)

    def _report_missing_issues(self, visit: Visit) -> None:
        """A missing issue is no failure, unless there are none at all: then the address has moved."""
        requests, asks = self._plan(visit.feed)
        absent = [r.item.split()[-1] for r in requests if r.item in asks and asks[r.item].outcome == "absent"]
        if len(absent) > 1 and not visit.errors and not self._context.importer.store.periods("sales", "condo"):
            visit.errors.append("no Market Watch issue was found. If they have moved, set HDIS_TRREB_URL.")
        elif absent:
            visit.notes.append(f"Not published, or not found: {month_ranges(map(parse_month, absent))}.")

    def _result(self, visit: Visit) -> Fetched:
        paused = self._context.book.paused(visit.feed, self._context.now())
        error = "\n".join(visit.errors) or None
        retry_at = paused.retry_at if paused else None
        return Fetched(visit.feed, visit.added, error, visit.asked, tuple(visit.notes), retry_at)


def _say(text: str) -> None:
    tqdm.write(text, file=sys.stderr)
