"""Public events in, each stored for its channels before it is acknowledged. Messages out, as each channel allows."""

import asyncio
from datetime import timedelta

from hdis_services.notify.courier import Courier
from hdis_services.notify.gauges import NotifyGauges
from hdis_services.notify.models import Sender
from hdis_services.notify.routing import News
from hdis_shared.base.settings import Settings
from hdis_shared.bus.client import Bus
from hdis_shared.bus.service import Service

FINISH_SECONDS = 0.2  # for each channel, when stopping. What is cut off is sent again


def bind(bus: Bus, settings: Settings) -> Service:
    courier = Courier(settings, timedelta(seconds=5 * bus.settings.first_retry))
    sender: Sender = "service" if bus.has_broker else "page"

    def stop() -> None:
        courier.join(FINISH_SECONDS)
        courier.store.rest(sender)

    service = Service(bus, on_stop=stop)
    service.collectors.append(NotifyGauges(courier))

    @service.handler
    async def handle(event: News) -> None:
        if event.sample != settings.sample:
            raise ValueError("real and synthetic news cannot share channels")
        if not (arrival := bus.arrival()).told:
            await asyncio.to_thread(courier.accept, event, arrival.published_at)

    @service.every(min(1, bus.settings.check_every))
    async def send() -> None:
        await asyncio.to_thread(courier.dispatch)
        courier.store.beat(sender)

    return service
