"""Ingest's looks, one at a time, on a real server and a clock that the test sets."""

from datetime import date

import pytest
from structlog.testing import capture_logs

from hdis_services.ingest import service
from hdis_services.ingest.feeds import sources
from hdis_shared.base import clock
from hdis_shared.base.database import copy_database
from hdis_shared.base.dates import month_of, month_start
from hdis_shared.base.settings import Settings
from hdis_shared.bus.client import Bus
from hdis_shared.bus.provision import provision
from hdis_shared.bus.settings import BusSettings
from hdis_shared.bus.topology import INTERNAL_STREAM, PUBLIC_STREAM
from hdis_shared.events import BUYERS, BY_SUBJECT
from hdis_shared.stores.feeds import FeedBook
from hdis_shared.stores.ledger import Ledger
from hdis_shared.stores.observations import ObservationStore
from tests.support.markets import JUDGED, flat_market
from tests.support.publishers import serving
from tests.support.stack import write_profile


@pytest.fixture
async def bus(nats):
    bus = Bus("ingest", BusSettings(nats.url))
    await bus.connect()
    await provision(bus.js, sample=False, ack_wait=60)
    yield bus
    await bus.broker.stop()


def start(bus):
    """As after a restart: its look and, when online, its fetch."""
    return [chore.work for chore in service.bind(bus, Settings.from_env()).chores]


async def published(bus, stream=INTERNAL_STREAM):
    count = (await bus.js.stream_info(stream)).state.messages
    stored = [await bus.js.get_msg(stream, number + 1) for number in range(count)]
    return [BY_SUBJECT[message.subject].model_validate_json(message.data) for message in stored]


@pytest.fixture
def look_on(bus, home, monkeypatch):
    ObservationStore(home / "observations.sqlite").add_file("test.csv", "0", JUDGED, [], lambda _: flat_market())

    async def look(*days):
        for day in days:
            monkeypatch.setattr(clock, "today", lambda day=day: date.fromisoformat(day))
            await start(bus)[0]()
        return [(event.run, event.as_of.isoformat()) for event in await published(bus)]

    return look


async def test_missed_fridays_give_one_late_run(look_on):
    runs = await look_on("2024-10-07", "2024-10-08", "2024-10-29", "2024-10-30")
    assert runs == [(1, "2024-10-07"), (2, "2024-10-29")]


async def test_clock_changes_start_no_run(look_on):
    friday_then_back, end_of_daylight_time = ("2024-11-01", "2024-10-31"), ("2024-11-03", "2024-11-03")
    assert await look_on(*friday_then_back, *end_of_daylight_time) == [(1, "2024-11-01")]


async def test_a_run_is_sent_again_to_a_bus_that_lost_it(look_on, bus):
    await look_on("2024-10-07")
    await bus.js.delete_stream(INTERNAL_STREAM)
    await provision(bus.js, sample=False, ack_wait=60)
    assert await look_on("2024-10-08") == [(1, "2024-10-07")]


async def test_a_run_carries_only_those_who_are_due_and_is_not_started_twice(look_on, bus, hdis, monkeypatch):
    monkeypatch.setattr(clock, "today", lambda: JUDGED)
    for buyer in ("ana", "raj"):
        write_profile(Settings.from_env(), buyer, heat=101)
    assert hdis("decide", "--all").code == 0
    write_profile(Settings.from_env(), "raj", heat=102)
    await look_on(JUDGED.isoformat(), JUDGED.isoformat())
    [run] = await published(bus)
    assert [buyer.id for buyer in BUYERS.validate_json(await bus.get(run.buyers))] == ["raj"]


async def test_a_breaker_is_announced_once_each_way_and_shown_in_the_run(look_on, bus):
    book = FeedBook(Settings.from_env())
    for _ in range(4):
        book.failed("crea", clock.now(), "timed out")
    await look_on("2024-10-07", "2024-10-07")
    book.succeeded("crea", clock.now())
    await look_on("2024-10-07")
    assert [(e.subject, e.health.feed) for e in await published(bus, PUBLIC_STREAM)] == [
        ("feed.degraded", "crea"),
        ("feed.recovered", "crea"),
    ]
    assert [event.feeds[0].breaker for event in await published(bus)] == ["open", "closed"]


async def test_an_empty_store_fills_itself_before_its_first_run(bus, monkeypatch):
    monkeypatch.setattr(sources, "FIRST_ISSUE", month_start(month_of(clock.today()) - 4))
    with serving(clock.today()) as publishers:
        for name, value in publishers.env.items():
            monkeypatch.setenv(name, value)
        look, fetch = start(bus)
        await look()
        assert await published(bus) == []
        await fetch()
    snapshot = (await published(bus))[0]
    assert snapshot.snapshot.rows > 0 and {feed.breaker for feed in snapshot.feeds} == {"closed"}


def put_back_an_older_store(home, then):
    """Copies the store, lets `then` move its run numbers on, and puts the copy back."""
    path = home / "observations.sqlite"
    copy_database(path, older := home / "older")
    then()
    copy_database(older, path)


def decide_thrice(hdis):
    for heat in (101, 102, 103):
        write_profile(Settings.from_env(), heat=heat)
        assert hdis("decide").code == 0


async def test_after_an_older_store_is_put_back_the_next_run_is_newer_than_the_ledger(look_on, home, hdis, monkeypatch):
    monkeypatch.setattr(clock, "today", lambda: JUDGED)
    put_back_an_older_store(home, lambda: decide_thrice(hdis))
    write_profile(Settings.from_env(), heat=104)
    [(run, _)] = await look_on(JUDGED.isoformat())
    assert run > Ledger(home / "ledger.sqlite").entries()[-1].call.run == 3


def test_after_an_older_store_is_put_back_the_command_still_records(home, hdis, monkeypatch):
    monkeypatch.setattr(clock, "today", lambda: JUDGED)
    ObservationStore(home / "observations.sqlite").add_file("test.csv", "0", JUDGED, [], lambda _: flat_market())
    put_back_an_older_store(home, lambda: decide_thrice(hdis))
    write_profile(Settings.from_env(), heat=104)
    assert hdis("decide").code == 0
    assert Ledger(home / "ledger.sqlite").newest("default").assessment.buyer.profile.heat == 104


async def test_the_log_says_once_that_two_feeds_wait_for_their_terms(bus, monkeypatch):
    with serving(clock.today()) as server, capture_logs() as logged:
        for name, value in (server.env | {"HDIS_ACCEPT_TERMS": "0"}).items():
            monkeypatch.setenv(name, value)
        fetch = start(bus)[1]
        await fetch()
        await fetch()
    assert [line["feeds"] for line in logged if "HDIS_ACCEPT_TERMS" in line["event"]] == [["trreb", "crea"]]
    assert (server.asked("trreb|crea"), bool(server.asked("valet"))) == ([], True)
