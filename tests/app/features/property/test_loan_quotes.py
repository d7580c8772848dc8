"""A quote is its buyer's, wherever it was typed."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from hdis.features.quotes.store import QuoteBook
from hdis_shared.base.settings import Settings
from hdis_shared.mortgage.quote_parsing import parse_quote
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
