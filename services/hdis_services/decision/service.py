"""regret.scored in; the ledger's unsent events out, in order, whoever wrote them."""

import asyncio
import json
from contextlib import suppress
from functools import partial

from faststream.message import StreamMessage
from nats.aio.msg import Msg

from hdis_services.decision.gauges import BuyerGauges
from hdis_services.decision.step import after, decide
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.bus.client import Bus
from hdis_shared.bus.forgetting import Sweeper
from hdis_shared.bus.service import Service
from hdis_shared.bus.topology import SERVICE_INBOX
from hdis_shared.buyers.files import absent_buyers
from hdis_shared.events import Call, RegretScored, follow
from hdis_shared.stores.ledger import Ledger

OUTBOX_SECONDS = 1


def bind(bus: Bus, settings: Settings) -> Service:
    service = Service(bus)
    ledger, sending = Ledger(settings.ledger_db), asyncio.Lock()
    sweeper = Sweeper(bus, settings)
    service.collectors.append(BuyerGauges(ledger, partial(_absent, settings)))

    def record(event: RegretScored) -> None:
        if event.sample != settings.sample:
            raise ValueError("real and synthetic decisions cannot share a ledger")
        if not ledger.due(event.market_mark, [event.assessment.buyer]):  # two runs in flight can both carry a buyer
            return
        last = ledger.latest(event.assessment.buyer.id)
        assessment = after(last[0].week.rules if last else None, decide(event.assessment, event.policy))
        ledger.record(follow(event, RegretScored, assessment=assessment))

    @service.every(OUTBOX_SECONDS)
    async def send_unsent() -> None:
        async with sending:
            while bus.has_broker and (held := await asyncio.to_thread(ledger.held)):
                for _, event in held:
                    await bus.publish(event, told=True)
                await asyncio.to_thread(ledger.release, held[-1][0])
            while unsent := await asyncio.to_thread(ledger.unsent):
                for _, event in unsent:
                    await bus.publish(event)
                await asyncio.to_thread(ledger.mark_sent, unsent[-1][0])

    service.every(bus.settings.check_every)(sweeper.sweep)

    @service.handler
    async def handle(event: RegretScored) -> None:
        await asyncio.to_thread(record, event)
        sweeper.saw(event.assessment.buyer.id)
        await send_unsent()

    @bus.broker.subscriber(Call.subject, decoder=_undecoded, no_reply=True)
    async def answer(request: Msg) -> None:
        # A guest chooses the reply subject, and must not get us to write on one of ours. From the guests'
        # account, the server gives it as _R_, and carries the answer back there.
        if request.reply.startswith(("_INBOX.", "_R_.", f"{SERVICE_INBOX}.")):
            buyer = request.data.decode(errors="replace").strip() or None
            await bus.connection.publish(request.reply, await asyncio.to_thread(_current, ledger, settings, buyer))

    return service


def _current(ledger: Ledger, settings: Settings, buyer: str | None) -> bytes:
    absent = _absent(settings)
    calls = (call for call in ledger.public_calls(buyer) if call.buyer not in absent)
    return json.dumps([call.model_dump(mode="json") for call in calls]).encode()


def _absent(settings: Settings) -> set[str]:
    with suppress(UserError):  # ingest reports a buyers folder that cannot be read
        return absent_buyers(settings.buyers)
    return set()


async def _undecoded(message: StreamMessage[Msg]) -> Msg:
    return message.raw_message
