from hdis_shared.base.formats import dollars
from hdis_shared.base.settings import Settings
from tests.support.record import small_market, store
from tests.support.web_home import Client, text_of


def test_the_page_shows_the_figures_of_its_json():
    web = Client(Settings.from_env(sample=True))
    record, evidence = (web.get(f"/api/{name}").json() for name in ("backtest", "evidence"))
    text = text_of(web.get("/backtest"))
    assert dollars(record["mistakes"]["all"]["at_once"]["worst"]) in text
    assert f"{evidence['rules']['turn']['over_low']:.1%}" in text
    assert f"{evidence['falls']} separate falls" in text
    markets = web.get("/backtest/markets")
    assert markets.text.count("<figure") == len(evidence["markets"])
    assert evidence["sample"]
    assert "synthetic" in text_of(markets)


def test_without_boards_the_record_stands_and_says_what_to_add():
    store(small_market())
    web = Client()
    page = web.get("/backtest")
    assert page.status_code == 200
    assert "CREA" in text_of(page)
    assert web.get("/api/evidence").status_code == 409
    assert web.get("/backtest/markets").url.path == "/backtest"
