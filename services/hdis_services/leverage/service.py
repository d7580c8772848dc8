"""plateau.assessed in, leverage.scored out. As the last market step, it also exports the market's gauges."""

from hdis_services.leverage.gauges import MarketGauges
from hdis_services.leverage.step import score_leverage
from hdis_shared.base.settings import Settings
from hdis_shared.bus.client import Bus
from hdis_shared.bus.service import Service
from hdis_shared.events import LeverageScored, PlateauAssessed, follow


def bind(bus: Bus, settings: Settings) -> Service:
    service = Service(bus)
    gauges = MarketGauges(bus)
    service.collectors.append(gauges)

    @service.handler
    async def handle(event: PlateauAssessed) -> None:
        scored = follow(event, LeverageScored, market=score_leverage(event.market, event.policy))
        await bus.publish(scored)
        if bus.has_broker:
            await gauges.post(scored)

    if bus.has_broker:
        service.every(bus.settings.check_every)(gauges.refresh)
    return service
