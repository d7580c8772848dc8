import re
from datetime import date

import pytest

from hdis_shared.base.formats import dollars
from hdis_shared.base.settings import Settings
from tests.support.record import small_market, store
from tests.support.web_home import DAYS, Client, WebHome, text_of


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


def test_each_recorded_call_stands_beside_what_followed(monkeypatch):
    home = WebHome(monkeypatch)
    home.store()
    home.profile("other", segment="freehold")
    home.profile()
    for day in (DAYS["PREPARE"], date(2023, 1, 27), DAYS["BUY"], date(2026, 2, 19)):
        home.decide(day)
    web = Client()
    latest, buy, prepare = web.get("/api/calls").json()
    assert (latest["change"], prepare["as_of"], prepare["outcome"]) == (None, str(DAYS["PREPARE"]), "fell")
    assert (buy["month"], buy["latest_month"], buy["latest_price"]) == ("2025-01", "2026-01", latest["price"])
    assert buy["change"] == pytest.approx(latest["price"] / buy["price"] - 1)
    assert dollars(latest["price"] - buy["price"]) in web.text("/backtest")
    assert web.get("/api/calls?buyer=other").json() == []


def test_an_owner_meets_no_rent(monkeypatch):
    home = WebHome(monkeypatch)
    home.store()
    home.profile(current_home_value=300_000)
    home.decide(date(2020, 1, 19))
    for path in ("/backtest", "/backtest/report"):
        assert not re.findall(r".{20}\brent.{20}", Client().get(path).text, re.IGNORECASE)
