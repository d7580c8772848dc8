"""decision.made in, memo.published out when it brought a new memo."""

import asyncio

from hdis_services.memo.archive import publish
from hdis_shared.base.settings import Settings
from hdis_shared.bus.client import Bus
from hdis_shared.bus.service import Service
from hdis_shared.events import DecisionMade


def bind(bus: Bus, settings: Settings) -> Service:
    service = Service(bus)

    @service.handler
    async def handle(event: DecisionMade) -> None:
        if published := await asyncio.to_thread(publish, event, settings):
            await bus.publish(published)

    return service
