"""A service's connection: confirmed publishing, and blobs by hash."""

import asyncio
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import NamedTuple

import nats.errors
from faststream.nats import NatsBroker, NatsUserPassword
from nats.aio.msg import Msg
from nats.js import JetStreamContext
from nats.js.api import ObjectInfo
from nats.js.errors import NotFoundError
from nats.js.object_store import ObjectStore
from pydantic import ValidationError

from hdis_shared.base import clock
from hdis_shared.base.text import digest
from hdis_shared.bus import metrics, topology
from hdis_shared.bus.logs import log
from hdis_shared.bus.settings import SERVICE_USER, BusSettings
from hdis_shared.events import Event
from hdis_shared.events.base import E

TIMEOUT = 5
DRAIN_SECONDS = 15
_TOLD = "Hdis-Told"  # a header


class BusDownError(Exception):
    """The server did not confirm. The event is not to blame, so this never uses up its attempts."""


@contextmanager
def confirmed() -> Iterator[None]:
    try:
        yield
    except NotFoundError:
        raise
    except (nats.errors.Error, TimeoutError) as error:
        raise BusDownError(f"NATS did not confirm: {error!r}") from error


class Arrival(NamedTuple):
    published_at: datetime
    told: bool


class Bus:
    js: JetStreamContext
    has_broker = True

    def __init__(self, service: str, settings: BusSettings, *, quiet: bool = False, public: bool = False) -> None:
        self.service = service
        self.settings = settings
        self.complaint = ""  # the last trouble with the connection
        self._quiet = quiet
        self.broker = NatsBroker(
            settings.url,
            name=f"hdis-{service}",
            security=NatsUserPassword(SERVICE_USER, settings.password) if settings.password else None,
            inbox_prefix="_INBOX" if public else topology.SERVICE_INBOX,
            # When attempts run out, a pull subscriber spins and freezes the event loop.
            max_reconnect_attempts=-1,
            reconnect_time_wait=1,
            ping_interval=10,
            error_cb=self._complain,
            graceful_timeout=DRAIN_SECONDS,
            apply_types=False,
            logger=None,
        )

    async def connect(self) -> None:
        """Waits for as long as the server is away."""
        self.connection = await self.broker.connect()
        self.js = self.connection.jetstream(timeout=TIMEOUT)

    async def publish(self, event: Event, *, told: bool = False) -> None:
        """Returns once the server has stored the event, or already had it. `told`: the channels have heard of it."""
        body = event.model_dump_json().encode()
        if len(body) > topology.MAX_EVENT_BYTES - 1024:  # headers count too
            raise ValueError(f"{event.subject} is {len(body)} bytes, over the limit of {topology.MAX_EVENT_BYTES}")
        headers = {"Nats-Msg-Id": event.id, "content-type": "application/json"} | ({_TOLD: "yes"} if told else {})
        if await self.send(event.subject, topology.stream_of(event.subject), body, headers, event.correlation_id):
            metrics.PUBLISHED.labels(self.service, event.subject).inc()

    async def last(self, kind: type[E]) -> E | None:
        """The newest event of this kind."""
        try:
            stored = await self.js.get_last_msg(topology.stream_of(kind.subject), kind.subject)
            return kind.model_validate_json(stored.data or b"")
        except (NotFoundError, ValidationError):
            return None

    def arrival(self) -> Arrival:
        """In a handler: how the event in hand came."""
        message: Msg = self.broker.context.get_local("message").raw_message
        return Arrival(message.metadata.timestamp, _TOLD in (message.headers or {}))

    async def send(self, subject: str, stream: str, body: bytes, headers: dict[str, str], correlation_id: str) -> bool:
        """False for a repeat."""
        with confirmed():
            ack = await self.js.publish(
                subject, body, stream=stream, headers=headers | {"correlation_id": correlation_id}
            )
        return not ack.duplicate

    async def put(self, data: bytes) -> str:
        """Stores a blob too large for an event, and returns its name."""
        name = digest(data)
        with confirmed():
            objects = await self.js.object_store(topology.OBJECTS)
            try:
                stored = (await self._whole(objects, name)).mtime
            except NotFoundError:
                stored = None
            # Objects outlive events by two days, so one stored today outlives any event that names it.
            if not stored or clock.now() - datetime.fromisoformat(str(stored)) > timedelta(days=1):
                await objects.put(name, io.BytesIO(zlib.compress(data)))
        return name

    async def get(self, name: str) -> bytes:
        with confirmed():
            async with asyncio.timeout(2 * TIMEOUT):
                objects = await self.js.object_store(topology.OBJECTS)
                await self._whole(objects, name)
                found = await objects.get(name)
        data = zlib.decompress(found.data or b"")
        if digest(data) != name:
            raise ValueError(f"object {name} does not match its hash")
        return data

    async def is_whole(self, blob: ObjectInfo) -> bool:
        """When a confirmation is lost, nats-py deletes the chunks and leaves the record. Reading that never ends."""
        subject = topology.chunks_subject(blob.nuid)
        held = (await self.js.stream_info(topology.OBJECTS_STREAM, subjects_filter=subject)).state.subjects
        return (held or {}).get(subject) == blob.chunks

    async def _whole(self, objects: ObjectStore, name: str) -> ObjectInfo:
        if not await self.is_whole(blob := await objects.get_info(name)):
            raise NotFoundError
        return blob

    async def _complain(self, error: Exception) -> None:
        if str(error) != self.complaint and not self._quiet:
            log.warning("NATS connection trouble", url=self.settings.address, error=repr(error))
        self.complaint = str(error)
