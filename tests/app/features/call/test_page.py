import json
import re
from datetime import timedelta

import pytest

from hdis.features.call.price_history import price_history
from hdis.features.call.thresholds import thresholds
from hdis.home import Home
from hdis_shared.base import clock
from hdis_shared.base.formats import dollars, month_name
from hdis_shared.data.series import LIBRARY
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.signals import Momentum
from hdis_shared.mortgage import affording_words as affording
from hdis_shared.stores.feeds import FAILURES_TO_OPEN, FeedBook
from hdis_shared.stores.ledger import Ledger
from hdis_shared.wording import call, market, notices, risk, turn
from tests.support.web_home import DAYS, text_of

MINE = ["/", "/market", "/why", "/regret"]


def decided(web, **query):
    return Assessment.model_validate(
        {k: v for k, v in web.get("/api/decision", params=query).json()["assessment"].items() if k != "turn"}
    )


def headline(web, path="/"):
    return " ".join(re.sub("<.*?>", "", re.search("<h1>(.*?)</h1>", web.get(path).text)[1]).split())


@pytest.mark.parametrize("scene", ["WAIT", "PREPARE", "BUY"])
def test_the_first_screen_is_the_decision_that_the_command_gives(stocked, web, hdis, scene):
    stocked.today = DAYS[scene]
    stocked.profile(income=120_000, cash=90_000)
    standing, state = web.get("/api/decision").json(), decided(web)
    first = text_of(web.get("/")).partition(affording.verdict(state.purchase).title)[0]
    assert standing["assessment"] == json.loads(hdis("decide", "--json").out)
    assert (standing["action_today"].startswith(scene), standing["recorded"]) == (True, False)
    assert headline(web) == call.title(state)
    for said in (call.why(state), *(sign.figure for sign in turn.signs(state.turn)), "Can you afford it?"):
        assert said in first
    if state.turn.if_flat_month:
        assert f"The turn, if prices go flat {month_name(state.turn.if_flat_month)}" in first


def test_every_page_the_memo_and_the_terminal_give_one_loss(stocked, web, hdis):
    stocked.profile(price=600_000, down_payment=120_000)
    state, page = decided(web), web.text("/")
    found = state.montecarlo.precedents
    loss = dollars(round(-found.low_p25 * 600_000, -2))
    assert state.regret.parts["downside"] == pytest.approx(-found.low_p25 * 600_000, abs=0.01)
    assert f"Down payment $120,000 Loss, one time in four {loss}" in page
    assert all(risk.precedent_name(each) in page for each in found.nearest) and len(found.nearest) == 5
    for text in (page, web.text("/why"), web.text("/regret"), *(hdis(c).out for c in ("decide", "explain", "memo"))):
        assert f"fell {-found.low_p25:.1%} or more within five years: {loss}" in " ".join(text.split())


def test_with_no_library_a_fixed_test_has_no_odds_and_the_download_is_offered(empty, web):
    empty.store(lambda row: row.series != LIBRARY)
    state, page = decided(web), web.text("/")
    assert (state.montecarlo.risk_model, state.montecarlo.precedents, state.montecarlo.binding) == (
        "baseline",
        None,
        True,
    )
    assert f"Loss in a fixed test {dollars(round(-state.montecarlo.baseline.p25 * state.purchase.price, -2))}" in page
    assert "Download" in page and not re.search("in four|in ten|markets fell", page + web.text("/why"))


def test_an_owners_two_percentages_are_told_apart(stocked, web):
    stocked.profile(current_home_value=500_000, current_mortgage=100_000, price=700_000)
    fall, why = -decided(web).montecarlo.downside, web.text("/why")
    assert f"fell {fall:.1%}" in why and "the $200,000 gap between the two homes" in why
    assert f"is {fall * 2 / 7:.1%} of the next home's price" in why


def test_the_pages_agree_on_supply_and_list_each_threshold_once(stocked, web):
    state = decided(web)
    assert turn.signs(state.turn)[1].title in web.text("/market")
    rows = thresholds(state)
    assert len({label for label, *_ in rows}) == len(rows) < len(state.decision.what_would_change)
    assert rows[0] == ("Plateau score, out of 100", f"{100 * state.plateau.probability:.0f}", "at least 55")


def test_the_call_and_its_layers_give_the_three_signs_in_the_same_words(stocked, web):
    for path in ("/", "/why", "/market"):
        page = web.text(path)
        assert all(sign.title in page and sign.figure in page for sign in turn.signs(decided(web).turn)), path
        assert "five checks" not in page


@pytest.mark.parametrize(
    ("trend", "curvature", "latest", "said"),
    [
        ("accelerating_down", -0.005, -0.015, "falling faster"),
        ("accelerating_down", -0.005, -0.006, "still falling"),
        ("accelerating_down", 0.0, -0.01, "still falling"),
        ("decline_decelerating", 0.005, -0.006, "falling more slowly"),
        ("decline_decelerating", 0.005, -0.02, "still falling"),
    ],
)
def test_a_pace_is_named_only_if_the_latest_month_bears_it_out(trend, curvature, latest, said):
    price = Momentum.model_construct(trend=trend, slope=-0.01, curvature=curvature, month_change=latest)
    assert market._prices(price) == f"prices are {said}"


def test_the_price_chart_agrees_with_the_call_and_the_backtest(stocked, web):
    stocked.today = DAYS["BUY"]
    home, state = Home.from_env(), decided(web)
    history = price_history(home.pipeline(home.basis()), "condo", "gta", stocked.today)
    past = {month["month"]: month["turn"] == "open" for month in web.get("/api/backtest").json()["months"]}
    assert history.prices[-1] / history.prices[history.peak] - 1 == pytest.approx(state.turn.fall_from_peak)
    assert list(history.turn_open) == [past.get(month, False) for month in history.months]
    assert 0 < sum(history.turn_open) < len(history.months)
    assert all(note in web.get("/").text for note in (">Peak $", ">Now $", "The turn was open"))


def test_the_gtas_figures_are_named_as_such_under_an_areas_heading(stocked, web):
    assert "Typical price" in web.text("/") and "across the GTA" not in web.text("/")
    stocked.profile(area="toronto")
    assert "Typical GTA price" in web.text("/") and "signs of a turn, across the GTA" in web.text("/")


def test_every_page_works_under_the_first_policy(stocked, web):
    (stocked.settings.home / "policy.toml").write_text("rules = 1")
    assert {web.get(path).status_code for path in MINE} == {200}
    assert market.COMPONENT_WORDS[1]["PME"] in web.text("/")


def test_an_owner_is_never_told_about_rent(stocked, web):
    stocked.profile(current_home_value=500_000, current_mortgage=100_000, price=700_000)
    for path in [*MINE, "/backtest"]:
        assert not re.search(r"\brent", web.text(path), re.IGNORECASE), path


def test_the_json_says_what_has_overtaken_a_decision_and_the_page_shows_only_todays(empty, web):
    empty.store(lambda row: row.released <= DAYS["BUY"])
    empty.decide(DAYS["BUY"])
    recorded = decided(web).decision.action
    empty.today += timedelta(days=1)
    assert web.get("/api/decision").json()["out_of_date"] == []

    def overtaken():
        standing = web.get("/api/decision").json()
        assert (standing["recorded"], standing["assessment"]["decision"]["action"]) == (True, recorded)
        return standing["out_of_date"][-1], standing["action_today"], headline(web)

    empty.store(lambda row: row.released > DAYS["BUY"])
    assert overtaken() == ("newer data has arrived", recorded, call.name(recorded))
    empty.profile(horizon_years=2)
    assert overtaken() == ("the profile has changed", "PREPARE", "Prepare")
    assert headline(web, "/why") == "Why the call is Prepare"
    assert not any(call.name(recorded) in web.text(path) for path in ("/", "/why"))
    (empty.settings.home / "policy.toml").write_text("[regret]\nmonths = 11")
    assert overtaken()[0] == "the policy has changed"
    assert Ledger(empty.settings.ledger_db).size() == 1


def test_after_a_change_of_segment_no_page_shows_the_old_one(stocked, web):
    stocked.decide(DAYS["BUY"])
    stocked.profile(segment="freehold")
    for path in ("/", "/why", "/regret"):
        page = web.get(path).text.lower()
        assert ("freehold houses" in page, "condo apartments" in page) == (True, False), path


def test_regret_is_shares_of_one_whole_with_no_dollar_totals(stocked, web):
    stocked.profile(loss_aversion=2.3, fomo_sensitivity=1.7, income=70_000)
    page = web.get("/regret").text
    assert sum(map(int, re.findall(r'class="n">(\d+)%</td>', page))) == 100
    assert not re.search(r"<h2>[^<]*\$", page)


def test_stale_data_comes_first_and_overrules_an_old_buy(stocked, web):
    stocked.decide(DAYS["BUY"])
    stocked.today = DAYS["stale"]
    for path in MINE:
        assert re.search(r'<main[^>]*>\s*<p class="notice bad" role="alert">Stale data', web.get(path).text), path
    assert headline(web) == "Wait"
    assert "An offer" not in web.text("/")
    assert web.get("/api/decision").json()["data_today"]["stale"]


def test_a_feed_that_is_down_is_told_everywhere(stocked, web):
    for _ in range(FAILURES_TO_OPEN):
        FeedBook(stocked.settings).failed("trreb", clock.now(), "HTTP 503")
    state = decided(web)
    assert [(feed.feed, feed.breaker) for feed in state.data.feeds] == [("trreb", "open")]
    [warning] = set(notices.data_warnings(state.data)) - set(
        notices.data_warnings(state.data.model_copy(update={"feeds": ()}))
    )
    assert all(warning in web.text(path) for path in ("/memos/draft", "/data"))
    assert "about the data" in web.text("/")


def test_another_segment_is_named_on_its_charts_and_leaves_the_call_alone(stocked, web):
    freehold, page = web.get("/api/market?segment=freehold").json(), web.get("/market?segment=freehold")
    assert dollars(round(freehold["signals"]["momentum"]["price"], -2)) in text_of(page)
    assert "Your call is still for condo apartments" in text_of(page)
    assert sum("freehold houses" in caption for caption in re.findall("<figcaption>(.*?)<", page.text)) == 5
    assert 'href="/api/market?buyer=default&amp;segment=freehold"' in page.text


def test_a_segment_without_data_says_why(stocked, web):
    page = web.get("/market?segment=townhouse")
    assert (page.status_code, "<svg" in page.text) == (200, False)
    assert web.get("/api/market?segment=townhouse").json()["error"].partition(". ")[0] in text_of(page)


def test_with_no_sale_to_list_no_page_claims_room_to_negotiate(empty, web):
    empty.store(lambda row: row.series not in {"sale_to_list_pct", "price_cut_pct"})
    for path in ("/", "/market"):
        assert market.room(decided(web)) in web.text(path).lower()
        assert market.CONTROL_WORDS["buyer_leverage"] not in web.text(path).lower()


def test_a_buy_says_when_financing_was_not_checked(stocked, web):
    stocked.today = DAYS["BUY"]
    unchecked = call.unchecked(decided(web))
    assert all(unchecked in web.text(path) for path in ("/", "/why"))
    stocked.profile(income=200_000, cash=200_000, price=500_000)
    assert not any(unchecked in web.text(path) for path in ("/", "/why"))


@pytest.mark.parametrize(
    ("living", "answer"), [({}, "Half checked"), ({"living_costs": 3_000}, "Yes"), ({"living_costs": 9_000}, "No ")]
)
def test_can_you_afford_it_counts_the_buyers_own_life_and_leaves_the_call_alone(stocked, web, living, answer):
    stocked.today = DAYS["BUY"]
    stocked.profile(income=200_000, cash=200_000, price=500_000, **living)
    assert f"Can you afford it? {answer}" in web.text("/")
    assert decided(web).decision.action.startswith("BUY")


def test_the_timeline_agrees_with_the_backtest_and_the_ledger(stocked, web):
    for day in (DAYS["PREPARE"], DAYS["WAIT"], DAYS["WAIT"] + timedelta(weeks=1)):
        stocked.decide(day)
    timeline, past = web.get("/api/regret").json(), web.get("/api/backtest").json()["months"][-24:]
    assert [(m["month"], m["action"], m["regret"]["rms"]) for m in timeline["months"]] == [
        (m["month"], m["action"], m["rms"]) for m in past
    ]
    assert [week["action"] for week in timeline["weeks"]] == ["PREPARE", "WAIT", "WAIT"]
    assert [change["as_of"] for change in timeline["changes"]] == [str(DAYS["PREPARE"]), str(DAYS["WAIT"])]
    assert "as recorded" in web.get("/regret").text
