"""What a service is: a FastStream router of typed handlers, and chores that run in the background."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar, get_args, get_type_hints

from faststream import AckPolicy
from faststream.message import StreamMessage
from faststream.nats import JStream, NatsRouter, PullSub
from nats.aio.msg import Msg
from prometheus_client.registry import Collector

from hdis_shared.bus import topology
from hdis_shared.bus.client import Bus
from hdis_shared.bus.delivery import Delivery
from hdis_shared.events import Event

Handler = TypeVar("Handler", bound=Callable[[Any], Awaitable[None]])
Work = TypeVar("Work", bound=Callable[[], Awaitable[None]])
_PULL_SECONDS = 2


class Chore(NamedTuple):
    work: Callable[[], Awaitable[None]]
    pause: float
    eager: bool  # with no broker, it also runs as soon as the home changes


class Service(NatsRouter):
    """What a service's `bind` returns. `topology.ROUTES` says what it may read and write."""

    def __init__(self, bus: Bus, *, on_stop: Callable[[], None] = lambda: None) -> None:
        self._route = topology.ROUTES[bus.service]
        self._readers: dict[str, Callable[[bytes], Event]] = {}
        delivery: Any = partial(Delivery, bus=bus, readers=self._readers)
        super().__init__(middlewares=[delivery])
        self.on_stop = on_stop
        self.chores: list[Chore] = []
        self.handlers: dict[str, Callable[[Any], Awaitable[None]]] = {}  # by subject
        self.collectors: list[Collector] = []  # for its /metrics
        self._bus = bus
        self._consumers: dict[str, Any] = {}

    def handler(self, handle: Handler) -> Handler:
        """Has it called with each event of the type, or union of types, that its one parameter has.

        It publishes through `Bus.publish`, which waits for the server. The event is acknowledged when it returns.
        """
        [wanted] = (hint for name, hint in get_type_hints(handle).items() if name != "return")
        for kind in get_args(wanted) or (wanted,):
            if kind not in self._route.reads:
                raise TypeError(f"The route of {self._bus.service} does not read {kind.__name__}.")
            self._readers[kind.subject], self.handlers[kind.subject] = kind.model_validate_json, handle
            self._consumer(topology.stream_of(kind.subject))(handle, filter=partial(_is_about, kind.subject))
        return handle

    def every(self, seconds: float, *, eager: bool = True) -> Callable[[Work], Work]:
        """Has it run at the start, and again after each pause. An error is logged and counted, and stops nothing."""

        def add(work: Work) -> Work:
            self.chores.append(Chore(work, seconds, eager))
            return work

        return add

    def _consumer(self, stream: str) -> Any:
        """Binds to the consumer that ingest provisioned. One event at a time, since batches lose order."""
        if stream not in self._consumers:
            self._consumers[stream] = self.subscriber(
                self._route.filters[stream] or ">",
                stream=JStream(stream, declare=False),
                durable=topology.consumer_name(self._bus.service, stream),
                pull_sub=PullSub(batch_size=1, timeout=_PULL_SECONDS),
                inbox_prefix=f"{topology.SERVICE_INBOX}.".encode(),
                ack_policy=AckPolicy.MANUAL,
                no_reply=True,
            )
        return self._consumers[stream]


async def _is_about(subject: str, message: StreamMessage[Msg]) -> bool:
    return message.raw_message.subject == subject
