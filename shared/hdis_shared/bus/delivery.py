"""At-least-once delivery, as a middleware: publish, confirm, then ack. What keeps failing becomes a dead letter."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from types import TracebackType
from typing import Any

import nats.errors
from faststream import BaseMiddleware, ContextRepo
from faststream.exceptions import SubscriberNotFound
from faststream.message import StreamMessage
from nats.aio.msg import Msg
from pydantic import ValidationError
from structlog.contextvars import bound_contextvars

from hdis_shared.base.errors import StoreError, UserError
from hdis_shared.bus import deadletters, metrics, tally
from hdis_shared.bus.client import Bus, BusDownError
from hdis_shared.bus.logs import blame, log
from hdis_shared.bus.tasks import end
from hdis_shared.events import AssessmentFailed, BuyerEvent, Event, MarketEvent, RunEvent, follow

Next = Callable[[StreamMessage[Msg]], Awaitable[Any]]
Readers = Mapping[str, Callable[[bytes], Event]]

ATTEMPTS = 5
# An event that kills its service never raises. Only the number of processes that took it up gives it away.
PROCESSES = 25
LONGEST_SECONDS = 900
_OUTAGE = (nats.errors.Error, BusDownError)


def failure(cause: RunEvent, service: str, reason: str, **scope: str) -> AssessmentFailed:
    if isinstance(cause, BuyerEvent):
        scope = {"buyer": cause.assessment.buyer.id, "area": cause.assessment.area} | scope
    elif isinstance(cause, MarketEvent):
        scope = {"area": cause.market.area} | scope
    return follow(cause, AssessmentFailed, service=service, reason=reason, **scope)


class Delivery(BaseMiddleware[Any, Msg]):
    """One delivery of one message. `readers` decode each subject that the service has a handler for."""

    def __init__(self, message: Msg, /, *, context: ContextRepo, bus: Bus, readers: Readers) -> None:
        super().__init__(message, context=context)
        self.bus, self.readers = bus, readers

    async def consume_scope(self, call_next: Next, msg: StreamMessage[Msg]) -> None:
        with suppress(*_OUTAGE, TimeoutError):  # unacknowledged, so it comes again
            try:
                event = self.readers[self.msg.subject](self.msg.data)
                correlation_id = event.correlation_id
            except ValidationError as error:
                metrics.ERRORS.labels(self.bus.service).inc()
                await self._bury(None, f"malformed event: {_problems(error)}")
                return

            async def decoded(_: object) -> Any:
                return event

            msg.set_decoder(decoded)
            with bound_contextvars(correlation_id=correlation_id):
                await self._deliver(event, lambda: call_next(msg))

    async def after_processed(
        self,
        exc_type: type[BaseException] | None = None,
        exc_val: BaseException | None = None,
        exc_tb: TracebackType | None = None,
    ) -> bool:
        """Passes over a subject that has no handler."""
        if exc_type is SubscriberNotFound:
            with suppress(*_OUTAGE):
                await self.msg.ack()
        return exc_type is SubscriberNotFound

    async def _deliver(self, event: Event, handle: Callable[[], Awaitable[None]]) -> None:
        if self.msg.metadata.num_delivered > 1 and len((await tally.count(self.bus, self.msg)).processes) > PROCESSES:
            await self._bury(event, f"taken up by {PROCESSES} processes and never finished")
            return
        try:
            await self._handle(event, handle)
        except Exception as error:
            await self._retry(event, error)
        else:
            await self.msg.ack()
            metrics.HANDLED.labels(self.bus.service, "ok").inc()
            log.info("handled", subject=event.subject)

    async def _handle(self, event: Event, handle: Callable[[], Awaitable[None]]) -> None:
        try:
            with metrics.DURATION.labels(self.bus.service).time():
                await self._watch(asyncio.ensure_future(handle()))
        except UserError as error:
            if isinstance(error, StoreError) or not isinstance(event, RunEvent):
                raise
            # The same input would fail the same way.
            log.warning("assessment failed; `hdis decide` gives the reason")
            await self.bus.publish(failure(event, self.bus.service, str(error)))

    async def _watch(self, work: asyncio.Task[None]) -> None:
        """Keeps slow work from being redelivered, and ends it at the limit, whatever it does with a cancellation."""
        deadline = time.monotonic() + LONGEST_SECONDS
        try:
            while (left := deadline - time.monotonic()) > 0:
                await asyncio.wait([work], timeout=min(left, self.bus.settings.ack_wait / 3))
                if work.done():
                    return work.result()
                with suppress(nats.errors.Error):
                    await self.msg.in_progress()
            raise TimeoutError(f"not finished after {LONGEST_SECONDS} s")
        finally:
            if not work.done():
                await end({work})

    async def _retry(self, event: Event, error: Exception) -> None:
        metrics.ERRORS.labels(self.bus.service).inc()
        log.error("handler failed", delivery=self.msg.metadata.num_delivered, **blame(error))
        if isinstance(error, BusDownError):
            tries = self.msg.metadata.num_delivered
        elif (tries := (await tally.count(self.bus, self.msg, errors=1)).errors) >= ATTEMPTS:
            await self._bury(event, f"{type(error).__name__}: {error} (attempt {tries})")
            return
        metrics.HANDLED.labels(self.bus.service, "retried").inc()
        await self.msg.nak(delay=self.bus.settings.first_retry * 4 ** (min(tries, ATTEMPTS - 1) - 1))

    async def _bury(self, event: Event | None, reason: str) -> None:
        await deadletters.bury(self.bus, self.msg, reason, event.correlation_id if event else "none")
        if isinstance(event, RunEvent):
            await self.bus.publish(failure(event, self.bus.service, reason[:2000]))
        await self.msg.term()
        metrics.HANDLED.labels(self.bus.service, "dead_lettered").inc()
        log.error("dead letter; `hdis deadletters` gives the reason", subject=self.msg.subject)


def _problems(error: ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, e['loc'])) or 'body'}: {e['msg']}" for e in error.errors()[:3])
