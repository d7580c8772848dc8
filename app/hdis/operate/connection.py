"""A short-lived connection for commands, which fail at once where a service would wait."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import nats.errors
from nats.js.errors import NotFoundError

from hdis_shared.bus.client import TIMEOUT, Bus, BusDownError
from hdis_shared.bus.settings import BusSettings
from hdis_shared.errors import UserError
from hdis_shared.settings import Settings


@asynccontextmanager
async def connected(url: str | None, patience: float = TIMEOUT) -> AsyncIterator[Bus]:
    bus = Bus("command", BusSettings.from_env(Settings.from_env(), url), quiet=True)
    where = f"NATS at {bus.settings.address}"
    try:
        await asyncio.wait_for(bus.connect(), patience)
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
            f"{where} did not answer ({bus.complaint or error}). Check that it runs, and the login."
        ) from None
    finally:
        with suppress(nats.errors.Error, TimeoutError):
            await asyncio.wait_for(bus.connection.close(), 1)
