"""Runs one service: connects, waits for its consumer, reports readiness and stops cleanly."""

import asyncio
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import nats.errors
from filelock import FileLock, Timeout
from prometheus_client import REGISTRY

from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.bus import deadletters, logs, metrics, topology
from hdis_shared.bus.client import DRAIN_SECONDS, Bus
from hdis_shared.bus.logs import blame, log
from hdis_shared.bus.provision import provision
from hdis_shared.bus.service import Chore, Service
from hdis_shared.bus.settings import BusEnvironment, BusSettings
from hdis_shared.bus.tasks import end

FIRST_METRICS_PORT = 9471
OWNER = "ingest"


Bind = Callable[[Bus, Settings], Service]


def run_service(name: str, bind: Bind, settings: Settings, bus_settings: BusSettings) -> None:
    logs.configure(name)
    with _sole_owner(name, settings):
        asyncio.run(_Runtime(name, bind, settings, bus_settings).run())


@contextmanager
def _sole_owner(name: str, settings: Settings) -> Iterator[None]:
    if name not in topology.SOLE:
        yield
        return
    lock = FileLock(settings.home / f"{name}.lock")
    try:
        lock.acquire(timeout=1)  # the page takes it for a moment, to see whether we are running
        with FileLock(settings.home / topology.STANDALONE_LOCK):  # and gives way once it sees that we are
            pass
    except Timeout:
        raise UserError(f"Another {name} service is running on {settings.home}. Stop it first.") from None
    except OSError as error:
        raise UserError(f"Cannot use {settings.home}: {error.strerror}. Set HDIS_HOME to a folder you own.") from error
    try:
        yield
    finally:
        lock.release()


class _Runtime:
    def __init__(self, name: str, bind: Bind, settings: Settings, bus_settings: BusSettings) -> None:
        self.name = name
        self.settings = settings
        self.route = topology.ROUTES[name]
        self.bus = Bus(name, bus_settings)
        self.service = bind(self.bus, settings)
        for collector in self.service.collectors:
            REGISTRY.register(collector)
        self.started = False
        self.ready_until = 0.0

    def ready(self) -> bool:
        """Expires by itself, so a frozen event loop reads as not ready."""
        return self.started and time.monotonic() < self.ready_until

    async def run(self) -> None:
        work, stop = asyncio.create_task(self._work()), asyncio.Event()
        work.add_done_callback(lambda _: stop.set())
        for kind in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(kind, stop.set)
        await stop.wait()
        await end({work})
        self.started = False
        self.service.on_stop()
        await self._drain()
        await end(asyncio.all_tasks() - {asyncio.current_task()})
        if not work.cancelled():
            work.result()

    async def _work(self) -> None:
        self._serve_metrics()
        await self.bus.connect()
        self.bus.broker.include_router(self.service)
        while not (await self._check() and await self._subscribe()):
            await asyncio.sleep(min(0.5, self.bus.settings.check_every))
        self.started = True
        log.info("ready", sample=self.settings.sample)
        await asyncio.gather(self._watch(), *(self._repeat(chore) for chore in self.service.chores))

    async def _subscribe(self) -> bool:
        """The server can go just after a check. What is already subscribed stays as it is."""
        try:
            await self.bus.broker.start()
        except (nats.errors.Error, TimeoutError) as error:
            log.warning("not ready: NATS did not confirm the subscription", error=repr(error))
            return False
        return True

    def _serve_metrics(self) -> None:
        metrics.start_at_zero(self.name, self.route.subjects)
        metrics.READY.labels(self.name).set_function(self.ready)
        env = BusEnvironment.read()
        usual = FIRST_METRICS_PORT + list(topology.ROUTES).index(self.name)
        host, wanted = env.metrics_host, usual if env.metrics_port is None else env.metrics_port
        try:
            port = metrics.serve_metrics(host, wanted, self.ready)
        except (OSError, OverflowError) as error:
            if env.metrics_port is not None:
                raise UserError(
                    f"Cannot serve metrics on {host}:{wanted}: {error}. Change HDIS_METRICS_PORT."
                ) from error
            port = metrics.serve_metrics(host, 0, self.ready)  # a second replica on one machine
        log.info("serving metrics", port=port)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(self.bus.settings.check_every)
            await self._check()

    async def _check(self) -> bool:
        """A deleted consumer stalls a service while its connection stays healthy, so ask for the consumer."""
        bus = self.bus
        try:
            if not bus.connection.is_connected:
                raise nats.errors.ConnectionReconnectingError
            if self.name == OWNER:
                await provision(bus.js, sample=self.settings.sample, ack_wait=bus.settings.ack_wait)
            names = {stream: topology.consumer_name(self.name, stream) for stream in self.route.filters}
            consumers = [await bus.js.consumer_info(stream, name) for stream, name in names.items()]
            metrics.LAG.labels(self.name).set(sum((c.num_pending or 0) + (c.num_ack_pending or 0) for c in consumers))
            metrics.DEAD_LETTERS.labels(self.name).set(await deadletters.count(bus))
        except (nats.errors.Error, TimeoutError) as error:
            if bus.connection.is_closed:
                raise UserError(f"NATS at {bus.settings.address} closed the connection. Check the login.") from error
            if self.ready_until >= 0:
                log.warning(
                    "not ready: needs NATS with JetStream, and the consumer that ingest makes", error=repr(error)
                )
            self.ready_until = -1.0
            return False
        self.ready_until = time.monotonic() + 3 * max(bus.settings.check_every, 5)
        return True

    async def _repeat(self, chore: Chore) -> None:
        while True:
            try:
                await chore.work()
            except Exception as error:
                metrics.ERRORS.labels(self.name).inc()
                log.error("background work failed", **blame(error))
                await asyncio.sleep(min(chore.pause, self.bus.settings.check_every))
            else:
                await asyncio.sleep(chore.pause)

    async def _drain(self) -> None:
        """Finish the event in hand. If the server has gone there is nothing to tell it: the event comes again."""
        connection = getattr(self.bus, "connection", None)
        if connection is None:
            return
        stopping = asyncio.create_task(self._stop_broker())
        deadline = time.monotonic() + DRAIN_SECONDS + 2
        while connection.is_connected and time.monotonic() < deadline and not stopping.done():
            await asyncio.wait([stopping], timeout=0.1)
        await asyncio.wait([stopping], timeout=1)
        log.info("stopped")

    async def _stop_broker(self) -> None:
        with suppress(nats.errors.Error, TimeoutError):
            await self.bus.broker.stop()
