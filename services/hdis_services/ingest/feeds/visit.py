"""One visit to one publisher: ask for what is due, one thing at a time, until done or told to stop."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from pathlib import Path

import httpx

from hdis_services.ingest.feeds.http import FetchError, LockedError, NotFoundError, Reply, download
from hdis_services.ingest.feeds.sources import Request
from hdis_services.ingest.importer import Importer
from hdis_services.ingest.readings import Contents, UnverifiedError
from hdis_shared.base.atomic import write_whole
from hdis_shared.base.clock import TORONTO
from hdis_shared.base.errors import UserError
from hdis_shared.base.text import digest
from hdis_shared.stores.feeds import Ask, FeedBook, Outcome
from hdis_shared.tables.errors import UnreadableError

_WORTH_WAITING = timedelta(seconds=30)  # a longer Retry-After ends the visit instead
_STATCAN_OPENS = time(8, 30)
_LOCKED_FOR = timedelta(minutes=30)


@dataclass(frozen=True)
class Context:
    book: FeedBook
    importer: Importer
    downloads: Path
    now: Callable[[], datetime]
    timeout: float
    pause: float  # between two requests to one publisher
    insist: bool

    def resting(self, request: Request, last: Ask | None) -> bool:
        if self.insist or last is None or last.outcome == "failed":
            return False
        return last.at <= self.now() < last.at + request.rest


@dataclass
class Visit:
    feed: str
    context: Context
    asked: int = 0
    added: int = 0
    older: int = 0
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    async def run(self, client: httpx.AsyncClient, requests: Sequence[Request], done: Callable[[], object]) -> None:
        """A failed request goes to the back, so one bad file cannot block the rest. The breaker ends the retries."""
        queue = deque(requests)
        while queue:
            request = queue.popleft()
            try:
                await self._ask(client, request)
            except FetchError as error:
                if not await self._recover(request, error):
                    return
                queue.append(request)
            else:
                self.context.book.succeeded(self.feed, self.context.now())
                done()

    async def _recover(self, request: Request, error: FetchError) -> bool:
        """Whether to go on."""
        book, now = self.context.book, self.context.now()
        if isinstance(error, LockedError) and self.feed == "statcan":
            opens = datetime.combine(now.astimezone(TORONTO).date(), _STATCAN_OPENS, TORONTO)
            book.postpone(self.feed, error.retry_at or (opens if now < opens else now + _LOCKED_FOR))
            self.notes.append("Its tables are locked, as they are every night until 08:30 Eastern.")
            return False
        self._record(request, "failed")
        health = book.failed(self.feed, now, f"{request.item}: {error}", error.retry_at)
        wait = (error.retry_at or now) - now
        if health.breaker == "open" or wait > _WORTH_WAITING:
            self.errors.append(f"{health.error}.")
            return False
        await asyncio.sleep(max(wait.total_seconds(), self.context.pause * (2**health.failures - 1)))
        return True

    async def _ask(self, client: httpx.AsyncClient, request: Request) -> None:
        try:
            reply = await self._download(client, request)
            if request.follow:
                await self._follow(client, request, request.follow(*reply))
            else:
                await asyncio.to_thread(self._take, request, reply)
        except NotFoundError:
            if not request.may_be_absent:
                raise
            self._record(request, "absent")
        except UnreadableError as error:
            if not request.awaited:
                raise FetchError(f"the reply was of no use: {str(error).partition('. ')[0].rstrip('.')}") from error
            self._record(request, "absent")

    async def _follow(self, client: httpx.AsyncClient, page: Request, linked: Request) -> None:
        last = self.context.book.asks(self.context.importer.store.id, self.feed).get(linked.item)
        if not self.context.resting(linked, last):
            await self._ask(client, linked)
        self._record(page, "stored")

    async def _download(self, client: httpx.AsyncClient, request: Request) -> Reply:
        if request.kept:
            with suppress(OSError):
                return Reply(request.url, request.kept.read_bytes())
        await asyncio.sleep(self.context.pause if self.asked else 0)
        self.asked += 1
        return await download(client, request.url, request.body, self.context.timeout, self.context.now())

    def _take(self, request: Request, reply: Reply) -> None:
        """A whole file that we refuse is no fault of the connection: it is kept and reported, and we go on."""
        sha256 = digest(reply.data)
        try:
            contents: Contents | UnreadableError = request.read(reply.data)
        except UnverifiedError as error:
            contents = error
        kept = self._keep(request, reply, sha256)
        try:
            if isinstance(contents, UnreadableError):
                raise contents
            if not self.context.importer.store.was_withdrawn(sha256):  # what a person undid stays undone
                result = self.context.importer.take(request.name, sha256, contents)
                self.added += result.added
                self.notes += [f"{request.name}: {note}" for note in result.notes if self.feed != "crea"]
        except UnreadableError as error:
            self.errors.append(f"{error.naming(request.name)} The download is {kept}.")
            self._record(request, "refused", self.errors[-1])
        else:
            self._record(request, "stored")

    def _keep(self, request: Request, reply: Reply, sha256: str) -> Path:
        name = Path(request.name)
        path = self.context.downloads / self.feed / f"{name.stem}.{sha256}{name.suffix}"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, reply.data)
        except OSError as error:
            raise UserError(f"Cannot save {path}: {error.strerror}. Make room there, or move HDIS_HOME.") from error
        self.context.book.downloaded(self.feed, request.url, sha256, self.context.now())
        return path

    def _record(self, request: Request, outcome: Outcome, problem: str | None = None) -> None:
        ask = Ask(self.context.now(), outcome, problem)
        self.context.book.asked(self.context.importer.store.id, self.feed, request.item, ask)
