import json
import re
from html import unescape

import pytest

from hdis.features.quotes.store import QuoteBook
from tests.support.web_home import AWKWARD_NAMES, DAYS, Client, WebHome, text_of

OWNER = {
    "price": 900_000,
    "income": 200_000,
    "cash": 40_000,
    "current_home_value": 600_000,
    "current_mortgage": 250_000,
    "current_rate": 2.9,
    "current_months_left": 24,
}
FIXED = {"lender": "First Mutual", "rate": "4,19%", "term_years": "5 years", "cash_back": "$2,000"}
VARIABLE = {"lender": "Broker", "rate": "prime - 0.9", "term_years": "5"}


@pytest.fixture
def web(monkeypatch):
    return WebHome(monkeypatch)


@pytest.fixture
def stocked(web):
    web.today = DAYS["BUY"]
    web.store()
    return web


@pytest.fixture
def client(web):
    return Client()


def marked(response):
    return re.findall(r'name="(\w+)"[^>]*aria-invalid', response.text)


def test_cost_needs_no_market_data_and_saves_nothing(web, client):
    assert client.get("/cost").status_code == 200 and not marked(client.get("/cost"))
    web.profile(buyers=2, first_time_share=0.5)
    before = web.settings.buyers.joinpath("default.toml").read_bytes()
    page = client.text("/cost", price="$ 700,000", down_payment="20%", mortgage_rate="4,5", in_toronto="yes")
    assert "Total $158,810.56" in page and "Add your rent" in page
    assert web.settings.buyers.joinpath("default.toml").read_bytes() == before


def test_costs_mistakes_are_by_field(client):
    response = client.get("/cost", params={"price": "650", "mortgage_rate": "0.045", "income": "160k"})
    assert (response.status_code, marked(response)) == (422, ["price", "mortgage_rate"])
    assert marked(client.get("/cost", params={"price": "650k"})) == ["mortgage_rate"]
    assert "is $40,000" in client.text("/cost", price="650k", mortgage_rate="4", down_payment="5%")


def test_cost_shows_the_decisions_own_figures_and_the_plan(stocked, client):
    stocked.profile(cash=20_000, income=150_000, monthly_saving=1_000)
    purchase = client.get("/api/decision").json()["assessment"]["purchase"]
    response = client.get("/cost")
    figures = (
        f"${purchase['monthly_cost']:,.2f}",
        f"${purchase['cash_to_close']:,.2f}",
        f"{purchase['break_even_yearly_change']:.1%} a year",
        f"in {purchase['readiness']['plan']['months']} months",
        purchase["assumed"]["mortgage_rate"],
    )
    assert [figure for figure in figures if figure not in text_of(response)] == []
    assert "They tie" in response.text


@pytest.mark.parametrize("price", [900_000, 600_000])
def test_an_owner_is_never_told_about_rent(stocked, client, hdis, price):
    stocked.profile(**OWNER | {"price": price, "risk_tolerance_pct": 1})
    pages = {
        path: client.text(path) for path in ("/", "/why", "/regret", "/cost", "/cost?price=700k+800k", "/memos/draft")
    }
    pages |= {command: hdis(command, "--buyer", "default").out for command in ("cost", "whatif", "decide", "memo")}
    assert "Move or stay" in pages["/cost"] and all(pages.values())
    assert {name: re.findall(r"(?i).{0,40}(?<![a-z])rent.{0,40}", text) for name, text in pages.items()} == {
        name: [] for name in pages
    }


def test_what_if_shows_what_moved_and_what_was_never_checked(stocked, client):
    page = client.text("/cost", price="$ 650,000", down_payment="5% 20%", in_toronto="yes")
    assert all(fact in page for fact in ("is $40,000", "$151,063", "Find out"))
    response = client.get("/cost", params={"down_payment": "10", "income": "lots"})
    assert (response.status_code, marked(response)) == (422, ["down_payment", "income"])
    assert "write 10%" in text_of(response)


def test_a_compared_row_opens_as_the_same_cost_line_by_line(stocked, client):
    stocked.profile(income=150_000, cash=150_000, condo_fee=900)
    page = client.get("/cost", params={"home_type": ["condo", "semi"], "mortgage_rate": "4"}).text
    rows = re.findall(r'<th scope="row"><a href="(/cost[^"]+)".*?>(\$[\d,]+)<', page, re.DOTALL)
    assert len(rows) == 2
    for (link, monthly), fee in zip(rows, (True, False), strict=True):
        opened = client.text(unescape(link))
        assert f"Each month {monthly}" in opened and ("Condo fee $900" in opened) == fee


def test_each_suggested_comparison_can_be_read_back(stocked, client):
    links = re.findall(r'href="(/cost\?[^"]+)#what-if"', client.get("/cost").text)
    assert len(links) == 7
    for link in links[1:]:  # the test market has no townhouses
        assert "Can you afford it?" in client.text(unescape(link))


def test_cost_gives_the_calls_answer_and_not_only_the_lenders(stocked, client, hdis):
    stocked.profile(price=600_000, income=170_000, cash=220_000, living_costs=8_000)
    said = client.text("/"), client.text("/cost"), hdis("cost", "--buyer", "default").out
    assert all("You cannot afford $600,000" in each for each in said)


def test_a_saved_condo_fee_is_not_charged_to_a_semi(web, hdis):
    web.profile(price=600_000, mortgage_rate=4, home_type="condo", condo_fee=900)

    def fee(*flags):
        return json.loads(hdis("cost", "--buyer", "default", "--json", *flags).out)["condo_fee"]

    assert (fee(), fee("--type", "semi"), fee("--type", "semi", "--condo-fee", "150")) == (900, 0, 150)


def test_comparing_with_no_market_says_why_it_cannot(web, client):
    web.profile(price=600_000, mortgage_rate=4)
    response = client.get("/cost", params={"price": "500k 700k"})
    assert (response.status_code, "comparing needs the market" in response.text) == (422, True)


def test_quotes_are_kept_ranked_corrected_and_removed(web, client, hdis):
    web.profile(price=650_000)
    assert "the only quote" in text_of(client.post("/quotes", data=FIXED))
    assert marked(client.post("/quotes", data=VARIABLE)) == ["prime"]
    response = client.post("/quotes", data=VARIABLE | {"prime": "4.45"})
    ranked = json.loads(hdis("quotes", "--json").out)
    assert ranked["winner"] == "Broker" and ranked["why"] in text_of(response)
    assert "Cost by the month of leaving" in response.text
    assert 'value="4.19%"' in client.get("/quotes/1").text
    assert "First Mutual is the cheapest" in text_of(client.post("/quotes/1", data=FIXED | {"rate": "3.2"}))
    client.post("/quotes/1/remove")
    assert [kept.quote.lender for kept in QuoteBook(web.settings).quotes("default")] == ["Broker"]
    assert client.post("/quotes/1", data=FIXED).status_code == 404


def test_a_faulty_form_keeps_what_was_typed_and_saves_nothing(web, client):
    web.profile(price=650_000)
    response = client.post("/quotes", data=FIXED | {"rate": "419", "expires": "soon"})
    assert (response.status_code, marked(response)) == (422, ["rate", "expires"])
    assert 'value="First Mutual"' in response.text and not QuoteBook(web.settings).path.exists()
    client.post("/quotes", data=FIXED)
    assert marked(client.post("/quotes/loan", data={"down_payment": "1%"})) == ["down_payment"]
    assert QuoteBook(web.settings).loan("default") == {}


def test_one_buyers_quotes_never_reach_another(web, client):
    web.profile("one", price=650_000)
    web.profile("two", price=650_000)
    client.post("/quotes?buyer=one", data=FIXED)
    assert "First Mutual" not in client.text("/quotes", buyer="two")
    assert client.post("/quotes/1/remove?buyer=two").status_code == client.get("/quotes/1?buyer=two").status_code == 404
    (web.settings.buyers / "one.toml").rename(web.settings.buyers / "renamed.toml")
    assert "First Mutual" in client.text("/quotes", buyer="renamed")


@pytest.mark.parametrize("name", [*AWKWARD_NAMES, "100% {x} %s"])
def test_a_lenders_name_stays_text(web, client, name):
    web.profile(price=650_000)
    client.post("/quotes", data=FIXED)
    response = client.post("/quotes", data=FIXED | {"lender": name, "rate": "4"})
    assert f"{name} is the cheapest" in text_of(response) and "<script>alert" not in response.text
