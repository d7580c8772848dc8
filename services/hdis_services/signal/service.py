"""market.snapshot in, one signal.computed for each area out."""

import asyncio

from prometheus_client import Counter

from hdis_services.signal.judge import Judge
from hdis_services.signal.step import compute_signals
from hdis_shared.base.settings import Settings
from hdis_shared.bus.client import Bus
from hdis_shared.bus.service import Service
from hdis_shared.data import observations
from hdis_shared.data.dataset import Dataset
from hdis_shared.events import MarketSnapshot, SignalComputed, follow

PASSES = Counter("hdis_market_passes", "Times an area's signals were computed.")


def bind(bus: Bus, settings: Settings) -> Service:
    service = Service(bus)
    judges: dict[tuple[str, str], Judge] = {}  # only the latest: a changed profile need not judge the months again

    @service.handler
    async def handle(event: MarketSnapshot) -> None:
        key = (event.snapshot.sha256, event.policy.hash)
        if key not in judges:
            judges.clear()
            judges[key] = Judge(Dataset(observations.decode(await bus.get(event.snapshot.sha256))), event.policy)
        for area in event.areas:
            market = await asyncio.to_thread(
                compute_signals, judges[key], area, event.as_of, sample=event.sample, feeds=event.feeds
            )
            PASSES.inc()
            await bus.publish(follow(event, SignalComputed, market=market))

    return service
