"""At-least-once delivery: publish, confirm, then ack. What keeps failing becomes a dead letter."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import nats.errors
from faststream import AckPolicy
from faststream.message import StreamMessage
from faststream.nats import JStream, PullSub
from nats.aio.msg import Msg
from pydantic import ValidationError
from structlog.contextvars import bound_contextvars

from hdis_shared.base.errors import StoreError, UserError
from hdis_shared.bus import deadletters, metrics, topology
from hdis_shared.bus.client import Bus, BusDownError
from hdis_shared.bus.logs import blame, log
from hdis_shared.events import AssessmentFailed, BuyerEvent, Event, MarketEvent, follow

Handler = Callable[[Any], Awaitable[None]]  # publishes through `Bus.publish` before it returns

ATTEMPTS = 5
# An event that kills its service never raises. Only its count of deliveries gives it away.
DELIVERIES = 25
LONGEST_SECONDS = 900
_PULL_SECONDS = 2


def failure(cause: Event, service: str, reason: str, **scope: str) -> AssessmentFailed:
    if isinstance(cause, BuyerEvent):
        scope = {"buyer": cause.assessment.buyer.id, "area": cause.assessment.area} | scope
    elif isinstance(cause, MarketEvent):
        scope = {"area": cause.market.area} | scope
    return follow(cause, AssessmentFailed, service=service, reason=reason, **scope)


async def undecoded(message: StreamMessage[Msg]) -> Msg:
    """A decoder that leaves the message as it came: FastStream would drop one it could not decode."""
    return message.raw_message


def subscribe(bus: Bus, kind: type[Event], handler: Handler) -> None:
    """Binds to the consumer that ingest provisioned. One event at a time, since batches lose order."""

    async def consume(message: Msg) -> None:
        with suppress(nats.errors.Error, BusDownError):  # unacknowledged, so it comes again
            await _Delivery(bus, message).run(kind, handler)

    bus.broker.subscriber(
        kind.subject,
        stream=JStream(topology.INTERNAL_STREAM, declare=False),
        durable=bus.service,
        pull_sub=PullSub(batch_size=1, timeout=_PULL_SECONDS),
        inbox_prefix=f"{topology.SERVICE_INBOX}.".encode(),
        ack_policy=AckPolicy.MANUAL,
        decoder=undecoded,
        no_reply=True,
    )(consume)


class _Delivery:
    def __init__(self, bus: Bus, message: Msg) -> None:
        self.bus = bus
        self.message = message
        self.attempt = message.metadata.num_delivered

    async def run(self, kind: type[Event], handler: Handler) -> None:
        try:
            event = kind.model_validate_json(self.message.data)
        except ValidationError as error:
            metrics.ERRORS.labels(self.bus.service).inc()
            await self._bury(None, f"malformed event: {_problems(error)}")
            return
        with bound_contextvars(correlation_id=event.correlation_id):
            if self.attempt > DELIVERIES:
                await self._bury(event, f"delivered {DELIVERIES} times and never finished")
                return
            try:
                await self._handle(event, handler)
            except Exception as error:
                await self._retry(event, error)
            else:
                await self.message.ack()
                metrics.HANDLED.labels(self.bus.service, "ok").inc()
                log.info("handled", subject=kind.subject)

    async def _handle(self, event: Event, handler: Handler) -> None:
        beat = asyncio.create_task(self._keep_claim())
        try:
            with metrics.DURATION.labels(self.bus.service).time():
                async with asyncio.timeout(LONGEST_SECONDS):
                    await handler(event)
        except StoreError:
            raise
        except UserError as error:  # the same input would fail the same way
            log.warning("assessment failed; `hdis decide` gives the reason")
            await self.bus.publish(failure(event, self.bus.service, str(error)))
        finally:
            beat.cancel()

    async def _keep_claim(self) -> None:
        """Slow work is not redelivered while it is still going."""
        while True:
            await asyncio.sleep(self.bus.settings.ack_wait / 3)
            with suppress(nats.errors.Error):
                await self.message.in_progress()

    async def _retry(self, event: Event, error: Exception) -> None:
        metrics.ERRORS.labels(self.bus.service).inc()
        log.error("handler failed", attempt=self.attempt, **blame(error))
        if self.attempt >= ATTEMPTS and not isinstance(error, BusDownError):
            await self._bury(event, f"{type(error).__name__}: {error} (attempt {self.attempt})")
            return
        metrics.HANDLED.labels(self.bus.service, "retried").inc()
        await self.message.nak(delay=self.bus.settings.first_retry * 4 ** (min(self.attempt, ATTEMPTS - 1) - 1))

    async def _bury(self, event: Event | None, reason: str) -> None:
        await deadletters.bury(self.bus, self.message, reason, event.correlation_id if event else "none")
        if event:
            await self.bus.publish(failure(event, self.bus.service, reason[:2000]))
        await self.message.term()
        metrics.HANDLED.labels(self.bus.service, "dead_lettered").inc()
        log.error("dead letter; `hdis deadletters` gives the reason", subject=self.message.subject)


def _problems(error: ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, e['loc'])) or 'body'}: {e['msg']}" for e in error.errors()[:3])
