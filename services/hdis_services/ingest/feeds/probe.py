"""Whether each publisher answers with a file that we can read. It asks for one file of each, and stores nothing."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

import httpx

from hdis_services.ingest.feeds.http import AbsentError, FetchError, HttpReply, LockedError, download, new_client
from hdis_services.ingest.feeds.links import ARCHIVE, issue_links
from hdis_services.ingest.feeds.outcome import Probe
from hdis_services.ingest.feeds.sources import FeedRequest, Planner
from hdis_services.ingest.settings import IngestEnvironment
from hdis_services.ingest.shape import shape_of
from hdis_shared.base import clock
from hdis_shared.base.errors import UserError
from hdis_shared.policy.loading import default_policy
from hdis_shared.stores.observations import ObservationStore
from hdis_shared.tables.errors import UnreadableError


def probe(feeds: Sequence[str]) -> list[Probe]:
    async def all_at_once(planner: Planner) -> list[Probe]:
        return await asyncio.gather(*(_Prober(feed).run(planner) for feed in feeds))

    with TemporaryDirectory() as nowhere:  # what a first run would ask for
        empty = ObservationStore(Path(nowhere, "none"), create=False)
        return asyncio.run(all_at_once(Planner(empty, default_policy(), clock.today(), {}, Path(nowhere))))


class _Prober:
    def __init__(self, feed: str) -> None:
        self._found, self._asked = Probe(feed), False

    async def run(self, planner: Planner) -> Probe:
        try:
            request = next(request for request in planner.requests(self._found.feed) if not request.awaited)
            client = new_client()
        except (UserError, StopIteration):  # its message may quote an address with a password in it
            return self._found._replace(misconfigured=True)
        self._found = self._found._replace(item=request.item)
        client.event_hooks["response"].append(self._compare_clocks)
        try:
            async with client:
                return await self._read(client, request)
        except FetchError as error:
            closed = isinstance(error, LockedError) and self._found.feed == "statcan"
            return self._found._replace(problem=str(error), closed=closed)

    async def _read(self, client: httpx.AsyncClient, request: FeedRequest) -> Probe:
        reply = await self._find(client, request)
        try:
            if request.follow:
                return await self._read(client, request.follow(*reply))
            await asyncio.to_thread(request.read, reply.data)
        except UnreadableError as error:
            shape = await asyncio.to_thread(shape_of, reply.data, published=True)
            return self._found._replace(problem=error.cause.partition(". ")[0].rstrip("."), shape=shape)
        return self._found

    async def _find(self, client: httpx.AsyncClient, request: FeedRequest) -> HttpReply:
        """An issue that is not at its usual address may be in TRREB's archive."""
        try:
            return await self._download(client, request.url, request.body)
        except AbsentError:
            if request.issue:
                with suppress(FetchError, KeyError):
                    archive = issue_links(*await self._download(client, urljoin(request.url, ARCHIVE)))
                    return await self._download(client, archive[request.issue])
            raise

    async def _download(self, client: httpx.AsyncClient, url: str, body: object = None) -> HttpReply:
        env = IngestEnvironment.read()
        await asyncio.sleep(env.fetch_pause if self._asked else 0)
        self._asked = True
        return await download(client, url, body, env.patience, clock.now())

    async def _compare_clocks(self, response: httpx.Response) -> None:
        with suppress(KeyError, ValueError, OverflowError):
            sent = parsedate_to_datetime(response.headers["Date"])
            self._found = self._found._replace(clock_ahead=clock.now() - sent.replace(tzinfo=sent.tzinfo or UTC))
