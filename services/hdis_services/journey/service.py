"""The journey service: it publishes each deadline three days and one day ahead."""

import asyncio

from pydantic import NonNegativeFloat

from hdis_shared.base import clock
from hdis_shared.base.settings import Environment, Settings
from hdis_shared.bus.client import Bus
from hdis_shared.bus.service import Service
from hdis_shared.events import DeadlineApproaching
from hdis_shared.property.reminders import owed_reminders
from hdis_shared.property.store import PropertyStore


class _Environment(Environment):
    look_seconds: NonNegativeFloat = 60


def bind(bus: Bus, settings: Settings) -> Service:
    service, store = Service(bus), PropertyStore(settings)

    @service.every(max(0.02, _Environment.read().look_seconds))
    async def remind() -> None:
        for reminder in await asyncio.to_thread(owed_reminders, settings, clock.now()):
            # Killed between these two, it publishes again under the same id, and the repeat is dropped.
            await bus.publish(DeadlineApproaching(**reminder.model_dump()))
            await asyncio.to_thread(store.mark_reminded, reminder)

    return service
