import json
import re
from html import unescape

from hdis.features.quotes.store import QuoteBook

QUOTE = {"lender": "A", "rate": "4.19", "term_years": "5"}


def opened(web, path):
    """The form's boxes, as a tab holds them."""
    seen = unescape(re.search(r'name="seen" value="([^"]*)"', web.get(path).text)[1])
    return json.loads(seen) | {"seen": seen}


def test_a_share_follows_the_price_everywhere(stocked, web, hdis):
    stocked.profile(price=650_000, down_payment="20%")
    cost = json.loads(hdis("cost", "--buyer", "default", "--price", "800k", "--json").out)
    assert (cost["down_payment"], cost["insurance_premium"]) == (160_000, 0)
    assert [cell["down_payment"] for cell in web.get("/api/whatif?price=800k").json()["cells"]] == [160_000]
    web.post("/quotes", data=QUOTE)
    assert "$160,000" in web.post("/quotes/loan", data={"price": "800k"}).text


def test_a_share_needs_no_price(stocked, web):
    stocked.profile(down_payment="35%")
    base = web.get("/api/whatif?rent=2000").json()["base"]
    assert round(base["down_payment"] / base["price"], 6) == 0.35


def test_the_down_payment_that_what_if_prints_can_be_typed_back(stocked, web):
    stocked.profile(price=612_345, cash=90_001, income=200_000)
    printed = re.search(r"\$612,345 (\$[\d,.]+)", web.text("/cost", rent="2000 2100"))[1]
    grid = web.get("/api/whatif", params={"down_payment": printed}).json()
    assert (grid["cells"][0]["down_payment"], grid["cells"][0]["obstacles"]) == (grid["base"]["down_payment"], [])


def test_a_loan_is_checked_before_there_are_quotes_and_a_bare_cash_back_is_questioned(stocked, web):
    assert web.post("/quotes/loan", data={"price": "9" * 900_000}).status_code == 422
    assert "write 2%" in web.post("/quotes", data=QUOTE | {"cash_back": "2"}).text
    assert not QuoteBook(stocked.settings).loan("default")


def test_two_tabs_on_a_quote_merge_and_a_clash_is_shown(stocked, web):
    web.post("/quotes", data=QUOTE)
    tab = opened(web, "/quotes/1")
    web.post("/quotes/1", data=tab | {"rate": "3.99"})
    web.post("/quotes/1", data=tab | {"fees": "500"})
    assert "changed to 3.99%" in web.post("/quotes/1", data=tab | {"rate": "4.5"}).text
    quote = QuoteBook(stocked.settings).quote("default", 1).quote
    assert (quote.rate, quote.fees) == (3.99, 500)
