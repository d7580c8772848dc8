"""One visit to one publisher: ask for what is due, one thing at a time, until done or told to stop."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path
from urllib.parse import urljoin

import httpx

from hdis_services.ingest.feeds.http import AbsentError, FetchError, HttpReply, LockedError, download
from hdis_services.ingest.feeds.links import ARCHIVE, issue_links
from hdis_services.ingest.feeds.outcome import OF_NO_USE
from hdis_services.ingest.feeds.sources import FeedRequest
from hdis_services.ingest.importer import Importer
from hdis_services.ingest.readings import Contents, UnverifiedError
from hdis_services.ingest.shape import shape_of
from hdis_shared.base.atomic import write_whole
from hdis_shared.base.clock import TORONTO
from hdis_shared.base.errors import UserError
from hdis_shared.base.text import digest
from hdis_shared.stores.feeds import Ask, AskOutcome, FeedBook, Unreadable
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
    again: Callable[[FeedRequest], bool]  # whether to ask at once for this, if the last try brought nothing

    def resting(self, request: FeedRequest, last: Ask | None) -> bool:
        if self.insist or last is None or last.outcome == "failed":
            return False
        if last.outcome != "stored" and not request.awaited and self.again(request):
            return False
        return last.at <= self.now() < last.at + request.rest


@dataclass
class FeedVisit:
    feed: str
    context: Context
    asked: int = 0
    added: int = 0
    older: int = 0
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    awaits_terms: bool = False
    shape_kept: bool = False
    archive: dict[date, str] | None = None  # the links on TRREB's archive page, once it has been asked for
    moved: bool = False  # the last issue came by one of those, so the next is looked for there first

    async def run(self, client: httpx.AsyncClient, requests: Sequence[FeedRequest], done: Callable[[], object]) -> None:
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

    async def _recover(self, request: FeedRequest, error: FetchError) -> bool:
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

    async def _ask(self, client: httpx.AsyncClient, request: FeedRequest) -> None:
        try:
            await self._ask_anywhere(client, request)
        except AbsentError:
            if not request.may_be_absent:
                raise
            self._record(request, "absent")
        except UnreadableError as error:
            if not request.awaited:
                raise FetchError(f"{OF_NO_USE}: {str(error).partition('. ')[0].rstrip('.')}") from error
            self._record(request, "absent")

    async def _ask_anywhere(self, client: httpx.AsyncClient, request: FeedRequest) -> None:
        """Raises the first address's error if none gives the file. A publisher that asks for a pause gets it."""
        errors: list[FetchError | UnreadableError] = []
        async for url in self._addresses(client, request):
            try:
                await self._ask_at(client, request._replace(url=url))
            except (FetchError, UnreadableError) as error:
                if isinstance(error, FetchError) and error.go_slower:
                    raise
                errors.append(error)
            else:
                self.moved = url != request.url and url in (self.archive or {}).values()
                return
        raise errors[0]

    async def _addresses(self, client: httpx.AsyncClient, request: FeedRequest) -> AsyncIterator[str]:
        """For an issue that should be out: its usual address, the archive's link, and then TRREB's second host."""
        if request.issue is None or request.awaited:
            yield request.url
            return
        first = (self.archive or {}).get(request.issue, request.url) if self.moved else request.url
        yield first
        if self.archive is None:
            self.archive = await self._read_archive(client, urljoin(request.url, ARCHIVE))
        second_host = request.url.replace("https://trreb.ca/", "https://public.trreb.ca/")
        for url in dict.fromkeys((self.archive.get(request.issue, first), request.url, second_host)):
            if url != first:
                yield url

    async def _read_archive(self, client: httpx.AsyncClient, url: str) -> dict[date, str]:
        try:
            return issue_links(*await self._download(client, url))
        except FetchError as error:
            if error.go_slower:
                raise
            return {}

    async def _ask_at(self, client: httpx.AsyncClient, request: FeedRequest) -> None:
        reply = _kept(request) or await self._download(client, request.url, request.body)
        try:
            if request.follow is None:
                await asyncio.to_thread(self._take, request, reply)
                return
            linked = request.follow(*reply)
        except UnreadableError:
            if not request.awaited:
                await asyncio.to_thread(self._keep_shape, request, reply)
            raise
        if not self.context.resting(linked, self._last(linked)):
            await self._ask(client, linked)
        last = self._last(linked)
        self._record(request, last.outcome if last else "stored")

    async def _download(self, client: httpx.AsyncClient, url: str, body: object = None) -> HttpReply:
        await asyncio.sleep(self.context.pause if self.asked else 0)
        self.asked += 1
        return await download(client, url, body, self.context.timeout, self.context.now())

    def _take(self, request: FeedRequest, reply: HttpReply) -> None:
        """A whole file that we refuse is no fault of the connection: it is kept and reported, and we go on."""
        sha256 = digest(reply.data)
        try:
            contents: Contents | UnreadableError = request.read(reply.data)
        except UnverifiedError as error:
            contents = error
            self._keep_shape(request, reply)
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

    def _keep(self, request: FeedRequest, reply: HttpReply, sha256: str) -> Path:
        name = Path(request.name)
        path = self.context.downloads / self.feed / f"{name.stem}.{sha256}{name.suffix}"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, reply.data)
        except OSError as error:
            raise UserError(f"Cannot save {path}: {error.strerror}. Make room there, or move HDIS_HOME.") from error
        self.context.book.downloaded(self.feed, request.url, sha256, self.context.now())
        return path

    def _keep_shape(self, request: FeedRequest, reply: HttpReply) -> None:
        """Once a visit: a publisher's files share a layout, and the newest is asked for first."""
        if not self.shape_kept:
            shape, self.shape_kept = shape_of(reply.data, published=True), True
            self.context.book.unreadable(Unreadable(self.feed, request.item, self.context.now(), shape))

    def _last(self, request: FeedRequest) -> Ask | None:
        return self.context.book.asks(self.context.importer.store.id, self.feed).get(request.item)

    def _record(self, request: FeedRequest, outcome: AskOutcome, problem: str | None = None) -> None:
        ask = Ask(self.context.now(), outcome, problem)
        self.context.book.asked(self.context.importer.store.id, self.feed, request.item, ask)


def _kept(request: FeedRequest) -> HttpReply | None:
    with suppress(OSError):
        return HttpReply(request.url, request.kept.read_bytes()) if request.kept else None
    return None
