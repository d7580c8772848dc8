import json
import re
from datetime import timedelta

import pytest

from hdis_shared.base.money import dollars_up
from hdis_shared.data.series import LIBRARY
from tests.support.memo_cases import pdf_pages
from tests.support.web_home import AWKWARD_NAMES, DAYS, text_of

MOVE_BY = DAYS["WAIT"] + timedelta(days=75)
COUPLE = {
    "price": 650_000,
    "incomes": [100_000, 70_000],
    "cash": 125_000,
    "rent": 2_500,
    "monthly_saving": 2_800,
    "leave_months": 12,
    "childcare": 900,
    "move_by": MOVE_BY,
}
OWNER = {"price": 1_100_000, "income": 240_000, "cash": 60_000, "living_costs": 4_000, "current_home_value": 800_000}


@pytest.fixture
def plan(hdis):
    def run(*flags):
        result = hdis("plan", "--json", *flags)
        assert result.code == 0, result.err
        return json.loads(result.out)

    return run


def results(found):
    return {test["name"]: test["passed"] for test in found["tests"]}


@pytest.mark.parametrize("income", [130_000, 210_000])
def test_another_income_is_tried_and_saved_on_the_same_living_costs(stocked, web, plan, income):
    stocked.profile(price=650_000, income=170_000, cash=200_000, rent=2_500, monthly_saving=2_800)
    before, tried = plan(), plan("--income", income)
    assert tried["living_costs"] == before["living_costs"]
    gained = tried["tests"][0]["margin"] - before["tests"][0]["margin"]
    assert gained == pytest.approx((tried["take_home"] - before["take_home"]) / 12, abs=1)
    web.post("/plan", data={"income": str(income)})
    assert plan()["tests"] == tried["tests"]


def test_a_couple_gets_the_whole_plan_and_nothing_is_recorded(stocked, web, plan):
    stocked.profile(**COUPLE)
    found = plan()
    assert [(wait["months"], wait["until_move_by"]) for wait in found["wait"]] == [(2, True), (6, False), (12, False)]
    assert all(wait["p10"] < wait["p90"] and 0 <= wait["ahead_share"] <= 1 for wait in found["wait"])
    assert list(results(found)) == ["as_is", "job_loss", "leave", "renewal", "repair", "forced_sale"]
    assert 0 < found["comfortable_price"] < found["lender_limit"] and None not in results(found).values()
    lease = found["lease"]
    assert lease["notice_by"] == str(MOVE_BY - timedelta(days=60))
    assert [choice["name"] for choice in lease["choices"]] == ["renew", "month_to_month", "buy_anyway"]
    assert f"with {dollars_up(lease['choices'][-1]['down_payment'])} down by then" in web.text("/plan")
    assert list(results(plan("--price", found["comfortable_price"])).values())[:4] == [True] * 4
    assert web.get("/api/plan").json() == found and not stocked.settings.ledger_db.exists()
    assert " ".join(found["summary"]) in web.text("/plan").partition("Now or wait")[0]


def test_with_no_numbers_and_no_precedents_nothing_passes_and_the_page_asks(empty, web, plan):
    empty.store(lambda row: row.series != LIBRARY)
    found = plan()
    assert set(results(found).values()) == {None} and found["comfortable_price"] is found["take_home"] is None
    assert [wait["ahead_share"] for wait in found["wait"]] == [None, None]
    asking = "".join(re.findall(r'class="asking">(.*?)</section>', web.get("/plan").text, re.DOTALL))
    assert all(f'name="{key}"' in asking for key in ("income", "cash", "living_costs", "rent"))


def test_an_owner_is_compared_with_staying(stocked, hdis, plan):
    stocked.profile(current_mortgage=300_000, move_by=MOVE_BY, **OWNER)
    assert plan()["tests_without_buying"][3]["margin"] < plan()["tests_without_buying"][0]["margin"]
    assert not re.search(r"\brent|\blease", hdis("plan").out, re.IGNORECASE)


@pytest.mark.parametrize(
    ("saved", "flags", "says"),
    [
        ({"income": 170_000}, ("--incomes", "100k, 60k"), "add up to $160,000"),
        ({}, ("--move-by", "2020-08-31"), "in the past"),
        ({}, ("--leave-months", "12"), "Give your income"),
        ({"income": 60_000, "rent": 2_500}, ("--monthly-saving", "3000"), "cannot save $3,000"),
    ],
)
def test_an_impossible_input_is_refused_with_its_cause(stocked, web, hdis, saved, flags, says):
    stocked.profile(**saved)
    result, key = hdis("plan", *flags), flags[0][2:].replace("-", "_")
    assert (result.code, result.out) == (2, "") and says in result.err and flags[0] in result.err
    page = web.post("/plan", data={key: flags[1]})
    assert page.status_code == 422 and says in text_of(page) and re.search(f'name="{key}"[^>]*aria-invalid', page.text)
    assert key not in (stocked.settings.buyers / "default.toml").read_text()


def test_a_trial_is_saved_only_when_asked(stocked, web):
    stocked.profile(**COUPLE)
    path = stocked.settings.buyers / "default.toml"
    before, tried = path.read_text(), {"price": "500k", "job_loss_months": "9", "childcare": "", "lump_sum": "20k"}
    page = web.text("/plan", **tried)
    assert "at $500,000" in page and "out of work for 9 months" in page and "lump sum of $20,000" in page
    assert "Not saved" in page and "then childcare" not in page and path.read_text() == before
    saved = text_of(web.post("/plan", data=tried))
    assert "at $500,000" in saved and "Not saved" not in saved and "childcare" not in path.read_text()


def test_a_lease_that_has_ended_can_be_corrected_on_the_page(stocked, web):
    stocked.profile(**COUPLE | {"move_by": DAYS["PREPARE"]})
    assert "in the past" in web.text("/plan") and web.get("/").status_code == 200
    assert "comfortable price" in text_of(web.post("/plan", data={"move_by": ""}))


@pytest.mark.parametrize("day", ["WAIT", "stale"])
def test_the_longest_pdf_has_two_pages_and_text_stays_text(stocked, web, day):
    stocked.today = DAYS[day]
    crowded = {"cash": 70_000, "down_payment": "20%", "monthly_debts": 900, "new_home": True, "non_canadian": True}
    stocked.profile(name=AWKWARD_NAMES[1], **COUPLE | crowded | {"move_by": stocked.today + timedelta(days=40)})
    pages = pdf_pages(web.get("/plan.pdf").content)
    assert len(pages) == 2 and AWKWARD_NAMES[1] in pages[0] and "self-employment" in pages[1]


def test_a_property_gets_the_same_tests_at_its_own_figures(stocked, web, hdis, plan):
    stocked.profile(**COUPLE)
    assert hdis("property", "add", "elm", "--price", "560k", "--condo-fee", "950", "--property-tax", "3000").code == 0
    shown = json.loads(hdis("property", "show", "elm", "--json").out)
    stocked.profile(**COUPLE | {"price": 560_000, "condo_fee": 950, "property_tax": 3_000})
    down = ("--down", shown["money"]["statement"]["down_payment"])
    assert shown["tests"] == plan("--property", "elm")["tests"] == plan(*down)["tests"]
    assert "A leave of 12 months" in web.text(f"/properties/{shown['token']}")
    assert "For elm at $560,000" in web.text("/plan", property=shown["token"])


def test_one_buyers_impossible_plan_stops_no_other(stocked, hdis):
    stocked.profile("a", **COUPLE)
    stocked.profile("b", move_by=DAYS["PREPARE"])
    result = hdis("plan", "--all", "--json")
    assert (result.code, len(json.loads(result.out))) == (2, 1) and "in the past" in result.err
