"""The check-up, on homes and publishers that are broken in each way, and what its report must never hold."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import timedelta
from html import unescape
from urllib.parse import unquote

import pytest

from hdis.features.doctor import install
from hdis.features.notify import action as notify
from hdis.home import Home
from hdis_shared.base import clock
from hdis_shared.stores.feeds import PUBLISHERS, FeedBook
from tests.support.publishers import closed_port, hang, reply, serving, urls
from tests.support.web_home import Client, text_of

PERSONAL = re.compile(r"zebulon|187,?654|quixote", re.IGNORECASE)
REAL_TRIAL = install._trial


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Its path holds a user's name. The trials take seconds, so only their own tests run them."""
    monkeypatch.setenv("HDIS_HOME", str(tmp_path / "zebulon" / "home"))
    monkeypatch.setenv("HOME", str(tmp_path / "zebulon"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setattr(install, "_trial", lambda name: None)
    return tmp_path / "zebulon" / "home"


@pytest.fixture
def doctor(hdis):
    def run(code):
        result = hdis("doctor", "--json")
        assert (result.code, result.err) == (code, ""), result.out
        assert not PERSONAL.search(result.out) and "broke off" not in result.out
        report = json.loads(result.out)
        assert report["ok"] == (code == 0)
        assert all(
            check["do"] or "." in check["found"][:-1] for check in report["checks"] if check["state"] == "problem"
        )
        return report | {check["name"]: check for check in report["checks"]}

    return run


@pytest.fixture
def server(monkeypatch):
    with serving(clock.today()) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


def states(report):
    return {feed: report[name]["state"] for feed, name in PUBLISHERS.items()}


@pytest.mark.slow
def test_a_new_install_is_tried_for_real_and_nothing_is_made(doctor, home, monkeypatch):
    monkeypatch.setattr(install, "_trial", REAL_TRIAL)
    report = doctor(0)
    assert [report[name]["state"] for name in ("Libraries", "Simulation", "PDFs")] == ["ok"] * 3
    assert report["Market data"]["do"] == "Run `hdis fetch`." and not home.exists()


def test_a_library_that_does_not_load_is_named_without_its_path(tmp_path, monkeypatch):
    (tmp_path / "jax.py").write_text("raise ImportError('C:/Users/zebulon/x.dll', name='jaxlib')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert REAL_TRIAL("simulation") == "ImportError jaxlib"
    assert "Visual C++" in install._for_jax("win-amd64").on_page and "x86-64" in install._for_jax("win-arm64").on_page


@pytest.mark.slow
def test_each_feed_is_read_and_nothing_is_stored(doctor, server, home):
    server.archived = [f"{month:%y%m}" for month in (server.last_month, server.last_month - timedelta(1))]
    server.faults["/trreb/"] = reply(404)
    report = doctor(0)
    assert set(states(report).values()) == {"ok"} and report["Date and time"]["state"] == "ok"
    assert len(server.requests) == 8 and not home.exists()


def test_offline_asks_nobody(doctor, server, monkeypatch):
    monkeypatch.setenv("HDIS_OFFLINE", "1")
    assert set(states(doctor(0)).values()) == {"skipped"} and server.requests == []


def test_terms_and_a_pause_that_was_asked_for_are_respected(doctor, server, monkeypatch):
    monkeypatch.delenv("HDIS_ACCEPT_TERMS")
    FeedBook(Home.from_env().settings).postpone("valet", clock.now() + timedelta(hours=1))
    server.faults = {"/statcan/": reply(409), "/bis/": reply(503)}
    report = doctor(1)
    assert [*states(report).values()] == ["warning", "warning", "skipped", "skipped", "problem"]
    assert len(server.requests) == len(server.asked("/statcan/|/bis/")) == 2
    assert "HTTP 503" in report["BIS"]["found"]


def test_feeds_that_are_slow_misnamed_or_laid_out_anew(doctor, server, monkeypatch):
    monkeypatch.setenv("HDIS_FETCH_TIMEOUT", "1.5")
    monkeypatch.setenv("HDIS_CREA_URL", "zebulon:quixote@nowhere")
    server.faults = {
        "/trreb/": hang,
        "/valet/": reply(body=b'{"data": [{"day": "2020-01-02", "rate": 1.75}]}'),
        "/statcan/": reply(403),
        "/bis/": reply(body=b"country;quarter;index\nCA;2019-Q1;101.5\n"),
    }
    report = doctor(1)
    assert set(states(report).values()) == {"problem"}
    assert "no full reply" in report["TRREB"]["found"] and "HDIS_CREA_URL" in report["CREA"]["do"]
    shapes = {file["source"]: " ".join(file["shape"]["lines"]) for file in report["unreadable"]}
    assert ".data[].rate" in shapes["valet"] and "country;quarter;index" in shapes["bis"]


def test_with_no_connection(doctor, monkeypatch):
    with closed_port() as port:
        for name, value in urls(port).items():
            monkeypatch.setenv(name, value)
        report = doctor(1)
    assert all("could not connect" in report[name]["found"] for name in PUBLISHERS.values())
    assert report["Date and time"]["state"] == "skipped"


@pytest.mark.parametrize(
    ("off", "state", "said"),
    [
        (timedelta(minutes=-61), "warning", "minutes behind"),
        (timedelta(days=400, hours=1), "problem", "400 days ahead"),
    ],
)
def test_a_wrong_clock(doctor, server, monkeypatch, off, state, said):
    server.faults["/"] = reply(503)
    wrong = clock.now() + off
    monkeypatch.setattr(clock, "now", lambda: wrong)
    check = doctor(1)["Date and time"]
    assert check["state"] == state and said in check["found"]


def test_a_clock_that_went_back_is_seen_offline(doctor, stocked):
    stocked.decide()
    assert doctor(0)["Market data"]["state"] == "ok"
    stocked.today -= timedelta(days=3)
    assert doctor(0)["Date and time"]["state"] == "warning"


def test_a_broken_home_is_described_and_nobody_in_it(doctor, hdis, empty, home, tmp_path, monkeypatch):
    empty.profile("zebulon", name="Zebulon Quixote", income=187_654)
    notify.add(Home.from_env(), notify.ChannelRequest("json://zebulon:quixote@127.0.0.1:9/quixote", label="Zebulon"))
    (mine := tmp_path / "zebulon's pay.csv").write_text("Who,Pay\nZebulon Quixote,187654\n")
    assert hdis("import", mine).code == 2
    empty.profile("quixote", income="zebulon 187654")
    (home / "policy.toml").write_text("zebulon = 187654")
    (home / "ledger.sqlite").write_bytes(b"zebulon!" * 1024)
    (home / "quotes.sqlite").touch()
    (home / "zebulon's copy.sqlite").touch()
    with closing(sqlite3.connect(home / "observations.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    monkeypatch.setenv("HDIS_WEB_PORT", "quixote")

    report = doctor(1)
    problems = " ".join(check["found"] for check in report["checks"] if check["state"] == "problem")
    for said in (
        "ledger.sqlite is damaged",
        "quotes.sqlite is empty",
        "format 99",
        "policy",
        "1 of 2",
        "HDIS_WEB_PORT",
    ):
        assert said in problems
    assert report["unreadable"][0]["shape"]["lines"][1] == "line 2: x x,999999"
    assert report["Notifications"]["state"] == "warning"

    printed = hdis("doctor", "--output", tmp_path / "report.txt")
    assert printed.out == (tmp_path / "report.txt").read_text() and not PERSONAL.search(printed.out)
    web = Client(empty.settings)
    assert "Check everything" in web.text("/doctor")
    page = web.post("/doctor")
    assert "ledger.sqlite is damaged" in text_of(page) and "`hdis" not in text_of(page)
    saved = unquote(unescape(re.search(r'href="data:[^,]+,([^"]+)"', page.text)[1]))
    assert "line 2: x x,999999" in saved and not PERSONAL.search(saved)


def test_a_home_that_is_a_file_or_cannot_be_named(doctor, home, monkeypatch):
    home.parent.mkdir()
    home.touch()
    assert doctor(1)["Folder"]["state"] == "problem"
    monkeypatch.setenv("HDIS_OFFLINE", "quixote")
    assert "HDIS_OFFLINE cannot be used" in doctor(1)["Settings"]["found"]
