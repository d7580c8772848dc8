"""Creates the streams and consumers, and puts back whatever has drifted. Only ingest runs it."""

from typing import Any

from nats.js import JetStreamContext, api
from nats.js.errors import APIError, BucketNotFoundError, NotFoundError

from hdis_shared import events
from hdis_shared.base.errors import UserError
from hdis_shared.bus import topology as t
from hdis_shared.bus.logs import log

KINDS = {False: "GTA-HDIS, real data", True: "GTA-HDIS, synthetic sample"}


async def provision(js: JetStreamContext, *, sample: bool, ack_wait: float) -> None:
    for name, subjects, max_age, max_size in (
        (t.INTERNAL_STREAM, [event.subject for event in events.INTERNAL], t.INTERNAL_AGE, t.MAX_EVENT_BYTES),
        (t.PUBLIC_STREAM, [event.subject for event in events.PUBLIC], 0, t.MAX_EVENT_BYTES),
        (t.DEAD_STREAM, [t.dead_subject("*")], t.INTERNAL_AGE, -1),
    ):
        wanted = {
            "description": KINDS[sample],
            "subjects": subjects,
            "max_age": max_age,
            "max_msgs": -1,
            "max_msgs_per_subject": -1,
            "max_bytes": -1,
            "max_msg_size": max_size,
            # As long as any event can still be redelivered; the default is two minutes.
            "duplicate_window": t.INTERNAL_AGE,
        }
        await _stream(js, name, wanted, other_kind=KINDS[not sample])
    try:
        await js.object_store(t.OBJECTS)
    except BucketNotFoundError:
        await js.create_object_store(t.OBJECTS, config=api.ObjectStoreConfig(ttl=t.INTERNAL_AGE + 2 * t.DAY))
    for bucket in (t.BOARDS, t.TALLIES):
        try:
            await js.key_value(bucket)
        except BucketNotFoundError:
            await js.create_key_value(bucket=bucket, ttl=t.INTERNAL_AGE)
    for service, route in t.ROUTES.items():
        for stream, subject in route.filters.items():
            await _consumer(js, stream, t.consumer_name(service, stream), subject, ack_wait)


def _drift(config: object, wanted: dict[str, Any]) -> list[str]:
    return [key for key, value in wanted.items() if (getattr(config, key) or None) != (value or None)]


async def _stream(js: JetStreamContext, name: str, wanted: dict[str, Any], other_kind: str) -> None:
    try:
        config = (await js.stream_info(name)).config
    except NotFoundError:
        await js.add_stream(api.StreamConfig(name=name, storage=api.StorageType.FILE, **wanted))
        return
    if config.description == other_kind:
        raise UserError(
            f"This NATS server already holds '{other_kind}'. Real and synthetic events must not mix: use another."
        )
    if drift := _drift(config, wanted):
        log.warning("correcting stream", stream=name, settings=drift)
        await js.update_stream(config.evolve(**wanted))


async def _consumer(js: JetStreamContext, stream: str, name: str, subject: str, ack_wait: float) -> None:
    wanted: dict[str, Any] = {
        "durable_name": name,
        "filter_subject": subject or None,
        "deliver_subject": None,
        "deliver_policy": api.DeliverPolicy.ALL,
        "ack_policy": api.AckPolicy.EXPLICIT,
        "ack_wait": ack_wait,
        "max_deliver": -1,  # delivery counts attempts itself, so that the last ends in a dead letter
        "max_ack_pending": 10_000,
        "inactive_threshold": None,
        "headers_only": None,
    }
    config = api.ConsumerConfig(name=name, **wanted)
    try:
        drift = _drift((await js.consumer_info(stream, name)).config, wanted)
    except NotFoundError:
        await js.add_consumer(stream, config)
        return
    if drift:
        log.warning("correcting consumer", consumer=name, settings=drift)
        try:
            await js.add_consumer(stream, config)
        except APIError:
            # Some settings cannot be updated. Starting again is safe: every repeat is dropped by its id.
            await js.delete_consumer(stream, name)
            await js.add_consumer(stream, config)
