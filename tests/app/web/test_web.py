import json
import re
import select
import socket
import sys
from datetime import timedelta
from html import unescape

import pytest
from fastapi.testclient import TestClient

from hdis.web.app import create_app
from hdis.web.guard import hosts_from_env
from hdis_services.ingest import sample
from hdis_shared.base import clock
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.stores.feeds import FAILURES_TO_OPEN, FeedBook
from hdis_shared.stores.ledger import Ledger
from hdis_shared.stores.observations import ObservationStore
from hdis_shared.wording.formats import dollars
from hdis_shared.wording.labels import ACTION_WORDS
from hdis_shared.wording.notices import SYNTHETIC
from tests.support.web_home import AWKWARD_NAMES, DAYS, WebHome

PAGES = ["/", "/why", "/regret", "/whatif", "/memos", "/backtest", "/data"]
EVERY_PAGE = [*PAGES, "/memos/draft", "/backtest/report"]
EVERY_JSON = [f"/api/{name}" for name in ("decision", "market", "regret", "whatif", "backtest", "status")]


def client_for(settings, **options):
    return TestClient(create_app(settings, **options), base_url="http://localhost")


def text_of(response):
    body = re.sub(r"<svg.*?</svg>", "", response.text.partition("<body>")[2], flags=re.DOTALL)
    return " ".join(unescape(re.sub(r"<[^>]+>", "", body)).split())


@pytest.fixture
def empty(monkeypatch):
    return WebHome(monkeypatch)


@pytest.fixture
def stocked(empty):
    empty.store()
    return empty


@pytest.fixture
def web(empty):
    return client_for(empty.settings)


@pytest.mark.parametrize("scene", ["WAIT", "PREPARE", "BUY"])
def test_an_unrecorded_decision_is_the_one_hdis_decide_gives(stocked, web, hdis, scene):
    stocked.today = DAYS[scene]
    standing, page = web.get("/api/decision").json(), text_of(web.get("/"))
    assert standing["assessment"] == json.loads(hdis("decide", "--json").out)
    assert standing["action_today"].startswith(scene)
    assert not standing["recorded"]
    assert ACTION_WORDS[standing["action_today"]] in page
    assert "Not yet recorded" in page


def test_a_guard_that_stopped_a_buy_is_the_reason_given(stocked, web):
    stocked.today = DAYS["PREPARE"]
    assert "make no offer yet. More homes are for sale than a year ago." in text_of(web.get("/"))
    assert "Fail Listings not above last year" in text_of(web.get("/why"))


def test_looking_records_nothing_and_never_asks_a_model(stocked, web, monkeypatch):
    store = ObservationStore(stocked.settings.observations_db)
    rows = store.size()
    with socket.create_server(("127.0.0.1", 0)) as model:
        monkeypatch.setenv("HDIS_LLM_BASE_URL", f"http://127.0.0.1:{model.getsockname()[1]}/v1")
        monkeypatch.setenv("HDIS_LLM_MODEL", "any")
        assert {web.get(path).status_code for path in EVERY_PAGE + EVERY_JSON} == {200}
        assert select.select([model], [], [], 0)[0] == []
    assert not stocked.settings.ledger_db.exists()
    assert not stocked.settings.memos.exists()
    assert (store.size(), store.start_run(stocked.today).number) == (rows, 1)


def test_a_recorded_decision_is_shown_with_its_date(stocked, web):
    stocked.decide(DAYS["BUY"])
    stocked.today += timedelta(days=3)
    standing = web.get("/api/decision").json()
    assert (standing["recorded"], standing["out_of_date"]) == (True, [])
    assert "Recorded 19 February 2025" in text_of(web.get("/"))


def test_a_recorded_decision_says_what_has_overtaken_it(empty, web):
    empty.store(lambda row: row.released <= DAYS["BUY"])
    empty.decide(DAYS["BUY"])

    def overtaken():
        standing = web.get("/api/decision").json()
        assert standing["assessment"]["decision"]["action"] == "BUY_HIGH_CONVICTION"
        return standing["out_of_date"][-1], standing["action_today"]

    empty.store(lambda row: row.released > DAYS["BUY"])
    assert overtaken() == ("newer data has arrived", "BUY_HIGH_CONVICTION")
    assert "Today it would still be" in text_of(web.get("/"))
    empty.profile(horizon_years=2)
    assert overtaken() == ("the profile has changed", "PREPARE")
    (empty.settings.home / "policy.toml").write_text("[decision]\nmin_leverage = 0.99\nconviction_leverage = 0.99")
    assert overtaken() == ("the policy has changed", "WAIT")
    assert Ledger(empty.settings.ledger_db).size() == 1


def test_stale_data_comes_first_and_overrules_an_old_buy(stocked, web):
    stocked.decide(DAYS["BUY"])
    stocked.today = DAYS["stale"]
    assert all(text_of(web.get(path)).startswith("Stale data") for path in [*PAGES, "/memos/draft"])
    page = text_of(web.get("/"))
    assert "Today it would be “Wait”" in page
    assert "Buy, with high conviction out of date" in page
    assert "An offer" not in page
    assert web.get("/api/decision").json()["data_today"]["stale"]


def test_the_segment_switch_changes_the_market_but_not_the_call(stocked, web):
    freehold = web.get("/api/market?segment=freehold").json()
    page = text_of(web.get("/?segment=freehold"))
    assert freehold["segment"] == "freehold"
    assert dollars(freehold["signals"]["momentum"]["price"]) in page
    assert "The call above is still for condo apartments" in page


def test_a_segment_without_data_keeps_the_call_and_says_why(stocked, web):
    page = text_of(web.get("/?segment=townhouse"))
    assert "Nothing to do this month" in page
    assert web.get("/api/market?segment=townhouse").json()["error"].replace("`", "") in page


def test_without_data_every_page_says_what_to_do(web):
    for path in EVERY_PAGE:
        response = web.get(path)
        assert (response.status_code, "hdis " in text_of(response)) == (200, True), path
    assert "No decision yet" in text_of(web.get("/"))
    refused = web.get("/api/decision")
    assert (refused.status_code, "hdis fetch" in refused.json()["error"]) == (409, True)
    assert web.get("/healthz").json() == {"status": "ok"}


def test_a_first_fetch_shows_its_progress_and_its_failures(empty, web):
    empty.store(lambda row: row.series != "sales" or row.period.year == 2023)
    for _ in range(FAILURES_TO_OPEN):
        FeedBook(empty.settings).failed("trreb", clock.now(), "HTTP 503")
    page = text_of(web.get("/"))
    assert "12 of 36 months" in page
    assert "TRREB Down; stored data is used 3 failed in a row: HTTP 503" in page


def test_a_bad_profile_shows_its_error_and_spares_other_buyers(stocked, web):
    stocked.profile("first", prise=500_000)
    stocked.profile("second", segment="freehold")
    broken = web.get("/?buyer=first")
    assert (broken.status_code, "Did you mean 'price'?" in text_of(broken)) == (409, True)
    assert 'href="/?buyer=second"' in broken.text
    assert "Freehold houses in the GTA" in text_of(web.get("/?buyer=second"))
    assert 'href="/whatif?buyer=second"' in web.get("/?buyer=second").text
    assert web.get("/data?buyer=first").status_code == 200
    assert list(web.get("/api/buyers").json()["errors"]) == ["first"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("policy.toml", "[platau]\nz_max = 1", "Did you mean 'plateau'?"),
        ("ledger.sqlite", "not a database" * 100, "Restore it from a backup"),
        ("buyers", "a file", "It should be a folder of profiles"),
    ],
    ids=["policy", "ledger", "buyers"],
)
def test_a_faulty_home_shows_its_error(stocked, web, name, content, message):
    (stocked.settings.home / name).write_text(content)
    page, answer = web.get("/"), web.get("/api/decision")
    assert (page.status_code, answer.status_code) == (409, 409)
    assert message in text_of(page)
    assert message in answer.json()["error"]
    assert web.get("/api/version").status_code == 200


def test_a_bad_address_names_its_mistake(stocked, web):
    for path, status, message in [
        ("/?buyer=defualt", 404, "Did you mean 'default'?"),
        ("/?buyer=../policy", 404, "There is no profile"),
        ("/?segment=castle", 422, "segment is 'castle'"),
        ("/nowhere", 404, "nothing at this address"),
        ("/docs", 404, "nothing at this address"),
        ("/static/missing.css", 404, "nothing at this address"),
        ("/memos/2024-01-05/1/memo.pdf", 404, "no such memo"),
        ("/memos/soon/1/memo.pdf", 422, "week is 'soon'"),
        ("/memos/2024-01-05/1/memo.json", 422, "kind is 'json'"),
        ("/whatif?price=plenty&mortgage_rate=99", 422, "'plenty' is not a number"),
        ("/whatif?price=nan", 422, "Nothing was worked out"),
        ("/whatif?temperament=eagre", 422, "Did you mean 'eager'?"),
        ("/whatif?price=500k&down_payment=600k", 422, "more than its price"),
    ]:
        response = web.get(path)
        assert response.status_code == status, path
        assert message in text_of(response)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_profile_whose_file_name_is_not_text_is_an_error(stocked, web):
    stocked.profile("caf\udce9")
    assert "Rename it" in text_of(web.get("/"))
    assert web.get("/api/buyers").json()["buyers"] == ["caf?"]


def test_a_buy_says_when_financing_was_not_checked(stocked, web):
    stocked.today = DAYS["BUY"]
    assert "financing is not fully checked" in text_of(web.get("/"))
    assert "Open Financing" in text_of(web.get("/why"))
    stocked.profile(income=200_000, cash=200_000, price=500_000)
    assert "financing is not fully checked" not in text_of(web.get("/"))
    assert "Pass Financing" in text_of(web.get("/why"))


def test_the_what_if_is_that_of_the_command_line(stocked, web, hdis):
    stocked.today = DAYS["BUY"]
    query = "whatif?price=500k+600k&horizon_years=3&horizon_years=10&rent="
    expected = json.loads(hdis("whatif", "--price", "500k", "600k", "--horizon", "3", "10", "--json").out)
    assert web.get(f"/api/{query}").json() == expected
    assert "It differs in 2 of the 4 below" in text_of(web.get(f"/{query}"))
    assert web.get("/api/whatif?price=plenty").status_code == 422


def test_the_timeline_agrees_with_the_backtest_and_the_ledger(stocked, web):
    for day in (DAYS["PREPARE"], DAYS["WAIT"], DAYS["WAIT"] + timedelta(weeks=1)):
        stocked.decide(day)
    timeline, past = web.get("/api/regret").json(), web.get("/api/backtest").json()["months"][-24:]
    assert [(m["month"], m["action"], m["regret"]["rms"]) for m in timeline["months"]] == [
        (m["month"], m["action"], m["rms"]) for m in past
    ]
    assert [week["action"] for week in timeline["weeks"]] == ["PREPARE", "WAIT", "WAIT"]
    assert [change["as_of"] for change in timeline["changes"]] == [str(DAYS["PREPARE"]), str(DAYS["WAIT"])]
    assert "Regret balance by week" in web.get("/regret").text


def test_the_archive_serves_each_buyer_their_own_filed_memos(stocked, web):
    stocked.profile()
    stocked.profile("other")
    stocked.decide()
    filed = {name.rpartition(".")[2]: stocked.settings.memos / name for name in stocked.file_memo().files}
    links = re.findall(r'href="(/memos/[^"]+/memo\.(\w+))"', web.get("/memos").text)
    assert {kind: web.get(link).content for link, kind in links} == {k: path.read_bytes() for k, path in filed.items()}
    assert [memo["action"] for memo in web.get("/api/memos").json()] == ["WAIT"]
    assert web.get(f"{links[0][0]}?buyer=other").status_code == 404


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


def test_results_are_worked_out_once(stocked, web, monkeypatch):
    first = [web.get(path).text for path in ("/", "/regret", "/backtest")]
    for work in ("assess_buyer", "run_backtest"):
        monkeypatch.setattr(f"hdis.web.results.{work}", lambda *_, **__: pytest.fail("worked out again"))
    assert [web.get(path).text for path in ("/", "/regret", "/backtest")] == first


def test_the_sample_is_pinned_labelled_and_apart(stocked):
    stocked.profile(name="Real buyer")
    stocked.decide()
    web = client_for(Settings.from_env(sample=True))
    for path in [*EVERY_PAGE, "/nowhere"]:
        page = text_of(web.get(path))
        assert (SYNTHETIC in page, "Real buyer" in page) == (True, False), path
    assert all('"sample":true' in web.get(path).text for path in [*EVERY_JSON, "/api/buyers"])
    standing = web.get("/api/decision").json()
    assert (standing["recorded"], standing["assessment"]["as_of"]) == (False, str(sample.LAST_DATE))


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_what_is_typed_comes_back_as_text(stocked, web, name):
    for path, key in (("/", "buyer"), ("/", "segment"), ("/whatif", "price"), ("/whatif", "temperament")):
        response = web.get(path, params={key: name})
        assert name in text_of(response)
        assert name not in response.text


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST.:8470", "127.0.0.1:1", "[::1]:8470", "nas.local:80"])
def test_our_own_names_are_answered(empty, monkeypatch, host):
    monkeypatch.setenv("HDIS_WEB_HOSTS", "NAS.local:8470, 192.168.1.20")
    assert client_for(empty.settings, hosts=hosts_from_env()).get("/healthz", headers={"host": host}).is_success


@pytest.mark.parametrize("host", ["other.test", "localhost.other.test", "localhost:80@other.test", "[::2]", ""])
def test_other_names_are_refused(web, host):
    for path in ("/", "/api/buyers", "/static/page.css"):
        response = web.get(path, headers={"host": host})
        assert (response.status_code, "HDIS_WEB_HOSTS" in response.text) == (400, True)


@pytest.mark.parametrize("hosts", ["*", "http://nas.local/"])
def test_a_host_list_takes_only_names(monkeypatch, hosts):
    monkeypatch.setenv("HDIS_WEB_HOSTS", hosts)
    with pytest.raises(UserError, match="List plain host names"):
        hosts_from_env()


def test_only_reading_is_allowed(web):
    assert {web.request(verb, "/whatif").status_code for verb in ("POST", "PUT", "DELETE", "OPTIONS")} == {405}
    assert web.head("/healthz").status_code == 200


def test_every_response_forbids_inline_and_outside_content(stocked, web):
    for path in [*EVERY_PAGE, "/nowhere", "/api/decision", "/static/live.js"]:
        headers = web.get(path).headers
        assert headers["content-security-policy"].startswith("default-src 'none'")
        assert not re.search(r"unsafe|http|\*", re.sub("'sha256-.*?'", "", headers["content-security-policy"]))
        assert headers["cache-control"] == "no-store"


def test_openapi_describes_every_json_route(stocked, web):
    document = web.get("/openapi.json").json()
    assert set(document["paths"]) == {*EVERY_JSON, "/api/version", "/api/buyers", "/api/memos", "/healthz"}
    for path, operations in document["paths"].items():
        assert list(operations) == ["get"]
        if reference := operations["get"]["responses"]["200"]["content"]["application/json"]["schema"].get("$ref"):
            schema = document["components"]["schemas"][reference.rpartition("/")[2]]
            assert set(schema["required"]) <= set(web.get(path).json()) <= set(schema["properties"])


def test_every_page_renders_the_publishers_data(real_data, hdis):
    assert hdis("import", real_data / "gta").code == 0
    web = client_for(Settings.from_env())
    assert {web.get(path).status_code for path in [*EVERY_PAGE, *EVERY_JSON, "/?segment=freehold"]} == {200}
    assert web.get("/api/decision").json()["assessment"] == json.loads(hdis("decide", "--json").out)
