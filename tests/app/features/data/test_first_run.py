"""A first run from an empty home, against publishers that are down, slow, or laid out in a way that we cannot read."""

import io
import json
import re
import sqlite3
from contextlib import closing
from datetime import date

import pytest

from hdis_services.ingest.feeds import sources
from hdis_services.ingest.readers import market_watch
from hdis_shared.base.database import Database
from hdis_shared.stores.feeds import MIGRATIONS, FeedBook
from hdis_shared.tables import pdf
from tests.support import publisher_files as files
from tests.support.market_watch_pdf import Issue
from tests.support.nats_server import until
from tests.support.publishers import FEEDS, hang, reply, serving
from tests.support.web_home import Client, menu_paths, text_of

pytestmark = pytest.mark.slow

TODAY = date(2020, 4, 20)
COMPARED = ("1901", "1902", "1903", "2001", "2002", "2003")
NEW_LAYOUTS = {
    "trreb": ("/trreb/", Issue(date(2020, 3, 1), "2026").pdf().replace(b"Home types", b"Dwellings "), "Dwellings"),
    "crea": ("zip$", files.zipped({"HPI.xlsx": files.workbook({"GTA": [["Period", "Condo"]]})}), "Period | Condo"),
    "valet": ("/valet/", b'{"data": [{"day": "2020-01-02", "rate": 1.75}]}', ".data[].rate"),
    "statcan": ("/statcan/", b'{"vectors": [{"id": 1}]}', ".vectors[].id"),
    "bis": ("/bis/", b"country;quarter;index\nCA;2019-Q1;101.5\n", "country;quarter;index"),
}
_PAGES = {}


@pytest.fixture
def server(empty, monkeypatch):
    """Only the six issues that the call compares are out, and each is laid out once, which keeps this quick."""

    def read_pages(data, holding):
        return _PAGES.get(data) or _PAGES.setdefault(data, pdf.read_pages(data, holding))

    empty.today = TODAY
    monkeypatch.setattr(market_watch, "read_pages", read_pages)
    with serving(TODAY) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        server.unpublished = {f"mw19{month:02}" for month in range(4, 13)}
        yield server


def decided(hdis):
    return json.loads(hdis("decide", "--json").out)


def type_what_is_asked_for(web):
    page = web.get("/data").text
    figures = {"sales": "1,300", "active_listings": "5,000", "policy_rate": "1.75", "posted_rate": "5.19%"}
    boxes = {m[0]: figures[m[1]] for m in re.finditer(r'(?<=name=")([a-z_]+)_20[\d_]+', page)}
    if 'name="prices"' in page:
        column = "\n".join(f"{files.condo_price(m):,}" for m in files.months(date(2015, 1, 1), date(2020, 3, 1)))
        assert web.post("/data/prices", data={"prices": column, "last_month": "March 2020"}).status_code == 200
    else:
        page = web.post("/data/missing", data=boxes)
        assert page.status_code == 200, re.findall("mistake.>([^<]+)", page.text)
    return set(boxes)


@pytest.mark.parametrize("trouble", ["down", pytest.param("slow", marks=pytest.mark.long), "unreadable"])
@pytest.mark.parametrize("feed", FEEDS)
def test_a_first_run_is_useful_whichever_feed_fails(hdis, server, empty, monkeypatch, feed, trouble):
    path, body, heading = NEW_LAYOUTS[feed]
    server.faults = {path: {"down": reply(503), "slow": hang, "unreadable": reply(200, body)}[trouble]}
    if trouble == "slow":  # only the slow feed is given so little time
        hdis("fetch", *(other for other in FEEDS if other != feed))
        monkeypatch.setenv("HDIS_FETCH_TIMEOUT", "0.05")
    result = hdis("fetch", *[feed] * (trouble == "slow"), "--json")
    fetched = json.loads(result.out)
    assert (result.code, [each["feed"] for each in fetched["feeds"] if each["error"]]) == (2, [feed])
    shapes = {file.source: "\n".join(file.shape.lines) for file in FeedBook(empty.settings).unreadable_files()}
    assert heading in shapes[feed] if trouble == "unreadable" else not shapes

    web = Client()
    front = web.text("/")
    assert "2.25%" in front or feed == "valet"
    assert f"${round(files.condo_price(date(2020, 3, 1)), -2):,}" in front or feed == "crea"
    if feed in {"crea", "valet"}:
        assert fetched["assessment"] is None
    else:
        assert fetched["assessment"]["data"]["supply_known"] == (feed != "trreb") == ("Supply is not" not in front)
    if feed in {"trreb", "crea", "valet"}:
        asked = type_what_is_asked_for(web)
        supply = {f"{series}_20{m[:2]}_{m[2:]}" for series in ("sales", "active_listings") for m in COMPARED}
        assert (asked == supply) == (feed == "trreb")
        status = json.loads(hdis("status", "--json").out)
        assert (status["ready"], status["supply_known"], status["wanted"]) == (True, True, [])


def test_with_no_listings_every_page_and_command_says_why_the_call_is_to_wait(hdis, empty):
    empty.today = date(2025, 2, 19)  # a buy, with them
    empty.store(lambda row: row.released <= empty.today and not re.search("sale|listings|days", row.series))
    assert decided(hdis)["decision"]["action"] == "WAIT"
    web = Client()
    said = [web.text(path) for path in menu_paths()] + [
        hdis(name).out for name in ("decide", "explain", "memo", "whatif")
    ]
    for text in (" ".join(each.split()) for each in said):
        assert ("Supply is not known" in text, "No decision" in text) == (True, False)
        assert not re.search(r"(?<![Nn]o )[Mm]ore homes are for sale|too old|\bnan\b|None\b(?! of| is)", text), text
    assert "Supply is not known" in hdis("status").out
    for name in ("decide", "explain"):  # not known is not failed
        assert re.findall(r"^ +(\S+) +Supply is not known\. Too few", hdis(name).out, re.MULTILINE) == ["?"]
    supply = json.loads(hdis("memo", "--json").out)["sections"][0]["items"][1]
    assert (supply["holds"], supply["mark"]) == (None, "?")
    assert web.get("/memos/today.pdf").status_code == 200
    assert hdis("replay").code == 0


def test_trreb_and_crea_wait_for_their_terms_and_the_answer_is_kept(hdis, server, monkeypatch):
    monkeypatch.delenv("HDIS_ACCEPT_TERMS")
    for answer in (None, "\n", "no\n"):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer or "yes\n"))
        monkeypatch.setattr("sys.stdin.isatty", lambda answer=answer: answer is not None)
        code, _, err = hdis("fetch")
        assert (code, "personal use" in err, "--accept-terms" in err) == (2, True, True)
    assert (server.asked("trreb|crea|market-data"), bool(server.asked("valet"))) == ([], True)
    assert "until you accept their terms" in Client().text("/")

    monkeypatch.setattr("sys.stdin.readline", lambda: "y\n")
    assert hdis("fetch", "crea").code == 0
    assert "terms" not in hdis("fetch", "crea").err
    assert server.asked("crea")


def test_terms_can_be_accepted_on_the_page(server, monkeypatch):
    monkeypatch.delenv("HDIS_ACCEPT_TERMS")
    server.faults = {"mw": reply(404)}
    web = Client()
    page = web.get("/")
    assert ("Accept and download data" in text_of(page), 'name="accept"' in page.text) == (True, True)
    web.post("/data/fetch", data={"accept": "yes"})
    until(lambda: server.asked("zip") and "<progress" not in web.get("/data").text, "the fetch to end")
    assert web.get("/api/status").json()["awaiting_terms"] == []


@pytest.mark.parametrize("fetched_before", [True, False])
def test_a_home_that_fetched_under_an_earlier_release_carries_on(hdis, server, home, monkeypatch, fetched_before):
    monkeypatch.delenv("HDIS_ACCEPT_TERMS")
    Database(home / "feeds.sqlite", MIGRATIONS[:1])
    with closing(sqlite3.connect(home / "feeds.sqlite")) as db, db:
        if fetched_before:
            db.execute("INSERT INTO feeds VALUES ('crea', ?, NULL)", ['{"feed": "crea", "breaker": "closed"}'])
    assert (hdis("fetch", "crea").code == 0) == bool(server.asked("crea")) == fetched_before


@pytest.mark.parametrize("fault", [reply(404), reply(500), reply(200, b"<html>Moved</html>")])
def test_issues_that_have_moved_are_found_on_the_archive_page(hdis, server, fault):
    server.faults, server.archived = {"/trreb/": fault}, COMPARED
    server.faults = {"/trreb/mw(190[4-9]|191)": reply(404)} | server.faults
    assert hdis("fetch", "trreb").code == 0
    assert (len(server.asked("archive")), len(server.asked("/moved/"))) == (1, len(COMPARED))
    assert len(server.asked("/trreb/mw20")) == 1  # once one has moved, the next is looked for there first


def test_asking_for_a_fetch_asks_again_for_what_is_missing_and_nothing_else(hdis, server, monkeypatch):
    monkeypatch.setattr(sources, "FIRST_ISSUE", date(2019, 12, 1))
    server.unpublished = {"mw1912"}
    hdis("fetch", "trreb")
    server.unpublished, server.requests = set(), []
    hdis("fetch", "trreb")
    assert server.requests == ["/trreb/mw1912.pdf"]


def test_a_region_whose_figures_end_sooner_is_never_named_over_the_gtas(hdis, empty, tmp_path):
    empty.store(lambda row: row.released <= empty.today)
    rows = (f"{month:%Y-%m},condo,peel,200,900" for month in files.months(date(2021, 1, 1), date(2023, 1, 1)))
    (table := tmp_path / "peel.csv").write_text("\n".join(["date,segment,area,sales,active_listings", *rows]))
    assert hdis("import", table).code == 0
    empty.profile(place="Brampton")
    web = Client()
    said = [web.text(path) for path in ("/", "/market", "/why", "/regret", "/backtest")]
    for text in (*said, *(" ".join(hdis(name).out.split()) for name in ("decide", "explain", "memo"))):
        assert re.findall(r"ondo apartments in (the GTA|Peel)", text)[0] == "the GTA"
        assert "too old" not in text
