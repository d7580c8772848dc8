"""A short-lived connection for commands, which fail at once where a service would wait."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

import nats.errors
from nats.js.errors import NotFoundError

from hdis.operate.nats_server import running_url
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.bus.client import TIMEOUT, Bus, BusDownError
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
