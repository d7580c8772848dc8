import threading
from datetime import timedelta

from hdis.home import Home
from hdis_shared.base import clock
from hdis_shared.stores.feeds import FAILURES_TO_OPEN, FeedBook
from tests.support import publishers
from tests.support.nats_server import until
from tests.support.web_home import Client, text_of

RATE = b"date,mortgage_rate\n2023-06,7.1\n"
MONTH = {"month": "July 2023", "segment": "condo", "area": "gta", "sales": "1,300", "active_listings": "7 400"}


def rate(web):
    return web.get("/api/decision").json()["assessment"]["purchase"]["mortgage_rate"]


def test_an_empty_home_offers_the_sample_and_creates_nothing(empty, web):
    assert 'href="/?sample=1"' in web.get("/").text
    assert not empty.settings.home.exists()


def test_a_partial_home_says_what_it_lacks_and_offers_the_short_form(empty, web):
    empty.store(lambda row: "price" not in row.series or row.period.year == 2023)
    for _ in range(FAILURES_TO_OPEN):
        FeedBook(empty.settings).failed("trreb", clock.now(), "HTTP 503")
    page = web.get("/")
    assert all(said in text_of(page) for said in ("12 of 60 months", "TRREB could not be reached", "HTTP 503"))
    assert "/data/month" in page.text


def test_a_dropped_file_changes_the_recorded_call_and_undo_takes_it_back(empty, web):
    empty.store(lambda row: row.released <= empty.today)
    before = rate(web)
    files = [("files", ("rate.csv", RATE)), ("files", ("<b>notes.csv", b"nothing,here\n1,2\n"))]
    page = web.post("/data/import", files=files)
    assert ('class="notice bad" id="flash"' in page.text, "<b>notes.csv" in text_of(page)) == (True, True)
    assert (rate(web), web.get("/api/decision").json()["recorded"]) == (7.1, True)
    number = Home.from_env().store().imports()[-1].number
    assert "Undone" in text_of(web.post("/data/undo", data={"number": number}))
    assert (rate(web), web.get("/api/decision").json()["out_of_date"]) == (before, [])
    for wrong in (number, 99, "", "9" * 5000):
        assert web.post("/data/undo", data={"number": wrong}).status_code in {404, 422}


def test_sending_no_file_is_not_a_success(web):
    assert 'class="notice bad" id="flash"' in web.post("/data/import").text


def test_a_month_can_be_typed_and_an_unlikely_figure_confirmed(empty, web):
    empty.store(lambda row: row.released <= empty.today)
    empty.today += timedelta(days=20)
    assert "Market Watch" in web.text("/data/month")
    wrong = web.post("/data/month", data=MONTH | {"month": "soon", "sales": ""})
    assert (wrong.status_code, wrong.text.count("aria-invalid"), 'name="force"' in wrong.text) == (422, 2, False)
    unlikely = MONTH | {"sales": "13", "active_listings": "74"}
    assert 'name="force"' in web.post("/data/month", data=unlikely).text
    assert web.post("/data/month", data=unlikely | {"force": "yes"}).url.path == "/data"
    assert "2023-07,condo,gta" in web.get("/data/newest.csv").text.replace("sales,", "")


def test_the_sample_takes_no_real_figures(empty, web):
    for path, sent in (("import", {"files": {"files": ("r.csv", RATE)}}), ("month", {"data": MONTH}), ("fetch", {})):
        assert web.post(f"/data/{path}?sample=1", **sent).status_code == 422
    assert not empty.settings.observations_db.exists()


def test_fetching_shows_its_progress_and_then_its_failure(empty, monkeypatch):
    released = threading.Event()
    with publishers.serving(empty.today) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        server.faults["/trreb/"] = lambda handler, good: (released.wait(60), handler.answer(403, b"", {}))
        web = Client()
        web.post("/data/fetch", data={"first": "yes"})
        until(lambda: server.asked("/trreb/"), "the first issue to be asked for")
        assert ("<progress" in web.get("/").text, "TRREB 0 of" in web.text("/")) == (True, True)
        until(lambda: "The three signs" in web.text("/"), "a call from the prices and rates alone")
        assert "TRREB 0 of" in web.text("/")
        during = web.get("/api/version").json()
        released.set()
        until(lambda: not web.app.state.background.downloads.state.running, "the fetch to end")
    assert web.get("/api/version").json() != during
    assert ("<progress" in web.get("/").text, "Supply is not known" in web.text("/")) == (False, True)
