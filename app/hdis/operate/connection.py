"""A short-lived connection for commands, which fail at once where a service would wait."""

import asyncio
import subprocess
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import replace

import nats.errors
from filelock import FileLock, Timeout
from nats.js.errors import NotFoundError

from hdis.operate.home_files import UP_LOCK
from hdis.operate.nats_server import PrivateServer, free_port, running_url
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.bus.client import TIMEOUT, Bus, BusDownError
from hdis_shared.bus.forgetting import forget_removed
from hdis_shared.bus.settings import BusEnvironment, BusSettings


@asynccontextmanager
async def connected(url: str | None, *, public: bool = False) -> AsyncIterator[Bus]:
    """`public` reads only public events, which needs no login."""
    home = Settings.from_env()
    settings = BusSettings.from_env(home, url or BusEnvironment.read().nats_url or running_url(home))
    # The home's password is not the server's when that is compose's.
    bus = Bus("command", replace(settings, password=None) if public else settings, quiet=True, public=public)
    where = f"NATS at {bus.settings.address}"
    try:
        await asyncio.wait_for(bus.connect(), TIMEOUT)
    except (TimeoutError, nats.errors.Error):
        raise UserError(
            f"Cannot reach {where} ({bus.complaint or 'no answer'}). "
            "Start `hdis up` or `docker compose up`, or give --nats URL."
        ) from None
    try:
        yield bus
    except NotFoundError:
        raise UserError(f"{where} has none of our streams yet. Start the services on it first.") from None
    except (TimeoutError, BusDownError, nats.errors.Error) as error:
        raise UserError(
            f"{where} did not answer ({bus.complaint or error}). "
            "Check the login: under compose, use `docker compose run --rm hdis ...`."
        ) from None
    finally:
        with suppress(nats.errors.Error, TimeoutError):
            await asyncio.wait_for(bus.connection.close(), 1)


def sweep_broker(settings: Settings) -> str | None:
    """Takes removed buyers off this home's broker, if it has one. Gives the reason if that failed."""

    async def sweep(url: str) -> None:
        async with connected(url) as bus:
            with suppress(NotFoundError):  # the services have never run on it
                await forget_removed(bus, settings)

    try:
        with _own_broker(settings) as own:
            for url in {own, BusEnvironment.read().nats_url} - {""}:
                asyncio.run(sweep(url))
    except UserError as error:
        return error.cause
    return None


@contextmanager
def _own_broker(settings: Settings) -> Iterator[str]:
    """The address of the one that `hdis up` keeps in the home. If it is stopped, it runs for this long."""
    if not (settings.home / "nats" / "jetstream").exists():
        yield ""
        return
    try:
        lock = FileLock(settings.home / UP_LOCK).acquire(timeout=0)
    except Timeout:
        yield running_url(settings) or ""
        return
    with lock:
        server = PrivateServer(settings, free_port())
        with subprocess.Popen(server.command, stderr=subprocess.DEVNULL) as process:
            try:
                yield server.url
            finally:
                process.terminate()
