import re
from datetime import date
from html import unescape

import pytest

from hdis.features.property.page import PARTS
from hdis_shared.stores.ledger import Ledger
from tests.support.properties import as_csv, invented_sales
from tests.support.web_home import Client, WebHome, text_of

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def web(monkeypatch):
    home = WebHome(monkeypatch)
    home.today = date(2027, 2, 10)
    return home


class Page:
    def __init__(self, name="a", buyer="default"):
        self.client, self.query = Client(), {"buyer": buyer}
        sent = {"form": "new", "new-name": name, "new-price": "650k", "new-home_type": "condo"}
        self.path = self.client.post("/properties", params=self.query, data=sent).url.path

    def send(self, part, form, files=None, **values):
        data = {"form": form} | {f"{form}-{key}": value for key, value in values.items()}
        return self.client.post(f"{self.path}/{part}".rstrip("/"), params=self.query, data=data, files=files)

    def add_sales(self, pasted="", files=None):
        data = {"sales-pasted": pasted, "step": "add"}
        return self.client.post(f"{self.path}/value/sales", params=self.query, data=data, files=files)

    @property
    def review(self):
        return self.client.get(f"/api{self.path}", params=self.query).json()


def test_the_page_leads_with_the_next_thing_then_the_cash_the_risks_and_the_checklist(web):
    page = Page()
    page.send(
        "details", "details", accepted="2027-02-10", closing="2027-04-15", deposit="5%", **{"accepted-at": "18:00"}
    )
    text = page.client.text(page.path)
    order = ["Deliver the deposit", "11 February 2027, 6:00 p.m.", "$108,975", "No financing condition", "Checklist"]
    assert [text.index(each) for each in order] == sorted(text.index(each) for each in order)
    assert "no call for you yet" in text
    assert page.send("", "tick", task="deposit", done="yes").status_code == 200
    assert page.review["next"]["name"] == "requisition"


def test_comparables_can_be_pasted_uploaded_or_typed(web):
    page, sales = Page(), invented_sales(9)
    page.add_sales(pasted=as_csv(sales[:4]).replace(",", "\t"))
    page.add_sales(files={"sales-file": ("sold.csv", as_csv(sales[4:]).encode("utf-16"))})
    response = page.send("value", "sale", date="2027-01-05", price="$610,000", bedrooms="2+1")
    assert len(page.review["value"]["valuation"]["comparables"]) == 10 and "<svg" in response.text
    page.send("value", "drop_sale", key=re.findall(r'name="drop_sale-key" value="(\w+)"', response.text)[-1])
    assert page.review["sales"] == 9
    assert page.client.get(f"{page.path}/offer-sheet.pdf").content.startswith(b"%PDF")


def test_a_mistake_is_shown_at_its_field_with_what_was_typed_and_changes_nothing(web):
    page = Page()
    before = page.review
    response = page.send("details", "details", price="640,000", closing="2027-04-18")
    assert response.status_code == 422 and 'value="640,000"' in response.text
    assert re.search(r'id="details-closing"[^>]*aria-invalid', response.text) and "Sunday" in text_of(response)
    response = page.add_sales(pasted="date,price\n2027-01-05,600000")
    assert response.status_code == 422 and "at least 3" in text_of(response) and "2027-01-05,600000" in response.text
    assert "no finding" in text_of(page.send("inspection", "settle", number="4"))
    assert page.review == before


def test_what_a_buyer_typed_stays_text_on_every_page(web):
    page = Page(SCRIPT)
    sales = [sale.model_copy(update={"address": f"{sale.id}{SCRIPT}"}) for sale in invented_sales(3)]
    page.send("details", "details", notes=SCRIPT)
    page.add_sales(pasted=as_csv(sales))
    for _ in range(2):  # so that there are earlier quotes too
        page.send("mortgage", "loan", lender=SCRIPT, rate="4.2", term_years="5", expires="2027-01-01")
        page.send("insurance", "cover", insurer=SCRIPT, premium="400")
    page.send("inspection", "finding", what=SCRIPT, severity="safety")
    assert all(page.review[adviser] for adviser in ("value", "loan", "insurance", "inspection"))
    for path in ("/properties", *(f"{page.path}/{part}".rstrip("/") for part in PARTS)):
        html = page.client.get(path).text
        assert SCRIPT not in html and SCRIPT in unescape(html) and "hdis " not in html


def test_one_buyer_cannot_reach_anothers_property(web):
    web.profile("default")
    web.profile("other")
    page = Page(buyer="other")
    page.query = {"buyer": "default"}
    assert page.client.get(page.path, params=page.query).status_code == 404
    assert page.send("details", "details", price="1m").status_code == page.send("remove", "").status_code == 404
    assert page.client.get("/api/properties", params=page.query).json()["properties"] == []
    page.query = {"buyer": "other"}
    assert page.send("remove", "").url.path == "/properties" and "error" in page.review


def test_going_ahead_against_a_wait_is_recorded_without_the_address(monkeypatch):
    web = WebHome(monkeypatch)
    web.store()
    web.decide()
    page = Page("12 Sample Street")
    assert "Going ahead anyway?" in page.client.text(page.path)
    assert page.send("", "depart", why=" ").status_code == 422
    page.send("", "depart", why="Our lease ends")
    [departure] = Ledger(web.settings.ledger_db).departures()
    assert departure.why == "Our lease ends" and "Sample" not in departure.did


def test_a_long_list_shows_every_property_and_compares_the_newest_or_those_ticked(web):
    paths = [Page(f"home-{letter}").path for letter in "abcdefgh"]

    def shown(**query):
        listed, compared = Client().text("/properties", **query).split("Choose which")[0].split("Side by side")
        return ["".join(re.findall(r"home-(\w)", part)) for part in (listed, compared)]

    assert shown() == ["abcdefgh", "cdefgh"]
    assert shown(compare=[path.rpartition("/")[2] for path in paths[:2]]) == ["abcdefgh", "ab"]
