"""Takes removed buyers' finances off the broker. Their public events stay."""

import json
import zlib
from collections.abc import AsyncIterator
from contextlib import suppress
from urllib.parse import unquote

from nats.aio.msg import Msg
from nats.js import JetStreamContext
from nats.js.api import ObjectInfo
from nats.js.errors import APIError, NotFoundError
from pydantic import ValidationError

from hdis_shared import events
from hdis_shared.base.settings import Settings
from hdis_shared.bus import topology
from hdis_shared.bus.client import TIMEOUT, Bus
from hdis_shared.bus.provision import KINDS
from hdis_shared.buyers import identity


class Sweeper:
    """For a service: a removal may not have reached the broker, and a run on its way can bring the buyer back to it."""

    def __init__(self, bus: Bus, settings: Settings) -> None:
        self._bus, self._settings = bus, settings
        self._swept: set[str] = set()  # tombstones

    def saw(self, buyer: str) -> None:
        self._swept.discard(identity.tombstone(buyer))

    async def sweep(self) -> None:
        removed = set(filter(identity.is_tombstone, identity.read_register(self._settings.buyers)))
        if self._bus.has_broker and removed - self._swept:
            self._swept = removed
            try:
                await forget_removed(self._bus, self._settings)
            except Exception:
                self._swept.clear()
                raise


async def forget_removed(bus: Bus, settings: Settings) -> None:
    """The server overwrites each message that is deleted."""
    js, register = bus.js, identity.read_register(settings.buyers)

    def removed(buyer: str | None) -> bool:
        return buyer is not None and identity.tombstone(buyer) in register

    if (await js.stream_info(topology.INTERNAL_STREAM)).config.description == KINDS[not settings.sample]:
        return  # the same ids are other people's there
    objects = await js.object_store(topology.OBJECTS)
    with suppress(NotFoundError):  # it holds none
        for info in await objects.list(ignore_deletes=True):
            if not await bus.is_whole(info):  # what is left of it could be anyone's
                await _delete_chunks(js, info)
            elif any(map(removed, _listed_in((await objects.get(info.name)).data or b""))):
                await _delete_chunks(js, info)
                await objects.delete(info.name)
    for stream, subject in (
        *((topology.INTERNAL_STREAM, kind.subject) for kind in events.INTERNAL if issubclass(kind, events.BuyerEvent)),
        (topology.INTERNAL_STREAM, events.AssessmentFailed.subject),
        (topology.DEAD_STREAM, topology.dead_subject("*")),
    ):
        async for message in _headers(js, stream, subject):
            if removed(await _buyer_of(js, stream, message)):
                await _delete(js, stream, message)


def _listed_in(blob: bytes) -> list[str]:
    with suppress(ValidationError, zlib.error):  # the other objects are observations
        return [buyer.id for buyer in events.BUYERS.validate_json(zlib.decompress(blob))]
    return []


async def _buyer_of(js: JetStreamContext, stream: str, message: Msg) -> str | None:
    """An assessment's id ends with its buyer, which spares reading it."""
    _, found, scope = (message.headers or {}).get("Nats-Msg-Id", "").partition(f":{message.subject}:")
    if found and message.subject != events.AssessmentFailed.subject:
        return unquote(scope)
    with suppress(NotFoundError, ValueError, KeyError, TypeError):  # a dead letter can hold anything
        body = json.loads((await js.get_msg(stream, message.metadata.sequence.stream)).data or b"")
        buyer = body["assessment"]["buyer"]["id"] if "assessment" in body else body["buyer"]
        return buyer if isinstance(buyer, str) else None
    return None


async def _headers(js: JetStreamContext, stream: str, subject: str) -> AsyncIterator[Msg]:
    """All are read before any is given, so the caller may delete them."""
    found: list[Msg] = []
    if (await js.stream_info(stream, subjects_filter=subject)).state.subjects:
        reader = await js.subscribe(subject, stream=stream, ordered_consumer=True, headers_only=True)
        try:
            while not found or found[-1].metadata.num_pending:
                found.append(await reader.next_msg(TIMEOUT))
        except TimeoutError:
            if (await reader.consumer_info()).num_pending:  # if not, another process has deleted the rest
                raise
        finally:
            await reader.unsubscribe()
    for message in found:
        yield message


async def _delete_chunks(js: JetStreamContext, blob: ObjectInfo) -> None:
    async for chunk in _headers(js, topology.OBJECTS_STREAM, topology.chunks_subject(blob.nuid)):
        await _delete(js, topology.OBJECTS_STREAM, chunk)


async def _delete(js: JetStreamContext, stream: str, message: Msg) -> None:
    number = message.metadata.sequence.stream
    try:
        await js.delete_msg(stream, number)
    except APIError:
        with suppress(NotFoundError):  # another process has deleted it
            await js.get_msg(stream, number)
            raise
