"""Fetch whatever is due, from all the publishers at once."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from datetime import datetime
from itertools import count

from filelock import FileLock, Timeout

from hdis_services.ingest.feeds.http import new_client
from hdis_services.ingest.feeds.outcome import Fetched, Progress
from hdis_services.ingest.feeds.sources import FeedRequest, Planner
from hdis_services.ingest.feeds.terms import awaiting_terms
from hdis_services.ingest.feeds.visit import Context, FeedVisit
from hdis_services.ingest.importer import Importer
from hdis_services.ingest.settings import IngestEnvironment
from hdis_shared.base import clock
from hdis_shared.base.dates import parse_month
from hdis_shared.base.errors import UserError
from hdis_shared.base.formats import month_ranges
from hdis_shared.base.settings import Settings
from hdis_shared.policy.schema import Policy
from hdis_shared.stores.feeds import Ask, FeedBook
from hdis_shared.stores.observations import ObservationStore

_POLL_SECONDS = 0.1


class Fetcher:
    def __init__(
        self,
        settings: Settings,
        store: ObservationStore,
        policy: Policy,
        now: Callable[[], datetime],
        *,
        older: bool,
        attended: bool = False,
        insist: bool = False,
        on_progress: Callable[[Progress], object] | None = None,
    ) -> None:
        self._home, self._older, self._attended = settings.home, older, attended
        self._awaiting = awaiting_terms(settings)
        self._tell = on_progress or (lambda _: None)
        env = IngestEnvironment.read()
        self._context = Context(
            FeedBook(settings),
            Importer(store, policy, now().astimezone(clock.TORONTO).date()),
            settings.home / "downloads",
            now,
            env.patience,
            env.fetch_pause,
            insist,
            # A person's second round does not ask again for what their first has just tried.
            lambda request: attended and (request.older or not older),
        )

    def run(self, feeds: Sequence[str], stop: threading.Event | None) -> list[Fetched]:
        return asyncio.run(self._run(feeds, stop))

    async def _run(self, feeds: Sequence[str], stop: threading.Event | None) -> list[Fetched]:
        visits = [FeedVisit(feed, self._context) for feed in feeds]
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

    async def _visit(self, visit: FeedVisit, locks: ExitStack) -> None:
        if visit.feed in self._awaiting:
            visit.awaits_terms = True
            visit.errors += ["not fetched, as its terms have not been accepted."] if self._attended else []
            return
        lock = FileLock(self._home / f"fetch-{visit.feed}.lock")
        if not await self._acquire(lock, visit.feed):
            return
        locks.callback(lock.release)  # if cancelled: once any file being stored is finished
        try:
            await self._attend(visit)
        except UserError as error:
            visit.errors.append(str(error))
        lock.release()  # at once, or two fetches could each wait for a feed that the other has finished

    async def _attend(self, visit: FeedVisit) -> None:
        if health := self._context.book.paused(visit.feed, self._context.now(), insist=self._context.insist):
            visit.errors += [f"{health.error}."] if self._attended and health.error else []
            return
        due = self._due(visit.feed)
        requests = [request for request in due if self._older or not request.older]
        visit.older = len(due) - len(requests)
        if requests:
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
                    self._tell(Progress(feed, 0, 0, waiting=True))
                announced = True
                await asyncio.sleep(_POLL_SECONDS)
            else:
                return True

    def _plan(self, feed: str) -> tuple[list[FeedRequest], dict[str, Ask]]:
        importer = self._context.importer
        asks = self._context.book.asks(importer.store.id, feed)
        return Planner(importer.store, importer.policy, importer.today, asks, self._context.downloads).requests(
            feed
        ), asks

    def _due(self, feed: str) -> list[FeedRequest]:
        """What failed last time goes last, the most recent failure last of all, so that probes take turns."""
        requests, asks = self._plan(feed)
        failed = {item: ask.at.timestamp() for item, ask in asks.items() if ask.outcome == "failed"}
        due = [request for request in requests if not self._context.resting(request, asks.get(request.item))]
        return sorted(due, key=lambda request: failed.get(request.item, 0))

    async def _ask_all(self, visit: FeedVisit, requests: list[FeedRequest]) -> None:
        done = count(1)
        self._tell(Progress(visit.feed, 0, len(requests)))
        async with new_client() as client:
            await visit.run(client, requests, lambda: self._tell(Progress(visit.feed, next(done), len(requests))))

    def _report_missing_issues(self, visit: FeedVisit) -> None:
        """A missing issue is no failure, unless there are none at all: then the address has moved."""
        requests, asks = self._plan(visit.feed)
        absent = [r.item.split()[-1] for r in requests if r.item in asks and asks[r.item].outcome == "absent"]
        if len(absent) > 1 and not visit.errors and not self._context.importer.store.periods("sales", "condo"):
            visit.errors.append("no Market Watch issue was found. If they have moved, set HDIS_TRREB_URL.")
        elif absent:
            visit.notes.append(f"Not published, or not found: {month_ranges(map(parse_month, absent))}.")

    def _result(self, visit: FeedVisit) -> Fetched:
        paused = self._context.book.paused(visit.feed, self._context.now())
        error = "\n".join(visit.errors) or None
        retry_at = paused.retry_at if paused else None
        return Fetched(
            visit.feed, visit.added, error, visit.asked, tuple(visit.notes), retry_at, visit.older, visit.awaits_terms
        )
