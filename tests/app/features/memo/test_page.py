import io
import re
from datetime import timedelta
from html import unescape
from zipfile import ZipFile

import pytest

from hdis.home import Home
from hdis_shared.base import clock
from hdis_shared.data.health import FeedHealth
from hdis_shared.stores.memos import list_memos
from tests.support.memo_cases import pdf_pages
from tests.support.web_home import DAYS, Client, WebHome, tend, text_of


@pytest.fixture
def web(monkeypatch):
    web = WebHome(monkeypatch)
    web.store()
    web.profile()
    return web


@pytest.fixture
def client(web):
    return Client()


@pytest.fixture
def shelf(web):
    """Oldest first: a wait, then a buy that an edit to the profile replaced."""
    web.decide(DAYS["WAIT"])
    web.decide(DAYS["BUY"])
    web.profile(horizon_years=1)
    web.decide()
    tend()
    return list_memos(web.settings, "default")[::-1]


def address(memo, file=""):
    return f"/memos/{memo.week_ending}/{memo.issue}{file}"


def link(response, rel):
    found = re.search(f'rel="{rel}" href="([^"]+)"', response.text)
    return found and unescape(found[1]).partition("?")[0]


def test_todays_pdf_needs_no_broker_and_files_nothing(web, client):
    response = client.get("/memos/today.pdf")
    assert f'filename="memo-as-of-{web.today}.pdf"' in response.headers["content-disposition"]
    assert len(pdf_pages(response.content)) == 1
    assert "/memos/today.pdf" in client.get("/memos").text
    assert not web.settings.memos.exists() and not web.settings.ledger_db.exists()


def test_previous_and_next_walk_through_every_issue(shelf, client):
    pages = [client.get(address(memo)) for memo in shelf]
    assert [link(page, "prev") for page in pages] == [None, *map(address, shelf[:-1])]
    assert [link(page, "next") for page in pages] == [*map(address, shelf[1:]), None]
    assert all(address(memo) in client.get("/memos").text for memo in shelf)


def test_a_replaced_memo_is_marked_wherever_it_is_read_and_named_apart(shelf, client):
    for file in ("", "/memo.html", "/memo.md"):
        assert ["was replaced on" in client.get(address(memo, file)).text for memo in shelf] == [False, True, False]
    assert len({client.get(address(memo, "/memo.pdf")).headers["content-disposition"] for memo in shelf}) == 3
    assert "You changed your numbers. This replaces" in text_of(client.get(address(shelf[2])))


def test_the_list_says_what_changed_even_after_a_long_gap_and_when_the_numbers_are_newer(web, shelf, client):
    assert "from “Wait” to “Buy" in " ".join(shelf[1].changes)
    assert all(line in client.text("/memos") for memo in shelf for line in memo.changes)
    assert "changed your numbers since" not in client.text("/memos")
    web.profile(horizon_years=2)
    assert "changed your numbers since" in client.text("/memos")


def test_a_standing_memo_is_served_as_filed_and_only_to_its_buyer(web, shelf, client):
    web.profile("other")
    for kind, path in shelf[0].paths.items():
        assert client.get(address(shelf[0], f"/memo.{kind}")).content == (web.settings.memos / path).read_bytes()
    assert [memo["issue"] for memo in client.get("/api/memos").json()] == [2, 1, 1]
    assert {client.get(address(shelf[0], f"{file}?buyer=other")).status_code for file in ("", "/memo.pdf")} == {404}


def test_the_zip_holds_every_buyer(web, client):
    web.profile("王", name="王小明")
    names = ZipFile(io.BytesIO(client.get("/memos/all.zip").content)).namelist()
    assert names == [f"memo-as-of-{web.today}.pdf", f"memo-王小明-as-of-{web.today}.pdf"]


def test_the_draft_keeps_its_comparison_whatever_was_run_before(web, client, hdis):
    def comparison():
        return re.search("What changed.*?Risk and the market", client.text("/memos/draft"))[0]

    web.today += timedelta(weeks=1)
    before = comparison()
    assert hdis("memo").code == 0 and not web.settings.ledger_db.exists()
    web.decide()
    assert comparison() == before


def test_the_page_and_the_command_give_the_same_warnings(web, client, hdis, monkeypatch):
    down = FeedHealth(feed="crea", breaker="open", failures=3, retry_at=clock.now())
    monkeypatch.setattr(Home, "feeds", lambda self: (down,))
    assert "feed is down" in client.text("/memos/draft")
    assert "feed is down" in " ".join(hdis("memo").out.split())
