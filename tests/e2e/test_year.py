"""A year unattended, on a clock that the test moves: every service, a real broker, and publishers that fail."""

import asyncio
import gc
import importlib
import sys
import threading
from contextlib import AsyncExitStack
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

import psutil
import pytest
from prometheus_client import REGISTRY

from hdis.actions import notify
from hdis.home import Home
from hdis_services.ingest.feeds import sources
from hdis_shared.base.dates import month_of, month_start
from hdis_shared.base.settings import Settings
from hdis_shared.bus import topology
from hdis_shared.bus.client import Bus
from hdis_shared.bus.provision import provision
from hdis_shared.bus.settings import BusSettings
from hdis_shared.model.property import Details, Property
from hdis_shared.stores.properties import Dossier, PropertyStore
from tests.support import publisher_files, publishers
from tests.support.news import Clock
from tests.support.receivers import Webhook
from tests.support.stack import TEMPERAMENTS, write_profile

FRIDAYS = [date(2025, 1, 3) + timedelta(weeks=week) for week in range(52)]
PEAK, BOTTOM = date(2023, 9, 1), date(2024, 12, 1)
CLOSING = FRIDAYS[20] + timedelta(days=3)
# In weeks of the year. CREA is away for long enough that prices go stale.
FEED_OUTAGES = {"valet": (range(4, 6), publishers.cut_off), "crea": (range(26, 44), publishers.reply(503))}
CHANNEL_OUTAGE = range(9, 12)


class Footprint(NamedTuple):
    observations: int
    decisions: int
    disk: int  # bytes
    memory: int  # Python's blocks
    handles: int  # threads and open files


def price(month):
    """A rise, a fall of about 14%, and a flat bottom."""
    fall = min(max(month_of(month) - month_of(PEAK), 0), month_of(BOTTOM) - month_of(PEAK))
    return round(700_000 * 0.997 ** max(month_of(PEAK) - month_of(month), 0) * 0.99**fall)


class Services:
    """All in this process, so that they share its clock. Their chores run only when the test says."""

    async def start(self, url, exits):
        self.chores = {}
        for name in topology.ROUTES:
            bus = Bus(name, BusSettings(url))
            await bus.connect()
            exits.push_async_callback(bus.broker.stop)
            if name == "ingest":
                self.js = bus.js
                await provision(bus.js, sample=False, ack_wait=60)
            service = importlib.import_module(f"hdis_services.{name}.service").bind(bus, Settings.from_env())
            bus.broker.include_router(service)
            await bus.broker.start()
            self.chores[name] = [chore.work for chore in service.chores]

    async def pass_the_day(self):
        """In the routes' order, so what each service publishes is waiting for the next. Ingest fetches, then looks."""
        for name, route in topology.ROUTES.items():
            for stream in route.filters:
                while (info := await self.js.consumer_info(stream, name)).num_pending or info.num_ack_pending:
                    await asyncio.sleep(0.005)
            for work in reversed(self.chores[name]):
                await work()
        for thread in threading.enumerate():
            if thread.name.startswith("channel"):
                await asyncio.to_thread(thread.join)


def footprint(home):
    gc.collect()
    files = [path for path in home.settings.home.rglob("*") if path.is_file()]
    return Footprint(
        home.store().size(),
        home.ledger().size(),
        sum(path.stat().st_size for path in files),
        sys.getallocatedblocks(),
        threading.active_count() + psutil.Process().num_fds(),
    )


@pytest.mark.timeout(900)
async def test_a_year_unattended(nats, monkeypatch):
    time, home, services, marks = Clock(monkeypatch, FRIDAYS[0]), Home.from_env(), Services(), []
    monkeypatch.setattr(REGISTRY, "register", lambda _: None)
    monkeypatch.setattr(sources, "FIRST_ISSUE", month_start(month_of(FRIDAYS[0]) - 20))
    monkeypatch.setattr(publisher_files, "condo_price", price)
    monkeypatch.setattr(publishers, "_crea_zip", cache(publisher_files.crea_zip))
    async with AsyncExitStack() as exits:
        feeds, hook = exits.enter_context(publishers.serving(FRIDAYS[0])), exits.enter_context(Webhook())
        for name, value in feeds.env.items():
            monkeypatch.setenv(name, value)
        write_profile(home.settings, **TEMPERAMENTS["BUY_SELECTIVE"])
        details = Details(price=5e5, closing=CLOSING)
        PropertyStore(home.settings).add(Dossier(Property(id="x", buyer="default", token="ab", details=details)))
        notify.add(home, notify.Request(hook.url, memo=True))
        await services.start(nats.url, exits)

        for week, friday in enumerate(FRIDAYS):
            feeds.faults = {feed: fault for feed, (weeks, fault) in FEED_OUTAGES.items() if week in weeks}
            hook.status = 503 if week in CHANNEL_OUTAGE else 200
            # Every day of the closing's week, and a second day in one week out of four.
            for later in range(7) if friday < CLOSING < friday + timedelta(7) else (0, 4)[: 1 + (week % 4 == 1)]:
                feeds.today = friday + timedelta(days=later)
                time.advance(days=(feeds.today - time.now.date()).days)
                await services.pass_the_day()
                for message in hook.received:
                    message["attachments"] = (
                        len(message["attachments"]) if "seen" not in message else message["attachments"]
                    )
                    message["seen"] = True
            if week % 13 == 12:
                feeds.requests.clear()
                marks.append(footprint(home))
        ages = {info.config.name: info.config.max_age for info in await services.js.streams_info()}

    print(marks, *hook.titles, sep="\n", file=open("/tmp/scratch/bus/year.txt", "w"))
    print(
        *[m["message"] for m in hook.received if not m["attachments"]],
        sep="\n--\n",
        file=open("/tmp/scratch/bus/year.txt", "a"),
    )
    import subprocess

    subprocess.run(f"du -k {home.settings.home}/* >> /tmp/scratch/bus/year.txt", shell=True)
