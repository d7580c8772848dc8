"""What holds for every page, whichever feature it belongs to."""

import json
import re
import select
import socket
import sys
from datetime import timedelta
from html import unescape
from urllib.parse import parse_qs, urlsplit

import pytest

from hdis.web.templating import for_page
from hdis_services.ingest import sample
from hdis_shared.base import clock
from hdis_shared.base.errors import RESTORE, NotEnoughDataError, UserError
from hdis_shared.base.settings import Settings
from hdis_shared.stores.feeds import FeedBook
from hdis_shared.stores.observations import ObservationStore
from hdis_shared.wording.notices import SYNTHETIC
from tests.support.web_home import AWKWARD_NAMES, Client, menu_paths, text_of

PAGES = menu_paths()
RELEASED_JSON = [f"/api/{name}" for name in ("decision", "market", "regret", "whatif", "backtest", "status")]
COMMAND = re.compile(r"\bhdis [a-z]+|\s--[a-z]{3,}")


def test_with_data_every_page_answers_carries_its_buyer_and_records_nothing(stocked, web, monkeypatch):
    stocked.profile("mia", name=" ".join(AWKWARD_NAMES))
    store = ObservationStore(stocked.settings.observations_db)
    with socket.create_server(("127.0.0.1", 0)) as model:
        monkeypatch.setenv("HDIS_LLM_BASE_URL", f"http://127.0.0.1:{model.getsockname()[1]}/v1")
        monkeypatch.setenv("HDIS_LLM_MODEL", "any")
        pages = {path: web.get(path) for path in PAGES}
        assert {web.get(path).status_code for path in RELEASED_JSON} == {200}
        assert select.select([model], [], [], 0)[0] == []
    for path, page in pages.items():
        assert page.status_code == 200, path
        assert not COMMAND.search(text_of(page)), path
        assert AWKWARD_NAMES[0] not in page.text, path
        assert page.headers["cache-control"] == "no-store"
        assert not re.search(r"unsafe|http|\*", page.headers["content-security-policy"])
        for address in re.findall(r'<a [^>]*?href="(/[^"]*)"|method="post" action="([^"]*)"', page.text):
            link = urlsplit(unescape("".join(address)))
            assert link.path == "/openapi.json" or parse_qs(link.query).get("buyer") == ["mia"], (path, link)
    assert not (stocked.settings.ledger_db.exists() or stocked.settings.memos.exists())
    assert store.start_run(stocked.today).number == 1


def test_an_open_page_stays_with_its_buyer_when_another_sorts_first(stocked, web):
    stocked.profile("mia", name="Mia")
    address = unescape(re.search('data-address="(.*?)"', web.get("/why").text)[1])
    stocked.profile("abe", name="Abe")
    assert "Mia · Condo" in web.text(address)


def test_without_data_every_page_answers_and_names_no_command(web):
    for path in [*PAGES, "/memos/draft", "/backtest/report"]:
        page = web.get(path)
        assert (page.status_code, COMMAND.search(text_of(page))) == (200, None), path
    refused = web.get("/api/decision")
    assert (refused.status_code, "hdis fetch" in refused.json()["error"]) == (409, True)


def test_the_sample_is_pinned_labelled_and_apart(stocked, web):
    stocked.profile(name="Real buyer")
    stocked.decide()
    for path in [*PAGES, "/nowhere"]:
        page = web.text(path, sample=1)
        assert (SYNTHETIC in page, "Real buyer" in page, COMMAND.search(page)) == (True, False, None), path
    served = Client(Settings.from_env(sample=True))
    standing = served.get("/api/decision").json()
    assert (standing["recorded"], standing["assessment"]["as_of"]) == (False, str(sample.LAST_DATE))
    assert standing == web.get("/api/decision?sample=1").json()
    assert all('"sample":true' in served.get(f"/api/{name}").text for name in ("market", "status", "buyers"))


def test_the_call_gives_one_month_for_how_long_the_turn_lasts(web):
    months = re.findall(r"open into(?: at least)?\s*(\w+ \d{4})", web.text("/", sample=1))
    assert months == ["November 2027"] * 2


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (NotEnoughDataError("No sales are stored."), 'No sales are stored. <a href="/data">'),
        (UserError("It is damaged.", RESTORE), "It is damaged. Whoever set"),
        ("The leak is at --unit 4.", "The leak is at --unit 4."),
        ("Write `key = <value>`; one a line.", "Write <code>key = &lt;value&gt;</code>; one a line."),
    ],
)
def test_a_message_keeps_its_cause_and_loses_its_command(message, shown):
    assert for_page(message, str).startswith(shown)
    assert "hdis" not in for_page(message, str)


def test_a_bad_profile_shows_its_error_and_spares_other_buyers(stocked, web):
    stocked.profile("first", prise=500_000)
    stocked.profile("second", segment="freehold")
    broken = web.get("/?buyer=first")
    assert (broken.status_code, "Did you mean 'price'?" in text_of(broken)) == (409, True)
    assert 'href="/?buyer=second"' in broken.text
    assert "Freehold houses in the GTA" in web.text("/?buyer=second")
    assert {web.get(f"{path}?buyer=first").status_code for path in ("/data", "/numbers", "/buyers")} == {200}
    assert list(web.get("/api/buyers").json()["errors"]) == ["first"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("policy.toml", "[platau]\nz_max = 1", "Did you mean 'plateau'?"),
        ("ledger.sqlite", "not a database" * 100, "backup"),
        ("buyers", "a file", "It should be a folder of profiles"),
        ("buyer-ids.json", "[", "buyer-ids.json cannot be read"),
    ],
    ids=["policy", "ledger", "buyers", "register"],
)
def test_a_faulty_home_shows_its_error(stocked, web, name, content, message):
    (stocked.settings.home / name).write_text(content)
    page, answer = web.get("/"), web.get("/api/decision")
    assert (page.status_code, answer.status_code, web.get("/api/version").status_code) == (409, 409, 200)
    assert (message in text_of(page), message in answer.json()["error"]) == (True, True)
    assert not COMMAND.search(text_of(page))


def test_a_bad_address_names_its_mistake(stocked, web):
    for path, status, message in [
        ("/?buyer=defualt", 404, "Did you mean 'default'?"),
        ("/?buyer=../policy", 404, "There is no profile"),
        ("/market?segment=castle", 422, "segment is 'castle'"),
        ("/nowhere", 404, "nothing at this address"),
        ("/docs", 404, "nothing at this address"),
        ("/static/missing.css", 404, "nothing at this address"),
        ("/memos/soon/1/memo.pdf", 422, "week is 'soon'"),
        ("/data/undo", 405, "page's own buttons"),
    ]:
        response = web.get(path)
        assert (response.status_code, message in text_of(response)) == (status, True), path


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_profile_whose_file_name_is_not_text_is_an_error(stocked, web):
    stocked.profile("caf\udce9")
    assert "Rename it" in web.text("/")
    assert web.get("/api/buyers").json()["buyers"] == ["caf?"]


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_what_is_typed_in_an_address_comes_back_as_text(stocked, web, name):
    for key in ("buyer", "segment"):
        response = web.get("/market", params={key: name})
        assert (name in text_of(response), name in response.text) == (True, False)


def test_the_version_moves_with_everything_a_page_shows(empty, web):
    def tomorrow():
        empty.today += timedelta(days=1)

    def a_feed_fails():
        FeedBook(empty.settings).failed("crea", clock.now(), "HTTP 503")

    seen = [web.get("/api/version").json()["version"]]
    for change in (
        empty.store,
        empty.decide,
        empty.file_memo,
        lambda: empty.profile(rent=2000),
        tomorrow,
        a_feed_fails,
    ):
        change()
        version = web.get("/api/version").json()["version"]
        assert version not in seen, change
        assert f'data-version="{version}"' in web.get("/data").text
        seen.append(version)


def test_openapi_describes_every_json_route(stocked, web):
    document = web.get("/openapi.json").json()
    released = {*RELEASED_JSON, "/api/version", "/api/buyers", "/api/memos", "/healthz"}
    assert set(document["paths"]) >= released
    for path in released - {"/api/backtest"}:
        answer = document["paths"][path]["get"]["responses"]["200"]["content"]["application/json"]
        if reference := answer["schema"].get("$ref"):
            schema = document["components"]["schemas"][reference.rpartition("/")[2]]
            assert set(schema["required"]) <= set(web.get(path).json()) <= set(schema["properties"])


def test_every_page_renders_the_publishers_data(real_data, hdis):
    assert hdis("import", real_data / "gta").code == 0
    web = Client()
    assert {web.get(path).status_code for path in [*PAGES, *RELEASED_JSON, "/market?segment=freehold"]} == {200}
    assert web.get("/api/decision").json()["assessment"] == json.loads(hdis("decide", "--json").out)
