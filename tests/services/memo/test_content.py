import re
from datetime import date, timedelta

import pytest

from hdis_services.memo.compose import compose
from hdis_services.memo.markdown import to_markdown
from hdis_shared.buyers.profile import Profile
from hdis_shared.model.data import Watch
from hdis_shared.wording.formats import percent
from hdis_shared.wording.notices import SYNTHETIC
from tests.support.memo_cases import BOLD, BUY, POLICY, STALE, STOPPED, WAIT, assess, changed, said, week

SHORT_STAY = Profile(horizon_years=2)
PUSHY = re.compile(
    r"opportunit|upside|urgen|hurry|act now|buy now|don't miss|last chance|bargain|\bdeal\b|soar|surge|rebound"
    r"|appreciat|profit|\bgains?\b|guarantee|will rise|immediately|!",
    re.IGNORECASE,
)
JARGON = re.compile(r"\b(PME|IS|SS|RPN|AR|P10|P25|RMS|MOI|GDS|TDS|FOMO|z-score|None|nan)\b")


def lines(state):
    return to_markdown(compose(state, [], POLICY)).splitlines()


def test_the_header_and_every_section_come_in_order():
    memo = lines(assess(WAIT))
    assert "# Housing memo, week ending 18 August 2023" in memo
    assert "**Action: WAIT.** By row 1 of the decision table. Confidence: high." in memo
    wanted = "Summary|What changed|Market state|Downside|Rent at|Regret balance|Why we are not buying|What would change"
    titles = [line.removeprefix("## ") for line in memo if line.startswith("## ")]
    for title, start in zip(titles, [*wanted.split("|"), "This week's to-dos", "Assumed", "Sources"], strict=True):
        assert title.startswith(start)
    assert memo[-1] == f"Policy version {POLICY.version} ({POLICY.hash}). This is not financial advice."
    assert max(map(len, memo)) <= 100


@pytest.mark.parametrize("profile", [BOLD, SHORT_STAY], ids=["bold", "short stay"])
@pytest.mark.parametrize("day", [date(2021, 3, 20), STOPPED, WAIT, BUY, date(2025, 11, 20), STALE], ids=str)
def test_the_tone_is_calm_and_plain_in_every_market(day, profile):
    text = said(assess(day, profile), [week(date(2021, 3, 20)), week(STOPPED)])
    assert PUSHY.findall(text) == []
    assert JARGON.findall(text) == []


def test_stale_data_is_the_first_line_and_an_unreachable_buy_comes_next():
    state = assess(STALE, SHORT_STAY)
    assert lines(state)[0].startswith("> Stale data: the benchmark price is 5 months overdue")
    assert compose(state, [], POLICY).notices[1:] == (state.decision.reach.summary, SYNTHETIC)
    assert "Update the data" in said(state, title="This week")


def test_a_buyer_who_can_never_buy_is_told_first_with_the_cure():
    assert lines(assess(BUY, SHORT_STAY))[0].startswith("> Even a perfect plateau would not give you a BUY.")
    assert "it would take 5 years" in said(assess(BUY, SHORT_STAY))
    assert lines(assess(BUY))[0] == f"> {SYNTHETIC}"


def test_the_guards_that_stopped_a_buy_are_named():
    state = assess(STOPPED)
    why = said(state, title="Why we are not buying")
    assert f"The table alone says {state.decision.table_action}." in why
    assert state.decision.failed_guards
    assert all(f"The {guard} check fails" in why for guard in state.decision.failed_guards)
    assert "Regret favours acting, but a safety check blocks it." in said(state, title="Regret")
    assert "lowered by safety checks" in compose(state, [], POLICY).basis


def test_a_buy_says_why_what_would_end_it_and_what_was_not_checked():
    ahead, behind = (changed(assess(BUY), montecarlo__rent_vs_buy__gap__median=gap) for gap in (900, -900))
    assert "No safety check fails. Not checked: Your cash to close" in said(ahead, title="Why we are buying")
    assert "renting would still leave you with more" in said(behind, title="Why we are buying")
    assert "plateau score at least 0.55" in said(assess(BUY), title="What would change")
    assert "blocks it" not in said(assess(BUY))


def test_every_unmet_condition_has_its_value_threshold_and_distance():
    state = assess(WAIT)
    heading, *rows = compose(state, [], POLICY).sections[-2].table
    assert heading == ("For a buy", "Now", "Needs", "Gap")
    assert len(rows) == len(state.decision.what_would_change) > 3
    assert all(all(row) for row in rows)
    score = state.plateau.probability
    assert rows[0] == ("Plateau score", f"{score:.2f}", "at least 0.55", f"{0.55 - score:.2f}")


def test_part_years_are_not_rounded_away():
    assert "| Planned stay | 4.5 years | at least 5 years | 0.5 years |" in said(
        assess(BUY, Profile(horizon_years=4.5))
    )


def test_downside_has_both_models_and_the_worst_fall_with_dollars():
    state = changed(
        assess(WAIT),
        purchase__price=600_000,
        montecarlo__baseline__p25=-0.09,
        montecarlo__stress__p25=-0.2,
        montecarlo__worst_fall_on_record=-0.26,
        montecarlo__baseline__chance_of_negative_equity=0.0,
    )
    assert "| 1 in 4 end below | -9.0% (-$54,000) | -20.0% (-$120,000) |" in said(state)
    assert "Worst fall on record: -26.0% (-$156,000)." in said(state)
    assert "| Dip below your loan | under 1% |" in said(state)


def test_rent_against_buy_takes_two_lines_and_lists_its_assumptions():
    state = changed(
        assess(WAIT), montecarlo__rent_vs_buy__gap__median=12_340, montecarlo__rent_vs_buy__gap__p25=-45_678
    )
    [section] = [s for s in compose(state, [], POLICY).sections if s.title.startswith("Rent")]
    gap, even = (item.text for item in section.items)
    assert "$12,300 ahead in the middle case; 1 in 4 are $45,700 behind" in gap
    assert percent(state.montecarlo.rent_vs_buy.break_even_yearly_change) in even
    assumed = [*state.purchase.assumed.values(), *state.montecarlo.rent_vs_buy.assumptions.values()]
    assert all(each in said(state, title="Assumed") for each in assumed)
    assert "Add your rent" in said(changed(state, montecarlo__rent_vs_buy=None), title="Rent")


def test_leverage_shows_the_observed_ratio_and_names_the_stand_in():
    state = changed(assess(WAIT), leverage__sale_to_list_pct=97.2)
    assert "sold at 97.2% of asking; that sale-to-list ratio is a stand-in" in said(state)
    assert "stand-in" not in said(changed(state, leverage__stand_in=False))
    assert "No sale-to-list ratio is known" in said(changed(state, leverage__sale_to_list_pct=None))


def test_later_releases_are_things_to_watch():
    cut = Watch(series="policy_rate", period="2023-08-16", value=3.75, value_read=4.0, released=date(2023, 8, 17))
    state = changed(assess(WAIT), data__watch=(cut,))
    assert "To watch: Out since, and not yet counted: policy rate 3.75% (2023-08-16, was 4.00%)." in said(state)


def test_sample_figures_are_never_credited_to_a_publisher():
    assert said(assess(WAIT), title="Sources").startswith("Synthetic sample: benchmark price (2023-07, out 2023-08-18)")
    assert "CREA" not in said(assess(WAIT))
    assert "CREA" in said(changed(assess(WAIT), data__sample=False))


@pytest.mark.parametrize(
    ("action", "to_do"),
    [
        ("WAIT", "Make no offer"),
        ("WAIT_OR_RENT", "If your lease is ending"),
        ("PREPARE", "pre-approval with a rate hold"),
        ("BUY_SELECTIVE", "conditional on financing and on a lawyer's review"),
    ],
)
def test_to_dos_follow_the_action(action, to_do):
    assert to_do in said(changed(assess(BUY), decision__action=action), title="This week")


@pytest.mark.parametrize("most", [0, 1, 2, 3])
def test_the_policy_limits_the_chores(most):
    state = assess(STALE, Profile(cash=1000))
    [to_dos] = compose(state, [], changed(POLICY, memo__most_chores=most)).sections[-1:]
    assert [item.text.split()[0] for item in to_dos.items] == [*["Update", "Find", "Add"][:most], "Make"]


def test_a_buyer_with_no_loan_is_not_sent_to_a_lender():
    assert not re.search("pre-approval|financing", said(changed(assess(BUY), purchase__loan=0), title="This week"))


@pytest.mark.parametrize(("move", "explained"), [(0.0, False), (0.099, False), (0.1, True), (-0.1, True)])
def test_regret_gives_causes_only_from_a_move_of_a_tenth(move, explained):
    state = assess(WAIT)
    parts = state.regret.parts | {"downside": state.regret.parts["downside"] + (9000 if move > 0 else -9000)}
    last = changed(week(WAIT - timedelta(weeks=1)), regret__rms=state.regret.rms - move, regret__parts=parts)
    text = said(state, [last], "Regret")
    assert f"Last week: {last.regret.rms:+.2f}. Four-week trend" in text
    assert (f"Why it moved: The possible loss {'fell' if move > 0 else 'rose'} by $9,000" in text) == explained


def test_regret_moved_by_temperament_says_so():
    assert "Why it moved: The weight that your profile" in said(assess(WAIT), [week(WAIT, Profile())], "Regret")


def test_an_older_week_is_not_called_last_week():
    assert "Week ending 28 July 2023:" in said(assess(WAIT), [week(WAIT - timedelta(weeks=3))], "Regret")
