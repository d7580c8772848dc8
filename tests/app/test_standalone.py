"""The page with no broker: the services' own handlers, in one process."""

import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from filelock import FileLock

from hdis.features.call.decide import DecisionRequest, decide, situation
from hdis.features.notify import action as notify
from hdis.home import Home
from hdis.standalone import background, services
from hdis_services.ingest import batch
from hdis_services.memo import archive
from hdis_shared.base import clock
from hdis_shared.base.locks import is_held
from hdis_shared.bus.topology import SOLE, STANDALONE_LOCK
from hdis_shared.buyers.comparing import numbers_hash
from hdis_shared.property.state import Details, Property
from hdis_shared.property.store import Dossier, PropertyStore
from hdis_shared.stores.feeds import FeedBook
from hdis_shared.stores.memos import list_memos
from tests.support import publishers
from tests.support.nats_server import until
from tests.support.receivers import Webhook
from tests.support.web_home import DAYS, Client, tend


@pytest.fixture
def page(empty, monkeypatch):
    """Its background work is started by the test."""
    monkeypatch.setattr(background, "LOOK_SECONDS", 0.02)
    monkeypatch.setattr(services, "TICK_SECONDS", 0.02)
    monkeypatch.setattr(services, "RETRY_SECONDS", 0.1)
    client = Client()
    yield client
    client.app.state.background.stop()


def recorded():
    return [entry.call.buyer for entry in Home.from_env().ledger().entries()]


def test_each_week_and_each_change_is_recorded_and_filed_and_the_outbox_empties(stocked):
    def after(days):
        stocked.today += timedelta(days=days)
        tend()
        assert Home.from_env().ledger().unsent() == []
        return len(recorded()), len(list_memos(stocked.settings, "default"))

    stocked.profile()
    stocked.profile("broken", price="?")
    stocked.today = DAYS["BUY"] + timedelta(days=2)  # a Friday
    assert [after(0), after(1), after(6)] == [(1, 1), (1, 1), (2, 2)]
    stocked.profile(horizon_years=2)
    assert after(0) == (3, 3)


def test_a_change_to_one_buyer_records_that_buyer_alone_and_once(stocked, web):
    for buyer in ("ana", "raj"):
        stocked.profile(buyer, income=150_000)
    tend()
    web.post("/numbers?buyer=ana", data={"income": "160000"})
    assert recorded() == ["ana", "raj", "ana"]
    stocked.profile("raj", income=170_000)
    tend()
    assert recorded() == ["ana", "raj", "ana", "raj"]


def test_a_decide_that_overlaps_a_save_never_records_the_older_numbers_last(stocked, web):
    stocked.profile(income=150_000)
    slow = situation(Home.from_env(), DecisionRequest())
    web.post("/numbers", data={"income": "160000"})
    decide(slow)
    assert Home.from_env().ledger().newest("default").assessment.buyer.profile.income == 160_000


def test_everything_is_told_once_and_kept_for_the_next_broker(stocked):
    def step(day):
        stocked.today, before = day, len(hook.received)
        tend()
        return " | ".join(hook.titles[before:])

    with Webhook() as hook:
        stocked.today = DAYS["PREPARE"]
        tend()  # before there was a channel
        notify.add(Home.from_env(), notify.ChannelRequest(hook.url, memo=True))
        assert step(stocked.today) == ""
        told = step(DAYS["BUY"])
        assert ("The call is now" in told, "Memo" in told, step(DAYS["BUY"])) == (True, True, "")
        assert not any("not a call to buy" in message["message"] for message in hook.received)
        for _ in range(4):
            FeedBook(stocked.settings).failed("crea", clock.now(), "timed out")
        assert "CREA" in step(DAYS["BUY"])
        details = Details(price=5e5, closing=stocked.today + timedelta(days=3))
        PropertyStore(stocked.settings).add(Dossier(Property(id="x", buyer="default", token="ab", details=details)))
        assert "in 3 days" in step(stocked.today)
    held = [event for _, event in Home.from_env().ledger().held()]
    assert [event.sequence for event in held if event.subject == "decision.changed"] == [1, 2]
    assert {"memo.published", "feed.degraded", "deadline.approaching"} <= {event.subject for event in held}


def test_a_memo_that_the_services_left_unfiled_is_filed(stocked):
    stocked.decide()
    Home.from_env().ledger().mark_sent(99)
    tend()
    assert len(list_memos(stocked.settings, "default")) == len(recorded()) == 1


def test_one_start_with_the_clock_ahead_stops_nothing(stocked):
    start = stocked.today
    for weeks in (20, 0, 1):
        stocked.today = start + timedelta(weeks=weeks)
        tend()
        assert list_memos(stocked.settings, "default")[0].as_of == stocked.today
        if weeks == 20:
            FeedBook(stocked.settings).postpone("crea", clock.now() + timedelta(hours=1))
    assert FeedBook(stocked.settings).paused("crea", clock.now()) is None
    stocked.today = start + timedelta(weeks=20)
    tend()
    assert list_memos(stocked.settings, "default")[0].issue == 2


def test_a_new_buyers_first_memo_waits_for_their_numbers(stocked, web):
    web.post("/buyers", data={"name": "Ana"})
    [ana] = (file for file in Home.from_env().roster() if file.label == "Ana")
    tend()
    assert ana.id not in recorded()
    web.post("/numbers", params={"buyer": ana.name}, data={"income": "160000"})
    web.post("/numbers", params={"buyer": "default"}, data={"income": "170000"})
    tend()
    for buyer, issues in ((ana.id, 1), ("default", 2)):
        filed = list_memos(stocked.settings, buyer)
        assert (len(filed), filed[0].profile_hash) == (issues, numbers_hash(Home.from_env().buyer(buyer).profile))


def test_half_of_a_batch_is_not_decided_on(empty, page):
    with batch(empty.settings):
        empty.store()
        page.app.state.background.start()
        until(lambda: notify.NotificationStore(empty.settings).is_alive("page"), "the work to begin")
        assert Home.from_env().store().last_run() == 0
    until(recorded, "the decision")


def test_a_failure_shows_on_every_page_until_the_work_succeeds(stocked, page, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device", "memo.pdf")

    with monkeypatch.context() as broken:
        broken.setattr(archive, "render", full)
        page.app.state.background.start()
        until(lambda: "No space left on device" in page.text("/numbers"), "the notice")
    until(lambda: list_memos(stocked.settings, "default") and "No space" not in page.text("/numbers"), "the memo")


def test_it_gives_way_to_the_services_and_says_when_they_are_stuck(stocked, page, monkeypatch):
    home = stocked.settings.home
    page.app.state.background.start()
    until(recorded, "the first decision")
    with FileLock(home / f"{SOLE[0]}.lock"):
        until(lambda: not is_held(home / STANDALONE_LOCK), "the page to give way")
        stocked.profile(income=150_000)
        monkeypatch.setattr(background, "SERVICES_SECONDS", 0)
        until(lambda: background.STUCK in page.text("/numbers"), "the notice")
        assert len(recorded()) == 1
    until(lambda: len(recorded()) == 2, "the page to take over")


def test_nothing_is_fetched_until_someone_has_asked_once(stocked, monkeypatch):
    with publishers.serving(stocked.today) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        for feed in ("/trreb/", "/crea/"):
            server.faults[feed] = lambda handler, good: handler.answer(403, b"", {})
        tend()
        assert not server.asked("/")
        FeedBook(stocked.settings).succeeded("valet", clock.now())
        tend()
        assert server.asked("/valet")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_that_cannot_be_written_is_a_plain_error():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "hdis", "imports"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n"), "No space left" in done.stderr) == (2, 1, True)
