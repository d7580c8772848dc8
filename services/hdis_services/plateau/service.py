"""regime.classified in, plateau.assessed out."""

import asyncio

from hdis_services.plateau.language_model import consult
from hdis_services.plateau.step import assess_plateau
from hdis_shared.base.settings import Settings
from hdis_shared.bus.client import Bus
from hdis_shared.bus.service import Service
from hdis_shared.events import PlateauAssessed, RegimeClassified, follow


def bind(bus: Bus, settings: Settings) -> Service:
    service = Service(bus)

    @service.handler
    async def handle(event: RegimeClassified) -> None:
        by_rules = assess_plateau(event.market, event.policy)
        await bus.publish(
            follow(event, PlateauAssessed, market=await asyncio.to_thread(consult, by_rules, event.policy, settings))
        )

    return service
