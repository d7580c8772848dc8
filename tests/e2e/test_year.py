"""A year unattended, on a clock that the test moves: every service, a real broker, and publishers that fail."""

import asyncio
import gc
import importlib
import sys
import threading
from base64 import b64decode
from contextlib import AsyncExitStack
from datetime import date, timedelta
from functools import cache
from itertools import groupby, pairwise
from operator import sub
from typing import NamedTuple

import psutil
import pytest
from prometheus_client import REGISTRY

from hdis.features.notify import action as notify
from hdis.home import Home
from hdis_services.ingest.feeds import sources
from hdis_services.notify import words
from hdis_shared.base.dates import month_of, month_start
from hdis_shared.base.settings import Settings
from hdis_shared.bus import topology
from hdis_shared.bus.client import Bus
from hdis_shared.bus.provision import provision
from hdis_shared.bus.settings import BusSettings
from hdis_shared.policy.loading import default_policy
from hdis_shared.property.state import Details, Property
from hdis_shared.property.store import Dossier, PropertyStore
from hdis_shared.stores.memos import list_memos
from hdis_shared.wording.labels import ACTION_WORDS
from tests.support import publisher_files, publishers
from tests.support.news import Clock
from tests.support.receivers import Webhook
from tests.support.stack import write_profile

FRIDAYS = [date(2025, 1, 3) + timedelta(weeks=week) for week in range(52)]
PEAK, BOTTOM = date(2023, 9, 1), date(2024, 12, 1)
# The tolerance always counts, and the publisher's made-up past markets fall much further than the default allows.
TOLERANCE = 30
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
                consumer = topology.consumer_name(name, stream)
                while (info := await self.js.consumer_info(stream, consumer)).num_pending or info.num_ack_pending:
                    await asyncio.sleep(0.005)
            for work in reversed(self.chores[name]):
                await work()
        for thread in threading.enumerate():
            if thread.name.startswith("channel"):
                await asyncio.to_thread(thread.join)


def drop_attachments(hook):
    """Keeps the first four bytes of each, so that the test itself does not grow."""
    for message in hook.received:
        files = message["attachments"]
        message["attachments"] = [b64decode(each["base64"])[:4] if isinstance(each, dict) else each for each in files]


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


@pytest.mark.long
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
        write_profile(home.settings, loss_aversion=1.2, fomo_sensitivity=2.5, risk_tolerance_pct=TOLERANCE)
        details = Details(price=5e5, closing=CLOSING)
        PropertyStore(home.settings).add(Dossier(Property(id="x", buyer="default", token="ab", details=details)))
        notify.add(home, notify.ChannelRequest(hook.url, memo=True))
        await services.start(nats.url, exits)

        for week, friday in enumerate(FRIDAYS):
            feeds.faults = {feed: fault for feed, (weeks, fault) in FEED_OUTAGES.items() if week in weeks}
            hook.status = 503 if week in CHANNEL_OUTAGE else 200
            # Every day of the closing's week, and a second day in one week out of four.
            for later in range(7) if friday < CLOSING < friday + timedelta(7) else (0, 4)[: 1 + (week % 4 == 1)]:
                feeds.today = friday + timedelta(days=later)
                time.advance(days=(feeds.today - time.now.date()).days)
                await services.pass_the_day()
                drop_attachments(hook)
            if week % 13 == 12:
                feeds.requests.clear()
                marks.append(footprint(home))
        streams = {info.config.name: info for info in await services.js.streams_info()}

    check_memos(home, hook)
    check_news(home, hook)
    check_growth(marks)
    assert streams[topology.DEAD_STREAM].state.messages == 0
    assert [name for name, info in streams.items() if not info.config.max_age] == [topology.PUBLIC_STREAM]
    [channel] = notify.listing(home)
    assert (channel.health.waiting, channel.health.failures) == (0, 0) and hook.tries > len(hook.received)


def check_memos(home, hook):
    """One each Friday, issued again only when the call changes in that week, and each sent once with its PDF."""
    memos = list_memos(home.settings, "default")[::-1]
    assert [(memo.week_ending, memo.as_of) for memo in memos if memo.issue == 1] == [(day, day) for day in FRIDAYS]
    assert all(before.action != after.action for before, after in pairwise(memos) if after.issue > 1)
    sent = [(message["title"], message["attachments"]) for message in hook.received if message["attachments"]]
    assert sent == [(words.memo(memo).title, [b"%PDF"]) for memo in memos]


def check_news(home, hook):
    def told(*phrases):
        return [title for title in hook.titles if any(phrase in title for phrase in phrases)]

    calls = [action for action, _ in groupby(entry.call.action for entry in home.ledger().entries())]
    assert calls == ["WAIT", "PREPARE", "WAIT", "BUY_SELECTIVE"]  # the second wait is for want of prices
    risk = home.ledger().newest("default").assessment.montecarlo
    assert risk.followed and default_policy().buyer.risk_tolerance_pct < -100 * risk.downside < TOLERANCE
    assert told("call is") == [
        f"The first call is {ACTION_WORDS[calls[0]]}",
        *(f"The call is now {ACTION_WORDS[action]}" for action in calls[1:]),
    ]
    assert told("be fetched", "market data") == [
        "Figures from Bank of Canada cannot be fetched",
        "Figures from Bank of Canada can be fetched again",
        "Figures from CREA cannot be fetched",
        "The market data has gone stale",
        "Figures from CREA can be fetched again",
        "The market data is current again",
    ]
    assert told("the keys") == [f"Due {when}: close, and collect the keys" for when in ("in 3 days", "tomorrow")]
    assert len(told("No more homes are for sale")) == 2  # the first arose while the channel was down


def check_growth(marks):
    """From the end of the first quarter, when everything has been loaded."""
    for before, after in pairwise(marks):
        grown = Footprint(*map(sub, after, before))
        assert grown.disk < 500 * grown.observations + 125_000 * grown.decisions, marks  # a decision brings a memo
    grown = Footprint(*map(sub, marks[-1], marks[0]))
    assert grown.memory < 50 * grown.observations, marks
    assert grown.handles <= 4, marks  # a pool may start a thread late
