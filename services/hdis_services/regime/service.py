"""signal.computed in, regime.classified out."""

import asyncio

from hdis_services.regime.language_model import consult
from hdis_services.regime.step import classify_regime
from hdis_shared.base.settings import Settings
from hdis_shared.bus.client import Bus
from hdis_shared.bus.service import Service
from hdis_shared.events import RegimeClassified, SignalComputed, follow


def bind(bus: Bus, settings: Settings) -> Service:
    service = Service(bus)

    @service.handler
    async def handle(event: SignalComputed) -> None:
        by_rules = classify_regime(event.market, event.policy)
        await bus.publish(
            follow(event, RegimeClassified, market=await asyncio.to_thread(consult, by_rules, event.policy, settings))
        )

    return service
