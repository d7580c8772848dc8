import html
import re
from datetime import date

import pytest

from tests.app.features.property.test_page import SCRIPT, Page
from tests.support.properties import as_csv, invented_sales
from tests.support.web_home import WebHome, text_of

DOUBTFUL = """Address,Date,Price,Final,Status,Sqft
1 Sample St,03/01/2027,500000,610000,U,750
2 Sample St,04/01/2027,500000,600000,U,#DIV/0!
3 Sample St,05/01/2027,500000,590000,Sld,750
4 Sample St,06/01/2027,500000,990000,New,750
"""


@pytest.fixture
def page(monkeypatch):
    WebHome(monkeypatch).today = date(2027, 2, 10)
    return Page()


def send(page, data, files=None):
    return page.client.post(f"{page.path}/value/sales", params=page.query, data=data, files=files)


def test_nothing_is_saved_until_what_was_asked_is_answered_and_the_sales_are_added(page):
    sent = {"sales-pasted": DOUBTFUL}
    asked = text_of(send(page, sent))
    assert all(each in asked for each in ("'Price' or 'Final'", "status 'U'", "03/01/2027"))
    assert "Add these sales" not in asked and send(page, sent | {"step": "add"}).status_code == 422

    sent |= {"column:Final": "price", "column:Price": "list_price", "status:U": "yes", "sales-dates": "day first"}
    shown = text_of(send(page, sent))
    assert all(each in shown for each in ("gives 3 sales", "row 3 ('#DIV/0!')", "row 5 ('New')", "5 January 2027"))
    assert page.review["sales"] == 0

    send(page, sent | {"step": "add"})
    valuation = page.review["value"]["valuation"]
    assert (round(valuation["estimate"], -3), valuation["against_asking"]["median_pct"]) == (600_000, 120)


def test_pasted_rows_come_back_in_their_box_with_their_tabs(page):
    pasted = DOUBTFUL.replace(",", "\t")
    assert pasted in html.unescape(send(page, {"sales-pasted": pasted}).text)


def test_a_long_file_travels_with_the_form(page):
    shown = send(page, {}, {"sales-file": ("sold.csv", as_csv(invented_sales(1500)).encode("utf-16"))})
    pieces = re.findall(r'name="sales-piece" value="([^"]+)"', shown.text)
    assert pieces and "<textarea" not in shown.text
    send(page, {"sales-piece": pieces, "step": "add"})
    assert page.review["sales"] == 1500


def test_rows_that_are_no_table_stay_in_their_box_with_the_cause(page):
    pasted = 'date,price\n"2027-01-05,600000\n2027-01-06,600000\n2027-01-07,600000\n'
    response = send(page, {"sales-pasted": pasted})
    assert response.status_code == 422 and "unclosed quote" in response.text and pasted in html.unescape(response.text)


def test_what_the_file_holds_stays_text(page):
    rows = f"date,price,address,{SCRIPT},sqft,status\n2027-01-05,600000,{SCRIPT},{SCRIPT},{SCRIPT},{SCRIPT}"
    for answer in ({}, {f"status:{SCRIPT}": "yes"}):
        response = send(page, {"sales-pasted": rows, "sales-name": SCRIPT} | answer)
        assert response.status_code == 200 and SCRIPT not in response.text


def test_sales_far_from_the_home_give_no_offer_and_no_offer_sheet(page):
    page.send("value", "home", place="Scarborough")
    sales = [sale.model_copy(update={"place": "Brampton", "latitude": None}) for sale in invented_sales(5)]
    text = text_of(page.add_sales(as_csv(sales)))
    assert "None of these sales is near" in text and "Open at" not in text and "Brampton" in text
    assert page.review["value"]["offer"] is None
    assert not page.client.get(f"{page.path}/offer-sheet.pdf").content.startswith(b"%PDF")
