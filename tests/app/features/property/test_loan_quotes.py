"""A quote is its buyer's, wherever it was typed."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from hdis.features.quotes.store import QuoteBook
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.mortgage.quote_parsing import parse_quote
from hdis_shared.mortgage.quotes import MAX_QUOTES
from hdis_shared.property.store import PropertyStore
from tests.support.properties import Terminal, set_day
from tests.support.web_home import Client, WebHome, text_of

VERSION_2 = Path(__file__).parents[3] / "release/version_2/home"


@pytest.fixture
def run(hdis, monkeypatch):
    set_day(monkeypatch)
    return Terminal(hdis)


def kept():
    return [(each.quote.lender, each.quote.rate) for each in QuoteBook(Settings.from_env()).quotes("default")]


def test_a_quote_added_to_one_property_serves_the_others_and_the_quotes_command(run, hdis):
    for name in "ab":
        run("add", name, price="650k", down="20%")
    run("loan", "a", lender="L", rate=4.5, term_years=5)
    run("loan", "b", lender="l", rate=4.2, term_years=5)
    run("loan", "b", lender="V", rate="prime + 1", term_years=5, prime=4.45)
    loan = run("show", "a")["loan"]
    assert (loan["in_use"]["rate"], [each["quote"]["rate"] for each in loan["earlier"]]) == (4.2, [4.5])
    ranked = json.loads(hdis("quotes", "--price", "650k", "--down", "20%", "--json").out)
    assert [q["horizon_cost"] for q in ranked["quotes"]] == [q["horizon_cost"] for q in loan["ranking"]["quotes"]]
    run("loan", "a", drop="L")
    assert kept() == [("V", 1)]


def test_a_later_quote_changes_neither_a_home_that_has_closed_nor_one_bought_for_cash(run, monkeypatch):
    run("add", "closed", price="650k", closing="2027-04-15")
    run("add", "cash", price="650k", down="100%")
    before = run("loan", "closed", lender="L", rate=4.5, term_years=5)["monthly_cost"]
    set_day(monkeypatch, date(2027, 6, 1))
    run("add", "next", price="650k")
    assert run("loan", "next", lender="L", rate=3, term_years=5)["loan"]["in_use"]["rate"] == 3
    assert run("show", "closed")["monthly_cost"] == before and run("show", "cash")["failed"] == {}


def test_a_quote_that_cannot_be_ranked_is_not_kept(run):
    run("add", "a", price="650k")
    assert run.run("loan", "a", lender="V", rate="prime - 9", term_years=5, prime=4).code == 2 and kept() == []


@pytest.mark.parametrize("killed", [False, True])
def test_those_that_version_2_kept_on_a_property_move_once_though_the_move_is_cut_short(home, monkeypatch, killed):
    shutil.copytree(VERSION_2, home)
    if killed:
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(PropertyStore, "mark_quotes_moved", lambda _: 1 / 0)
            kept()
    assert kept() == [("Lender A", 4.19), ("Lender B", 4.09), ("Lender C", 4.29)]
    book = QuoteBook(Settings.from_env())
    assert all(parse_quote(each.typed) == each.quote for each in book.quotes("default"))
    book.remove_lender("default", "Lender C")
    assert len(kept()) == 2 and book.quotes("second-household") == []


def test_the_move_keeps_replaced_quotes_and_the_prime_rate_and_removal_leaves_no_copy(run, home):
    shutil.copytree(VERSION_2, home)
    with closing(sqlite3.connect(home / "properties.sqlite")) as db, db:
        state = json.loads(db.execute("SELECT state FROM properties WHERE id = 'elm'").fetchone()[0])
        older = state["loan_quotes"][0]
        newer = {"rate": 3.99, "cash_back_pct": 1.5, "penalty": "share", "penalty_size": 2.75}
        state["loan_quotes"] += [
            older | {"quote": older["quote"] | each} for each in (newer, {"rate": -1, "variable": True})
        ]
        state["details"]["prime"] = 5.2
        db.execute("UPDATE properties SET state = ? WHERE id = 'elm'", (json.dumps(state),))
    loan = run("show", "oak")["loan"]
    assert [each["quote"]["rate"] for each in loan["earlier"]] == [4.29] and loan["ranking"]["prime"] == 5.2
    assert all(parse_quote(each.typed) == each.quote for each in QuoteBook(Settings.from_env()).quotes("default"))
    run("remove", "elm")
    assert not any(b"Leaking tap" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_first_variable_quote_is_added_with_its_prime_rate_or_not_at_all(monkeypatch):
    WebHome(monkeypatch).profile("default", price=650_000)
    typed = {"lender": "V", "rate": "prime - 0.9", "term_years": "5"}
    refused = Client().post("/quotes", data=typed)
    assert (refused.status_code, kept()) == (422, []) and "Added" not in text_of(refused)
    added = Client().post("/quotes", data=typed | {"prime": "4.45"})
    assert "Added" in text_of(added) and "3.55%" in text_of(added) and 'role="alert"' not in added.text


def test_a_lender_that_was_dropped_comes_back_with_its_earlier_quotes(run):
    run("add", "a", price="650k", down="20%")
    run("loan", "a", lender="L", rate=4.5, term_years=5)
    before = run("loan", "a", lender="L", rate=4.2, term_years=5)["loan"]
    assert run("loan", "a", drop="L")["loan"] is None
    assert run("loan", "a", "--undo")["loan"] == before
    assert "nothing to put back" in run.run("loan", "a", "--undo").err


def test_the_last_ten_removals_can_be_put_back_once_and_by_their_buyer_alone(monkeypatch):
    web, client = WebHome(monkeypatch), Client()
    for buyer in ("default", "other"):
        web.profile(buyer, price=650_000)
    for number in range(1, 12):
        client.post("/quotes?buyer=default", data={"lender": f"L{number}", "rate": "4.2", "term_years": "5"})
        page = client.post(f"/quotes/{number}/remove?buyer=default")
    assert re.findall(r"/quotes/(\d+)/put-back", page.text) == [str(number) for number in range(11, 1, -1)]
    assert "Removed L11's quote, 4.20% fixed for 5 years." in text_of(page) and kept() == []
    tries = (1, "default", False), (5, "other", False), (5, "default", True), (5, "default", False)
    for number, buyer, back in tries:
        assert ("nothing to put back" not in text_of(client.post(f"/quotes/{number}/put-back?buyer={buyer}"))) is back
    assert kept() == [("L5", 4.2)]


def test_a_removed_quote_reminds_nobody_and_waits_for_room(monkeypatch):
    WebHome(monkeypatch).profile("default", price=650_000)
    book, day = QuoteBook(Settings.from_env()), date(2027, 3, 1)
    typed = {"lender": "L", "rate": "4.2", "term_years": "5"}
    book.keep("default", typed, parse_quote(typed | {"expires": str(day)}))
    book.remove("default", 1)
    assert book.expiring(day, day) == []
    for _ in range(MAX_QUOTES):
        book.keep("default", typed, parse_quote(typed))
    with pytest.raises(UserError, match="Remove one first"):
        book.put_back("default")
    assert [each.number for each in book.removals("default")] == [1]


def test_a_propertys_page_puts_back_the_lender_that_it_removed(run, monkeypatch):
    WebHome(monkeypatch).today = date(2027, 2, 10)
    path, client = f"/properties/{run('add', 'a', price='650k')['token']}/mortgage", Client()
    run("loan", "a", lender="L", rate=4.5, term_years=5)
    page = client.post(path, data={"form": "drop_loan", "drop_loan-name": "L"})
    [number] = re.findall(r'name="loan_back-number" value="(\d+)"', page.text)
    assert "Removed lately" not in text_of(client.post(path, data={"form": "loan_back", "loan_back-number": number}))
    assert kept() == [("L", 4.5)]
