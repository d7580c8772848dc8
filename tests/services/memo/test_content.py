import re
from datetime import date, timedelta

import pytest

from hdis.features.call.decide import DecisionRequest, situation
from hdis.features.memo.action import todays_memo
from hdis.home import Home
from hdis_services.memo import MOST_WORDS, compose, render
from hdis_services.memo.market import the_market
from hdis_shared.budget.actions import actions
from hdis_shared.budget.comfort import comfortable
from hdis_shared.budget.household import Household
from hdis_shared.budget.words import answer
from hdis_shared.buyers.profile import Profile
from hdis_shared.model.decision import is_buy
from hdis_shared.model.week import Week
from hdis_shared.mortgage import affording_words as affording
from hdis_shared.policy.loading import default_policy
from hdis_shared.wording import call, regret, risk, turn
from hdis_shared.wording.notices import SYNTHETIC
from hdis_shared.wording.places import local_line
from tests.support.memo_cases import (
    BOLD,
    BUY,
    CALM,
    LOCAL,
    OWNER,
    POLICY,
    SAVERS,
    STALE,
    STOPPED,
    WAIT,
    assess,
    changed,
    memo_of,
    pdf_pages,
    said,
    unwrapped,
    week,
)

SHORT_STAY = Profile(horizon_years=2)
PROFILES = {"bold": BOLD, "short stay": SHORT_STAY, "savers": SAVERS, "owner": OWNER}
PUSHY = re.compile(
    r"opportunit|upside|urgen|act now|buy now|don't miss|last chance|bargain|\bdeal\b|soar|surge|rebound"
    r"|appreciat|profit|guarantee|will rise|immediately|!",
    re.IGNORECASE,
)
CODE_NAMES = re.compile(
    r"\b(PME|IS|SS|RPN|AR|P10|P25|RMS|MOI|GDS|TDS|FOMO|WAIT|PREPARE|BUY|z-score|None(?! of)|nan|[Rr]ow \d|hdis)\b"
    r"|\w_\w|\b(guard|leverage|baseline)\b"
)


def check_any_memo(memo):
    text, [page] = render(memo, "md").decode(), pdf_pages(render(memo, "pdf"))
    assert max(len(text.split()), len(page.split())) <= MOST_WORDS == 500
    assert (PUSHY.findall(text), CODE_NAMES.findall(text)) == ([], [])
    return text


@pytest.mark.parametrize("rules", [1, 2])
@pytest.mark.parametrize("who", PROFILES)
def test_in_every_market_it_is_short_calm_and_plain_and_says_whether_the_buyer_qualifies(who, rules):
    for day in (CALM, STOPPED, WAIT, BUY, STALE):
        state = assess(day, PROFILES[who], rules)
        memo = memo_of(state, [week(date(2021, 2, 20))])
        text = check_any_memo(memo)
        assert (
            memo.sections[1].items[0].text == answer(Household.of(state, default_policy(rules)), state.purchase).detail
        )
        assert risk.summary(state) in unwrapped(text) and regret.balance(state.regret) in unwrapped(text)
        assert who != "owner" or not re.search(r"\brent", text, re.IGNORECASE)


def test_on_real_data_too(hdis, real_data, home, tmp_path):
    assert hdis("import", real_data / "gta").code == 0
    (tmp_path / "one.toml").write_text("rules = 1\n")
    (tmp_path / "me.toml").write_text("price = 700000\ncash = 50000\nincome = 120000\nmonthly_saving = 900\n")
    for day in (date(2020, 9, 20), date(2022, 3, 20), date(2024, 12, 20), date(2026, 4, 20), date(2026, 12, 25)):
        for request in (DecisionRequest(as_of=day), DecisionRequest(as_of=day, profile=tmp_path / "me.toml")):
            check_any_memo(todays_memo(situation(Home.from_env(), request)))
    check_any_memo(todays_memo(situation(Home.from_env(), DecisionRequest(as_of=day, policy=tmp_path / "one.toml"))))


def test_the_three_signs_come_first_each_with_its_figure():
    state = assess(date(2024, 6, 21))
    signs = memo_of(state).sections[0]
    assert [item.holds for item in signs.items[:3]] == list(state.turn.signs.held.values())
    assert [item.text for item in signs.items[:3]] == [sign.figure for sign in turn.signs(state.turn)]
    assert f"${state.signals.momentum.price:,.0f}" in signs.chart.caption
    assert turn.outlook(state.turn, state.as_of) in said(state, title="What would change")


@pytest.mark.parametrize(("living_costs", "mark"), [(3_000, None), (5_000, "!"), (9_000, None)])
def test_only_a_caution_is_marked_as_one(living_costs, mark):
    state = assess(WAIT, Profile(price=650_000, income=170_000, cash=200_000, living_costs=living_costs))
    memo, verdict = memo_of(state), answer(Household.of(state, POLICY), state.purchase)
    assert (memo.sections[1].items[0].mark, verdict.tone == "caution") == (mark, bool(mark))
    assert (b'data-mark="!"' in render(memo, "html")) == bool(mark) == ("!" in pdf_pages(render(memo, "pdf"))[0])


def test_policy_1_shows_its_five_signs_and_no_turn():
    state = assess(WAIT, rules=1)
    assert [item.holds for item in memo_of(state).sections[0].items] == list(
        map(bool, state.plateau.components.values())
    )
    assert not re.search(r"\bturn(ed)?\b|three signs", said(state))


def test_stale_data_comes_first_and_nothing_old_is_told_as_current():
    memo = memo_of(assess(STALE, SHORT_STAY))
    assert (memo.notices[0].startswith("Stale data"), memo.notices[-1]) == (True, SYNTHETIC)
    assert all(memo.sections[nth].title.endswith("when last known") for nth in (0, 3))
    assert "stays open" not in said(assess(STALE))
    assert "overdue figures" in said(assess(STALE), title="To do")


@pytest.mark.parametrize("signs_shown", [False, True])
def test_stale_figures_set_no_target_for_next_month(signs_shown):
    states = assess(WAIT), changed(assess(WAIT), data=assess(STALE).data)
    fresh, stale = (" ".join(call.what_would_change(state, signs_shown=signs_shown)) for state in states)
    assert "Next month" in fresh and "Next month" not in stale


def test_a_buy_is_no_leave_to_break_the_ban():
    state = assess(BUY, BOLD.model_copy(update={"non_canadian": True}))
    assert is_buy(state.decision.action) and memo_of(state).summary[-1].endswith("says that you may buy.")


@pytest.mark.parametrize("living_costs", [2_000, 7_500, 20_000])
def test_a_buy_is_held_to_the_comfortable_price(living_costs):
    means = {"price": 650_000, "income": 190_000, "cash": 200_000, "living_costs": living_costs}
    state = assess(BUY, BOLD.model_copy(update=means))
    comfort, opening = comfortable(Household.of(state, POLICY)), memo_of(state).summary[-1]
    assert is_buy(state.decision.action) and (comfort.price >= 650_000) is (living_costs == 2_000)
    assert (f"Keep it to ${comfort.price:,.0f}" in opening) is (living_costs == 7_500)
    assert ("no price is comfortable" in opening) is (living_costs == 20_000)


@pytest.mark.parametrize("profile", [BOLD, SHORT_STAY, SAVERS], ids=["bold", "short stay", "savers"])
def test_what_would_change_the_call_is_a_few_sentences_and_none_twice(profile):
    for day, rules in ((WAIT, 1), (WAIT, 2), (STOPPED, 1), (STALE, 2)):
        [part] = [s for s in memo_of(assess(day, profile, rules)).sections if s.title.startswith("What would")]
        assert 1 <= len(set(part.items)) == len(part.items) <= 5


def test_prepare_means_the_savings_plan_for_a_buyer_who_is_short():
    state = assess(BUY, SAVERS)
    plan, to_do = state.purchase.readiness.plan, said(state, title="To do")
    assert (state.decision.action, plan.lacking > 0) == ("PREPARE", True)
    assert affording.savings_plan(state.purchase)[0] in to_do
    first = [move.text for move in actions(Household.of(state, default_policy()), "PREPARE")[:3]]
    assert first and first == [item.text for item in memo_of(state).sections[4].items[: len(first)]]
    assert f"{plan.ready_on:%B %Y}" in to_do
    assert "pre-approval" not in to_do
    assert "short of" in memo_of(state).summary[0] and "qualify" not in memo_of(state).summary[0]


@pytest.mark.parametrize(
    ("action", "to_do"),
    [
        ("WAIT", "somewhere safe"),
        ("WAIT_OR_RENT", "If your lease is ending"),
        ("PREPARE", "pre-approval with a rate hold"),
        ("BUY_SELECTIVE", "conditional on financing and on a lawyer's review"),
    ],
)
def test_to_dos_follow_the_action(action, to_do):
    assert to_do in said(changed(assess(BUY), decision__action=action), title="To do")


def test_an_owner_is_not_told_to_keep_renting_or_of_rents_that_came_out():
    state = changed(assess(STALE, OWNER), decision__action="WAIT_OR_RENT")
    assert "rent" in state.data.left_out
    assert not re.search("rent|lease is", said(state, [changed(week(BUY, OWNER), action="WAIT_OR_RENT")]))


@pytest.mark.parametrize("most", [0, 1, 2])
def test_the_policy_limits_the_chores(most):
    sections = compose(assess(STALE), [], changed(POLICY, memo__most_chores=most)).sections
    assert [len(part.items) for part in sections if part.title == "To do"] == [1 + most]


def test_a_buyer_with_no_loan_is_not_sent_to_a_lender():
    outright = BOLD.model_copy(update={"price": 400_000, "down_payment": 400_000, "cash": 500_000})
    assert not re.search("pre-approval|financing", said(assess(BUY, outright), title="To do"))


def test_the_bad_outcome_is_the_one_that_the_call_used_and_an_owner_risks_only_the_step_up():
    def outcome(profile):
        return said(changed(assess(WAIT, profile), montecarlo__precedents__low_p25=-0.1), title="Risk")

    assert "like this one fell 10.0% or more within five years: $65,000 on your price" in outcome(SAVERS)
    assert "$30,000 on the step up" in outcome(OWNER)
    assert said(changed(assess(WAIT), montecarlo__rent_vs_buy__gap__median=1e6)) == said(assess(WAIT))


def test_a_mild_figure_stands_beside_the_worst_fall_on_record():
    mild = changed(assess(CALM), montecarlo__precedents__low_p25=-0.001, montecarlo__worst_fall_on_record=-0.2)
    assert "Prices here have fallen as much as 20.0%" in said(mild)


def test_the_regret_balance_has_its_trend_and_no_dollars():
    state = changed(assess(WAIT), regret__rms=-0.3, regret__position="late_decline")
    earlier = changed(Week.of(state), regret__rms=-0.45, as_of=date(2023, 6, 23))
    [line] = [item.text for item in the_market(state, [earlier]).items if "regret" in item.text]
    assert line == "Buying early is the greater regret: -0.30 on a scale of -1 to +1. Up from -0.45 on 23 June 2023."


def test_without_sale_to_list_buyers_are_not_said_to_have_room():
    known = assess(WAIT)
    unknown = changed(
        known, leverage__sale_to_list_pct=None, leverage__stand_in=False, signals__inventory__price_cut_pct=None
    )
    assert "buyers have room" in said(known).lower()
    assert "buyers have room" not in said(unknown).lower()
    assert "only partly known" in said(unknown) and "discount off the asking price is not known" in said(unknown)


def test_the_buyers_place_gets_one_line():
    assert said(changed(assess(WAIT), buyer__local=LOCAL)).count(local_line(LOCAL)) == 1


def test_the_places_discount_is_said_once():
    state = changed(assess(WAIT), buyer__local=LOCAL, leverage__range_source="place")
    text = " ".join(item.text for item in the_market(state, ()).items)
    assert text.count("asking") == 1 and "Expect" in text


def test_sample_figures_are_never_credited_to_a_publisher():
    assert "CREA" not in said(assess(WAIT))
    assert "CREA" in said(changed(assess(WAIT), data__sample=False), title="Sources")


def test_the_opening_is_the_same_sentence_as_everywhere_else():
    for day in (WAIT, BUY, BUY + timedelta(days=900)):
        assert memo_of(assess(day)).summary[0] == call.why(assess(day))
