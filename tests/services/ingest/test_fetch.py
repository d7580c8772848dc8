import hashlib
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta

import pytest
from filelock import FileLock

from hdis_services.ingest.feeds import sources
from hdis_services.ingest.feeds.fetch import fetch_attended, fetch_due
from hdis_shared.base import clock
from hdis_shared.base.dates import month_of, month_start
from hdis_shared.base.settings import Settings
from hdis_shared.policy.loading import default_policy
from hdis_shared.stores.feeds import FeedBook
from hdis_shared.stores.observations import ObservationStore
from tests.support import publisher_files as files
from tests.support.market_watch_pdf import ALL_AREAS, Issue
from tests.support.publishers import FEEDS, closed_port, cut_off, half, hang, reply, serving, trickle, urls

pytestmark = pytest.mark.slow

# Three issues are out, so a whole backfill is quick.
START = datetime(2019, 4, 20, 12, tzinfo=clock.TORONTO)
HTML = b"<!doctype html><title>Just a moment</title>"


class World:
    def __init__(self, server):
        self.server, self.now = server, START
        self.settings = Settings.from_env()
        self.store = ObservationStore(self.settings.observations_db)

    def fetch(self, stop=None, **later):
        self.now += timedelta(**later)
        self.server.today = self.now.date()
        results = fetch_due(self.settings, self.store, default_policy(), now=lambda: self.now, stop=stop)
        return {result.feed: result for result in results}

    def health(self, feed):
        return next(state for state in FeedBook(self.settings).health(self.now) if state.feed == feed)

    def events(self):
        return [(event.subject, event.health.feed) for event in FeedBook(self.settings).unsent()]

    def issues(self):
        return [day.month for day in self.store.periods("sales", "condo")]


@pytest.fixture
def server(monkeypatch):
    with serving(START.date()) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def world(server):
    return World(server)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_one_command_takes_an_empty_store_to_a_decision(hdis, server, home, monkeypatch):
    server.today = clock.today()
    monkeypatch.setattr(sources, "FIRST_ISSUE", month_start(month_of(server.today) - 28))
    code, out, err = hdis("fetch")
    assert code == 0, err
    assert "TRREB: 100%" in err
    assert hdis("decide").out.splitlines()[0] in out
    assert all(item["freshness"]["band"] == "fresh" for item in json.loads(hdis("status", "--json").out)["series"])

    kept = list((home / "downloads").glob("*/*"))
    assert len(kept) >= 27 + 1 + 3 + 2
    assert all(hashlib.sha256(path.read_bytes()).hexdigest() in path.name for path in kept)

    server.requests.clear()
    again = json.loads(hdis("fetch", "--json").out)
    assert (server.requests, again["assessment"]["data"]["sample"]) == ([], False)


def test_with_no_network_it_names_the_feeds_and_never_uses_the_sample(hdis, monkeypatch):
    with closed_port() as port:
        for name, value in urls(port).items():
            monkeypatch.setenv(name, value)
        for _ in range(2):  # the second time, the breakers are open
            code, out, err = hdis("fetch")
            assert (code, out, err.count("could not connect")) == (2, "", 5)
            assert "TRREB, CREA, Bank of Canada, Statistics Canada, BIS" in err
            assert "`hdis import`" in err
    assert hdis("decide").code == 2
    assert hdis("status").out.count("BREAKER OPEN") == 5


def test_now_probes_an_open_breaker(hdis, server):
    server.today, server.faults = clock.today(), {"valet": [reply(500)] * 3}
    assert [hdis("fetch", "valet", *flag).code for flag in ((), (), ("--now",))] == [2, 2, 0]
    assert len(server.requests) == 3 + 4


def test_offline_and_bad_settings(hdis, server, monkeypatch):
    assert "Did you mean 'trreb'?" in hdis("fetch", "treb").err
    monkeypatch.setenv("HDIS_CREA_URL", "crea")
    assert "HDIS_CREA_URL is 'crea'" in hdis("fetch", "crea").err
    monkeypatch.setenv("HDIS_OFFLINE", "1")
    assert "HDIS_OFFLINE is set" in hdis("fetch").err
    assert (World(server).fetch(), server.requests) == ({}, [])


def test_after_the_backfill_only_what_is_due_is_asked_for(world, server):
    assert all(result.added and not result.error for result in world.fetch().values())
    assert server.asked("crea") == ["/crea/", "/crea/files/MLS_HPI-Mar-2019.zip"]
    server.requests.clear()
    assert world.fetch(minutes=1) == {}

    results = world.fetch(days=12)  # 2 May: April is over, but not published
    assert (results["trreb"].error, results["trreb"].notes) == (None, ("Not published, or not found: 2019-04.",))
    assert world.health("trreb").failures == 0
    assert world.fetch(hours=1) == {}

    assert world.fetch(days=3)["trreb"].added == 120
    assert server.asked("trreb") == ["/trreb/mw1904.pdf"] * 2
    assert "start_date=2000" not in "".join(server.requests)
    assert not [o for o in world.store.observations() if o.vintage.startswith("revision")]


@pytest.mark.parametrize(
    ("fault", "problem"),
    [
        (reply(500), "HTTP 500"),
        (reply(429), "HTTP 429"),
        (reply(403), "HTTP 403"),
        (reply(200, HTML), "of no use"),
        (reply(200, b""), "of no use"),
        (reply(200, b'{"message": "Try later"}'), "of no use"),
        (reply(200, b"", Content_Length="300000000"), "over 200 MB"),
        (cut_off, "cut off"),
        (half, "of no use"),
    ],
)
def test_three_bad_replies_open_each_breaker_and_store_nothing(world, server, fault, problem):
    server.faults = {"trreb|valet|statcan|bis|zip": fault}
    results = world.fetch()
    assert all(problem in results[feed].error for feed in FEEDS)
    assert [len(server.asked(pattern)) for pattern in ("trreb", "valet", "statcan", "bis", "zip")] == [3] * 5
    assert sorted(world.events()) == [("feed.degraded", feed) for feed in sorted(FEEDS)]
    assert world.store.size() == 0


@pytest.mark.parametrize("fault", [hang, trickle])
def test_a_reply_that_never_ends_times_out(world, server, monkeypatch, fault):
    monkeypatch.setenv("HDIS_FETCH_TIMEOUT", "0.2")
    server.faults = {".": fault}
    assert "no full reply within 0.2 s" in world.fetch()["valet"].error


@pytest.mark.parametrize("item", [{"status": "FAILED"}, {"code": 5}])
def test_an_error_inside_a_200_is_a_failure(world, server, item):
    server.faults = {
        "statcan": reply(200, files.wds_json(files.wds_item(1675425048, {date(2019, 1, 1): 2500}, **item)))
    }
    assert "reports an error for vector 1675425048" in world.fetch()["statcan"].error
    assert world.store.periods("rent", "condo") == []


def test_the_breaker_rests_probes_once_and_closes_on_a_good_reply(world, server):
    server.faults = {"valet": reply(503)}
    world.fetch()
    assert world.fetch(minutes=14) == {}
    assert len(server.asked("valet")) == 3

    assert world.fetch(minutes=1)["valet"].error
    assert (len(server.asked("valet")), world.health("valet").breaker) == (4, "open")

    server.faults = {}
    assert world.fetch(minutes=15)["valet"].added
    assert world.health("valet").breaker == "closed"
    assert world.events() == [("feed.degraded", "valet"), ("feed.recovered", "valet")]


def test_a_blip_is_retried_and_one_dead_file_blocks_no_other(world, server):
    server.faults = {"valet": [reply(500), reply(429, Retry_After="0")], "mw1903": reply(500)}
    results = world.fetch()
    assert results["valet"].error is None
    assert "Market Watch 2019-03: HTTP 500" in results["trreb"].error
    assert world.issues() == [1, 2]


def test_retry_after_is_honoured(world, server):
    server.faults = {"crea": [reply(429, Retry_After="3600")]}
    assert world.fetch()["crea"].retry_at == START + timedelta(hours=1)
    assert world.fetch(minutes=59) == {}
    assert len(server.asked("crea")) == 1
    assert world.fetch(minutes=1)["crea"].added


def test_statcan_locked_at_night_is_no_failure(world, server):
    server.faults = {"statcan": [reply(409)], "crea": reply(409)}
    results = world.fetch(hours=-9)
    assert (results["statcan"].error, world.health("statcan").failures) == (None, 0)
    assert "HTTP 409" in results["crea"].error
    assert "statcan" not in world.fetch(hours=5, minutes=29)
    assert world.fetch(minutes=1)["statcan"].added


def test_an_error_page_before_an_issue_is_due_means_not_yet(world, server):
    server.faults = {"mw1903": reply(200, HTML)}
    assert world.fetch(days=-15)["trreb"].error is None
    assert "not a PDF" in world.fetch(days=15)["trreb"].error


def test_if_no_issue_is_found_the_address_has_moved(world, server):
    server.faults = {"trreb": reply(404)}
    assert "HDIS_TRREB_URL" in world.fetch()["trreb"].error


def test_an_issue_we_cannot_verify_is_kept_and_reported_without_tripping_the_breaker(world, server, home):
    wrong = Issue(
        date(2019, 3, 1), edits={("Link", ALL_AREAS, column): "1" for column in ("Sales", "Active Listings")}
    ).pdf()
    server.faults = {"mw1903": reply(200, wrong), "mw1902": reply(200, Issue(date(2018, 2, 1)).pdf())}
    error = world.fetch()["trreb"].error
    assert "Type the month in" in error
    assert "for 2018-02, not 2019-02" in error
    assert next(home.glob("downloads/trreb/mw1903.*")).read_bytes() == wrong
    assert (world.issues(), world.events(), world.fetch(minutes=1)) == ([1], [], {})


def test_a_hung_feed_holds_up_no_other_and_a_stopped_backfill_resumes(world, server):
    server.faults, stop = {"mw1902": [hang]}, threading.Event()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(world.fetch, stop)
        try:
            wanted = [("benchmark_price_sa", "condo"), ("mortgage_rate", ""), ("median_income", "")]
            wait_until(lambda: server.asked("mw1902") and all(world.store.periods(*key) for key in wanted))
            assert "trreb" not in World(server).fetch()  # a second fetch leaves a busy feed alone
        finally:
            stop.set()
        assert running.result()["trreb"].added == 120
    assert world.health("trreb").failures == 0
    world.fetch()
    assert world.issues() == [1, 2, 3]
    assert len(server.asked("mw1903")) == 1


def test_a_person_waits_for_a_busy_feed_without_holding_on_to_the_others(world, server, home):
    server.today = clock.today()
    with ThreadPoolExecutor(1) as pool:
        with FileLock(home / "fetch-statcan.lock"):
            feeds = ["statcan", "valet"]
            waiting = pool.submit(fetch_attended, world.settings, world.store, default_policy(), feeds, insist=False)
            wait_until(lambda: server.asked("valet"))
            with FileLock(home / "fetch-valet.lock", timeout=60):
                assert not server.asked("statcan")
        assert all(result.added for result in waiting.result())
