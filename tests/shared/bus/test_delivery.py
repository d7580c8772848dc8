"""The shared bus code against a real server, with handlers that misbehave on purpose."""

import asyncio
import json
import time
from contextlib import asynccontextmanager, suppress
from itertools import pairwise
from types import SimpleNamespace

import pytest
from nats.js import api
from nats.js.errors import NotFoundError

from hdis_shared.base.errors import StoreError, UserError
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import digest
from hdis_shared.bus import deadletters, delivery, tally
from hdis_shared.bus.client import Bus, BusDownError
from hdis_shared.bus.forgetting import forget_removed
from hdis_shared.bus.provision import provision
from hdis_shared.bus.service import Service
from hdis_shared.bus.settings import BusSettings
from hdis_shared.bus.topology import INTERNAL_STREAM, MAX_EVENT_BYTES, PUBLIC_STREAM, ROUTES, Route, consumer_name
from hdis_shared.data.health import SnapshotRef
from hdis_shared.events import AssessmentFailed, DataFresh, DeadlineApproaching, MarketSnapshot, MemoPublished
from tests.support.cut_line import cut_line
from tests.support.markets import JUDGED, POLICY

ACK_WAIT = 0.6


def snapshot(run):
    ref = SnapshotRef(rows=0, sha256="")
    return MarketSnapshot(
        store="s", run=run, sample=True, policy=POLICY, snapshot=ref, as_of=JUDGED, areas=(), buyers="", feeds=()
    )


@asynccontextmanager
async def running(nats, *handlers, name="signal"):
    bus = Bus(name, BusSettings(nats.url, ack_wait=ACK_WAIT, first_retry=0.01))
    await bus.connect()
    await provision(bus.js, sample=True, ack_wait=ACK_WAIT)
    service = Service(bus)
    for handler in handlers:
        service.handler(handler)
    bus.broker.include_router(service)
    await bus.broker.start()
    try:
        yield bus
    finally:
        await bus.broker.stop()


async def settled(bus, stream=INTERNAL_STREAM):
    async with asyncio.timeout(60):
        name = consumer_name(bus.service, stream)
        while (info := await bus.js.consumer_info(stream, name)).num_pending or info.num_ack_pending:
            await asyncio.sleep(0.02)


async def failures(bus):
    body = (await bus.js.get_last_msg(INTERNAL_STREAM, "assessment.failed")).data
    return AssessmentFailed.model_validate_json(body)


async def test_a_failing_event_is_retried_ever_later_then_dead_lettered_and_can_be_replayed(nats, hdis, capsys):
    tries, done, broken = [], [], True

    async def handler(event: MarketSnapshot):
        if event.run == 1 and broken:
            tries.append(time.monotonic())
            raise StoreError("income 187654\nis wrong")
        done.append(event.run)

    async with running(nats, handler) as bus:
        for run in (1, 2):
            await bus.publish(snapshot(run))
        await settled(bus)
        assert done == [2] and len(tries) == delivery.ATTEMPTS
        assert all(later - earlier >= 0.009 * 4**n for n, (earlier, later) in enumerate(pairwise(tries)))
        assert "StoreError" in (await failures(bus)).reason and await deadletters.count(bus) == 1
        logged = "".join(capsys.readouterr())
        assert "StoreError" in logged and "187654" not in logged

        listed = await asyncio.to_thread(hdis, "deadletters", "--nats", nats.url, "--json")
        [letter] = json.loads(listed.out)
        assert (letter["service"], letter["correlation_id"]) == ("signal", "s:1") and "is wrong" in letter["reason"]
        assert (await asyncio.to_thread(hdis, "deadletters", "replay", 99, "--nats", nats.url)).code == 2
        broken = False
        await asyncio.to_thread(hdis, "deadletters", "replay", letter["number"], "--nats", nats.url)
        await settled(bus)
        assert done == [2, 1] and await deadletters.read_all(bus) == []


@pytest.mark.parametrize("body", [b"", b"\xff\xfe", b'{"run": 1', b'{"run": "one"}', b"[]"])
async def test_a_malformed_event_is_dead_lettered_whole_and_blocks_nothing(nats, body):
    done = []

    async def handler(event: MarketSnapshot):
        done.append(event.run)

    async with running(nats, handler) as bus:
        await bus.js.publish("market.snapshot", body, headers={"content-type": "application/json"})
        await bus.publish(snapshot(2))
        await settled(bus)
        [letter] = await deadletters.read_all(bus)
        assert done == [2] and letter.body == body and letter.reason.startswith("malformed event")


async def test_a_users_mistake_is_published_as_failed_without_retries(nats):
    tries = []

    async def handler(event: MarketSnapshot):
        tries.append(event.run)
        raise UserError("too short")

    async with running(nats, handler) as bus:
        await bus.publish(snapshot(1))
        await settled(bus)
        assert tries == [1] and (await failures(bus)).reason == "too short" and await deadletters.count(bus) == 0


async def test_slow_work_runs_once_and_a_repeat_is_dropped(nats):
    tries = []

    async def handler(event: MarketSnapshot):
        tries.append(event.run)
        await asyncio.sleep(3 * ACK_WAIT)

    async with running(nats, handler) as first, running(nats, handler):
        await first.publish(snapshot(1))
        await first.publish(snapshot(1))
        await settled(first)
    assert tries == [1]


async def test_an_event_is_not_acked_or_blamed_while_its_result_cannot_be_stored(nats, monkeypatch):
    tries = []
    monkeypatch.setattr(delivery, "ATTEMPTS", 2)

    async def handler(event: MarketSnapshot):
        tries.append(event.run)
        if len(tries) == 4:
            await provision(bus.js, sample=True, ack_wait=ACK_WAIT)
        await bus.send("memo.published", PUBLIC_STREAM, b"{}", {}, "id")

    async with running(nats, handler) as bus:
        await bus.js.delete_stream(PUBLIC_STREAM)
        with pytest.raises(BusDownError):
            await bus.send("memo.published", PUBLIC_STREAM, b"{}", {}, "id")
        await bus.publish(snapshot(1))
        await settled(bus)
        assert len(tries) == 4 and await deadletters.count(bus) == 0
        assert (await bus.js.stream_info(PUBLIC_STREAM)).state.messages == 1


async def test_outages_use_up_no_attempts_however_many_there_are(nats, monkeypatch):
    monkeypatch.setattr(delivery, "ATTEMPTS", 2)
    monkeypatch.setattr(delivery, "PROCESSES", 2)
    troubles, done = [*[BusDownError()] * 6, ValueError(), BusDownError()], []

    async def handler(event: MarketSnapshot):
        if troubles:
            raise troubles.pop(0)
        done.append(event.run)

    async with running(nats, handler) as bus:
        await bus.publish(snapshot(1))
        await settled(bus)
        assert done == [1] and await deadletters.count(bus) == 0


async def test_an_event_that_kills_each_process_that_takes_it_up_is_dead_lettered(nats, monkeypatch):
    monkeypatch.setattr(delivery, "PROCESSES", 3)
    lives = []

    async def handler(event: MarketSnapshot):
        lives.append(event.run)
        monkeypatch.setattr(tally, "THIS_PROCESS", str(len(lives)))
        raise BusDownError  # like a death, it leaves no error on the tally

    async with running(nats, handler) as bus:
        await bus.publish(snapshot(1))
        await settled(bus)
        [letter] = await deadletters.read_all(bus)
        assert len(lives) == 1 + 3 and "never finished" in letter.reason


async def test_a_handler_that_swallows_cancellations_is_still_ended_at_its_limit(nats, monkeypatch):
    monkeypatch.setattr(delivery, "ATTEMPTS", 1)
    monkeypatch.setattr(delivery, "LONGEST_SECONDS", 0.05)
    ended = []

    async def handler(event: MarketSnapshot):
        try:
            for _ in range(3):
                with suppress(asyncio.CancelledError):
                    await asyncio.sleep(1000)
            await asyncio.sleep(1000)
        finally:
            ended.append(event.run)

    async with running(nats, handler) as bus:
        await bus.publish(snapshot(1))
        await settled(bus)
        [letter] = await deadletters.read_all(bus)
        assert ended == [1] and letter.reason.startswith("TimeoutError")


async def test_a_route_reads_both_streams_in_order_and_passes_over_the_rest(nats, monkeypatch, hdis):
    monkeypatch.setitem(ROUTES, "reader", Route((MarketSnapshot, DataFresh, DeadlineApproaching), ()))
    monkeypatch.setattr(delivery, "ATTEMPTS", 1)
    run = {"store": "s", "run": 1, "sample": True, "buyer": "b"}
    due = {"sample": True, "buyer": "b", "property": "p", "deadline": "closing", "due": JUDGED, "days_left": 1}
    first, last, broken = (DeadlineApproaching(**due, days_ahead=days) for days in (3, 1, 0))
    unread = MemoPublished(**run, week_ending=JUDGED, action="WAIT", files=())
    public, internal, mended = [], [], False

    async def on_public(event: DataFresh | DeadlineApproaching):
        if event == broken and not mended:
            raise UserError("no")
        public.append(event)

    async def on_internal(event: MarketSnapshot):
        internal.append(event)

    async with running(nats, on_public, on_internal, name="reader") as bus:
        for event in (first, unread, DataFresh(**run), snapshot(1), first, broken, last):
            await bus.publish(event)
        await settled(bus, PUBLIC_STREAM)
        await settled(bus)
        assert (public, internal) == ([first, DataFresh(**run), last], [snapshot(1)])
        assert (await bus.js.stream_info(INTERNAL_STREAM)).state.messages == 1  # no assessment failed
        mended = True
        await asyncio.to_thread(hdis, "deadletters", "replay", "--all", "--nats", nats.url)
        await settled(bus, PUBLIC_STREAM)
        assert public[-1] == broken


def test_a_handler_of_an_event_that_its_route_does_not_read_is_refused():
    async def handler(event: MemoPublished): ...

    with pytest.raises(TypeError, match="does not read MemoPublished"):
        Service(Bus("signal", BusSettings("nats://127.0.0.1:1"))).handler(handler)


async def test_an_oversized_event_is_refused_and_a_large_blob_travels_by_hash(nats):
    async with running(nats) as bus:
        with pytest.raises(ValueError, match="over the limit"):
            await bus.publish(snapshot(1).model_copy(update={"buyers": "x" * MAX_EVENT_BYTES}))
        blob = b"".join(str(n**7).encode() for n in range(100_000))
        assert await bus.put(blob) == await bus.put(blob) and await bus.get(await bus.put(blob)) == blob


async def test_a_blob_whose_confirmation_was_lost_is_missing_until_it_is_stored_again(nats):
    # Its one chunk is confirmed first, and then its record.
    with cut_line(nats, b'"stream":"OBJ_', nth=2) as url:
        async with running(SimpleNamespace(url=url)) as bus:
            with pytest.raises(BusDownError):
                await bus.put(b"profiles")
            with pytest.raises(NotFoundError):
                await bus.get(digest(b"profiles"))
            await asyncio.wait_for(forget_removed(bus, Settings.from_env(sample=True)), 60)
            assert await bus.get(await bus.put(b"profiles")) == b"profiles"


async def test_drift_is_corrected_and_a_correct_server_left_alone(nats, capsys):
    async with running(nats) as bus:
        js = bus.js
        await js.update_stream((await js.stream_info(PUBLIC_STREAM)).config.evolve(max_msgs=1, subjects=["other"]))
        await js.delete_consumer(INTERNAL_STREAM, "memo")
        await js.delete_consumer(INTERNAL_STREAM, "regret")
        await js.add_consumer(INTERNAL_STREAM, durable_name="regret", ack_policy=api.AckPolicy.ALL, max_deliver=1)
        await provision(js, sample=True, ack_wait=9)
        stream = (await js.stream_info(PUBLIC_STREAM)).config
        assert stream.max_msgs == -1 and "decision.changed" in stream.subjects
        for service in ("signal", "regret", "memo"):
            config = (await js.consumer_info(INTERNAL_STREAM, service)).config
            assert (config.ack_wait, config.max_deliver, config.ack_policy) == (9, -1, "explicit")
        assert "correcting" in "".join(capsys.readouterr())
        await provision(js, sample=True, ack_wait=9)
        assert "correcting" not in "".join(capsys.readouterr())
        with pytest.raises(UserError, match="must not mix"):
            await provision(js, sample=False, ack_wait=9)


def test_the_generated_password_goes_only_to_this_machine(home):
    home.mkdir()
    (home / "nats-password").write_text("secret")
    urls = ("localhost:4222", "nats://bus.invalid:4222", "nats://me:mine@127.0.0.1")
    found = [BusSettings.from_env(Settings(home), url) for url in urls]
    assert [each.password for each in found] == ["secret", None, None]
    assert "mine" not in found[2].address + repr(found[2])
    with pytest.raises(UserError, match="Write it like"):
        BusSettings.from_env(Settings(home), "http://127.0.0.1:port")
