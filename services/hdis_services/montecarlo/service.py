"""leverage.scored in, one montecarlo.simulated for each of the area's buyers out."""

import asyncio

from nats.js.errors import NotFoundError
from prometheus_client import Counter

from hdis_services.montecarlo.step import prepare, simulate, simulations_run
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.bus.client import Bus
from hdis_shared.bus.delivery import failure
from hdis_shared.bus.logs import log
from hdis_shared.bus.service import Service
from hdis_shared.buyers.profile import Buyer
from hdis_shared.events import BUYERS, Event, LeverageScored, MonteCarloSimulated, follow
from hdis_shared.mortgage.plan import plan
from hdis_shared.rulebook.buyer_view import for_buyer

SIMULATIONS = Counter("hdis_simulations", "Simulations run: one for each distinct market and model.")


def bind(bus: Bus, settings: Settings) -> Service:
    service = Service(bus)

    @service.handler
    async def handle(event: LeverageScored) -> None:
        try:
            buyers = BUYERS.validate_json(await bus.get(event.buyers))
        except NotFoundError:  # one of them has been removed. Ingest starts another run for the rest
            return
        await asyncio.to_thread(prepare, event.policy, settings.cache)
        faults: list[Exception] = []
        for buyer in (buyer for buyer in buyers if buyer.profile.area == event.market.area):
            try:
                result = await asyncio.to_thread(_assess, event, buyer)
            except Exception as error:  # one buyer's fault must not hold up the rest
                faults.append(error)
            else:
                await bus.publish(result)
        if faults:
            raise faults[0]

    return service


def _assess(event: LeverageScored, buyer: Buyer) -> Event:
    before = simulations_run()
    try:
        assessment = simulate(plan(for_buyer(event.market, buyer, event.policy), event.policy), event.policy)
    except UserError as error:
        log.warning("no decision for a buyer; `hdis decide --buyer ID` gives the reason", buyer=buyer.id)
        return failure(event, "montecarlo", str(error), buyer=buyer.id)
    finally:
        SIMULATIONS.inc(simulations_run() - before)
    return follow(event, MonteCarloSimulated, assessment=assessment)
