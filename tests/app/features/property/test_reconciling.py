"""Each change must reach every figure and deadline that depends on it, nothing else, and no other property."""

import json

import pytest

from hdis_services.journey import reconcile
from hdis_shared.base.settings import Settings
from tests.support.properties import Terminal, as_csv, invented_sales, kinds, set_day
from tests.support.stack import write_profile

TERMS = {"price": 650_000, "type": "condo", "place": "C01", "floor_area": 1000, "down": 65_000, "deposit": 30_000}
TERMS |= {"accepted": "2027-02-09", "financing_days": 5, "inspection_days": 3, "closing": "2027-04-15"}
TERMS |= {"condo_fee": 600, "property_tax": 3650, "tax_paid": 1825}
PROFILE = {"income": 190_000, "cash": 150_000, "fhsa": 16_000, "first_time_buyer": True}


@pytest.fixture
def run(hdis, monkeypatch, tmp_path):
    """A condo under way. Another buyer's must never move, and its twin shares only the buyer's loan quotes."""
    set_day(monkeypatch)
    run = Terminal(hdis)
    (sales := tmp_path / "sold.csv").write_text(as_csv(invented_sales(15)))
    for buyer in ("default", "other"):
        write_profile(Settings.from_env(), buyer, **PROFILE)
    for name, buyer in (("a", "default"), ("twin", "default"), ("a", "other")):
        run("add", name, buyer=buyer, **TERMS)
    run("comparables", "a", sales)
    run("loan", "a", lender="L", rate=4.5, term_years=5, expires="2027-04-20")
    run("insurance", "a", insurer="I", premium=600)
    others = run("show", "twin")["details"], run("show", "a", buyer="other")
    yield run
    assert (run("show", "twin")["details"], run("show", "a", buyer="other")) == others


def figures(review):
    money = review["money"]
    found = {key: value for key, value in money.items() if isinstance(value, float)}
    found |= money["statement"] | {f"monthly {key}": value for key, value in money["monthly"].items()}
    found |= {f"{name} due": day for name, day in review["deadlines"].items()}
    found |= {"interest": review["loan"]["in_use"]["interest"], "estimate": review["value"]["valuation"]["estimate"]}
    return found | {"walk_away": review["value"]["offer"]["walk_away"]}


def moved(before, after):
    was, now = figures(before), figures(after)
    return {
        key: round(now[key] - was[key], 2) if isinstance(now[key], float) else now[key]
        for key in now
        if now[key] != was[key]
    }


def test_the_figures_are_those_of_hdis_cost_with_the_closing_adjustments(run, hdis):
    flags = "--price 650000 --down 65000 --rate 4.5 --toronto --first-time --condo-fee 600 --property-tax 3650 --json"
    cost, review = json.loads(hdis("cost", *flags.split()).out), run("show", "a")
    statement = review["money"]["statement"]
    assert (statement["condo_adjustment"], statement["tax_adjustment"]) == (320, 785)  # 16 days of 30; 104 of 365
    assert review["cash_to_close"] == pytest.approx(cost["cash_to_close"] + 1105) == sum(statement.values())
    assert review["cash_to_bring"] == pytest.approx(review["cash_to_close"] - 30_000)
    assert review["monthly_cost"] == pytest.approx(cost["monthly_cost"] + 50)
    assert review["money"]["loan"] == cost["loan"] == review["loan"]["ranking"]["loan"]


def test_a_new_insurance_quote_moves_the_monthly_cost_and_keeps_the_earlier_one(run):
    before, after = run("show", "a"), run("insurance", "a", insurer="i", premium=840, sewer_backup="no")
    assert moved(before, after) == {"monthly insurance": 20, "monthly_cost": 20}
    assert set(kinds(after)) - set(kinds(before)) == {"cover_gap"}
    assert [(q["premium"], q["entered"]) for q in after["insurance"]["earlier"]] == [(600, "2027-02-10")]
    assert [each["name"] for each in after["history"][-1]["moved"]] == ["monthly_cost"]
    rival = run("insurance", "a", insurer="J", premium=960)  # dearer, but with no gap
    assert moved(after, rival)["monthly_cost"] == 10 and "cover_gap" not in kinds(rival)
    assert run("set", "a", insurer="I")["monthly_cost"] == after["monthly_cost"]


def test_a_price_cut_after_inspection_moves_the_loan_the_premium_the_taxes_and_the_credit_to_ask(run):
    start = run("show", "a")
    found = run("inspection", "a", what="Windows", severity="major", low=10_000, high=20_000)
    assert moved(start, found) == {"walk_away": -15_000}
    cut = run("set", "a", price=640_000)
    change = moved(found, cut)
    assert change.pop("monthly payment") == change.pop("monthly_cost") == pytest.approx(-57.06, abs=0.01)
    assert change.pop("interest") < 0
    assert change == {
        "loan": -10_310,
        "insurance_premium": -310,
        "premium_tax": -24.8,
        "ontario_tax": -200,
        "toronto_tax": -200,
        "land_transfer_tax": -400,
        "cash_to_close": -424.8,
        "cash_to_bring": -424.8,
        "cash_left": 424.8,
    }
    assert (found["inspection"]["credit_to_ask"], cut["inspection"]["credit_to_ask"]) == (15_000, 5_000)
    credited = run("set", "a", credit=5000)
    assert moved(cut, credited) == {"credit": -5000, "cash_to_close": -5000, "cash_to_bring": -5000, "cash_left": 5000}
    assert credited["inspection"]["credit_to_ask"] == 0
    assert moved(credited, run("set", "a", deposit="5%")) == {"deposit": 2000, "cash_to_bring": -2000}


def test_a_moved_closing_moves_its_deadlines_the_adjustments_and_the_rate_hold(run):
    before, calendar = run("show", "a"), run.run("calendar", "a").out
    after = run("set", "a", closing="2027-05-27")
    change = moved(before, after)
    assert change.pop("ceiling") > 0  # less cash goes to the adjustments
    assert change == {
        "closing due": "2027-05-27",
        "funds due": "2027-05-26",
        "requisition due": "2027-05-13",
        "insurance due": "2027-05-19",  # Victoria Day is left out
        "fhsa_withdrawal due": "2027-05-12",
        "tax_adjustment": -420,
        "condo_adjustment": -223.23,
        "cash_to_close": -643.23,
        "cash_to_bring": -643.23,
        "cash_left": 643.23,
    }
    assert set(kinds(after)) - set(kinds(before)) == {"rate_hold_ends"}
    assert "20270415" in calendar and "20270415" not in run.run("calendar", "a").out


def test_a_better_loan_quote_moves_the_payment_and_its_fees_move_the_cash(run):
    change = moved(run("show", "a"), run("loan", "a", lender="M", rate=4, term_years=5, fees=300))
    assert (change["mortgage_rate"], change["lender_fees"], change["cash_to_bring"]) == (-0.5, 300, 300)
    assert change["monthly payment"] == change["monthly_cost"] < 0 < change["ceiling"]
    assert "loan" not in change


def test_a_change_of_profile_reaches_the_property_with_no_write(run):
    write_profile(Settings.from_env(), "default", income=60_000, cash=70_000)
    review = run("show", "a")
    write_profile(Settings.from_env(), "default", **PROFILE)
    assert {"cash_short", "stress_test"} <= set(kinds(review))
    assert "fhsa_withdrawal" not in review["deadlines"]
    assert review["value"]["offer"]["walk_away_by"] == "financing"


def test_an_adviser_that_fails_shows_as_failed_and_stops_no_other(run, monkeypatch):
    monkeypatch.setattr(reconcile, "advise_insurance", lambda *_, **__: 1 / 0)
    review = run("show", "a")
    assert (list(review["failed"]), review["insurance"]) == (["insurance"], None)
    assert "failed" in kinds(review) and "insurance" in review["money"]["missing"]
    assert review["value"] and review["loan"] and review["deadlines"]


def test_a_down_payment_fitted_to_the_cash_leaves_room_for_the_adjustments(hdis, monkeypatch):
    set_day(monkeypatch)
    write_profile(Settings.from_env(), cash=90_000, cash_reserve=0)
    review = Terminal(hdis)("add", "a", **{key: value for key, value in TERMS.items() if key != "down"})
    assert review["cash_to_close"] == pytest.approx(90_000, abs=0.02) and "cash_short" not in kinds(review)


def test_the_taxes_are_those_of_closing_day(hdis):
    run = Terminal(hdis)
    early = run("add", "a", price=4_000_000, place="Toronto", closing="2026-03-31")["money"]["statement"]
    assert run("set", "a", closing="2026-04-01")["money"]["statement"]["toronto_tax"] - early["toronto_tax"] == 9000
