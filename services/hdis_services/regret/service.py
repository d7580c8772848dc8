"""montecarlo.simulated in, regret.scored out."""

from hdis_services.regret.step import score_regret
from hdis_shared.base.settings import Settings
from hdis_shared.bus.client import Bus
from hdis_shared.bus.service import Service
from hdis_shared.events import MonteCarloSimulated, RegretScored, follow


def bind(bus: Bus, settings: Settings) -> Service:
    service = Service(bus)

    @service.handler
    async def handle(event: MonteCarloSimulated) -> None:
        await bus.publish(follow(event, RegretScored, assessment=score_regret(event.assessment, event.policy)))

    return service
