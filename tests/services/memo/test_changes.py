from datetime import date, timedelta

import pytest

from hdis.pipeline import Pipeline
from hdis_shared.base.dates import month_of, month_start
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.health import Watch
from hdis_shared.model.week import Week
from hdis_shared.policy.loading import override
from tests.support.memo_cases import BOLD, BUY, POLICY, SAVERS, WAIT, assess, changed, memo_of, observations, said, week

NEXT = WAIT + timedelta(weeks=1)
SAME = "The figures and the call are the same."


def changes(state, last):
    return said(state, [last], "What changed")


def quiet(day=NEXT, rules=2):
    return changed(assess(day, rules=rules), data__watch=())


@pytest.mark.parametrize("rules", [1, 2])
def test_a_quiet_week_says_so(rules):
    assert said(quiet(rules=rules), [week(WAIT, rules=rules)], "What changed since 22 August 2023") == SAME


def test_a_first_memo_does_not_claim_that_nothing_changed():
    assert said(assess(WAIT), title="What changed") == "This is the first memo on record."


def cut_to(value, released):
    return (Watch(series="policy_rate", period=str(released), value=value, value_read=4.0, released=released),)


@pytest.mark.parametrize("released", [NEXT, WAIT, WAIT - timedelta(days=9)], ids=["since", "that day", "fetched late"])
def test_a_figure_that_the_last_memo_did_not_have_is_told_once_with_the_old_one(released):
    state, last = changed(quiet(), data__watch=cut_to(3.75, released)), Week.of(quiet(WAIT))
    assert changes(state, last) == "Newly out, and not yet in the signs: policy rate 3.75% (was 4.00%)."
    assert changes(state, Week.of(state)) == SAME
    assert "3.50% (was 3.75%)" in changes(changed(state, data__watch=cut_to(3.5, NEXT)), Week.of(state))


def test_a_new_mortgage_rate_is_no_revision_and_gives_the_buyers_old_and_new_figures():
    rows, buyer = observations(), Buyer(profile=SAVERS.model_copy(update={"cash": 300_000, "income": 140_000}))
    rate = max((r for r in rows if r.series == "mortgage_rate" and r.released <= WAIT), key=lambda r: r.period)
    newer = rate._replace(period=month_start(month_of(rate.period) + 1), value=rate.value - 0.5, released=WAIT)
    known = [r for r in rows if r.released <= WAIT]
    before, after = (
        Pipeline(Dataset(stored), POLICY, sample=True).assess(buyer, day)
        for stored, day in ((known, WAIT), ([*known, newer], NEXT))
    )
    old, new, text = before.purchase, after.purchase, changes(after, Week.of(before))
    assert text.startswith(
        f"Your monthly cost went from ${old.monthly_cost:,.0f} to ${new.monthly_cost:,.0f}, "
        f"your rate from {rate.value:.2f}% to {newer.value:.2f}% and the lender's limit from "
        f"${old.readiness.highest.round_price:,.0f} to ${new.readiness.highest.round_price:,.0f}."
    )
    assert "revision" not in text


def test_a_week_of_an_earlier_release_is_compared_on_what_it_has():
    last = changed(week(WAIT), own=None, watch=None, monthly_cost=3_000)
    state = changed(quiet(), data__watch=cut_to(3.75, WAIT))
    assert changes(state, last).startswith(
        f"Your monthly cost went from $3,000 to ${state.purchase.monthly_cost:,.0f}."
    )
    assert "policy rate 3.75%" in changes(state, last)
    assert changes(quiet(), changed(last, monthly_cost=None)) == SAME


def test_a_new_month_is_news_with_its_old_and_new_price():
    last = week(WAIT - timedelta(weeks=1))
    old, new = (f"${round(each.signals.momentum.price, -2):,.0f}" for each in (last, assess(WAIT)))
    text = changes(assess(WAIT), last)
    assert text.startswith(f"The figures for July 2023 are out: the benchmark went from {old} to {new}.")
    assert "revision" not in text and "our price" not in text


def test_the_buyers_own_change_of_price_has_both_figures():
    text = changes(assess(NEXT, SAVERS), week(WAIT, SAVERS.model_copy(update={"price": 600_000})))
    assert text.startswith("You changed your numbers. Your price went from $600,000 to $650,000, your monthly cost")


def test_a_changed_call_comes_first_and_names_the_signs_that_moved():
    text = changes(assess(BUY), week(WAIT))
    assert text.startswith("The call went from “Wait” to “Buy")
    assert "The prices, supply and rates signs now hold." in text
    assert "signs no longer hold" in changes(assess(WAIT), changed(week(BUY), signals__month="2023-06"))


def test_policy_1_names_its_own_signs():
    assert "Now met: inventory has stopped rising." in changes(assess(BUY, rules=1), week(WAIT, rules=1))


@pytest.mark.parametrize(("move", "toward"), [(0.099, None), (0.1, "buying"), (-0.1, "waiting")])
def test_the_balance_of_risks_is_mentioned_from_the_policys_step(move, toward):
    last = changed(week(WAIT), regret__rms=assess(NEXT).regret.rms - move)
    assert changes(quiet(), last) == (f"The balance of risks moved toward {toward}." if toward else SAME)


def test_a_corrected_figure_is_a_revision_once_and_never_news():
    rows = observations()
    [read] = [r for r in rows if (r.series, r.segment, r.period) == ("sales", "condo", date(2023, 7, 1))]
    corrected = read._replace(value=read.value * 1.5, released=date(2023, 8, 28), vintage="revision 1")
    pipeline = Pipeline(Dataset([*rows, corrected]), POLICY, sample=True)
    state, later = (pipeline.assess(Buyer(profile=BOLD), NEXT + timedelta(weeks=n)) for n in (0, 1))
    assert changes(state, week(WAIT)).startswith("Figures for July 2023 were corrected on 28 August 2023.")
    assert "revision" not in changes(later, Week.of(state))


def test_figures_filled_in_with_old_release_dates_are_a_revision_too():
    last = changed(week(WAIT), signals__affordability__rent=None)
    assert changes(quiet(), last).startswith("Figures up to July 2023 were added or corrected.")


@pytest.mark.parametrize("earlier_release", [False, True])
def test_a_name_is_not_one_of_the_numbers(earlier_release):
    named = changed(quiet(), buyer__profile__name="Ana")
    last = changed(week(WAIT), numbers_hash=None, profile_hash=named.buyer.profile.hash)
    assert changes(named, last if earlier_release else week(WAIT)) == SAME


def test_a_new_profile_is_not_a_revision():
    text = changes(quiet(), week(WAIT, Profile()))
    assert text.startswith("You changed your numbers.")
    assert "revision" not in text


def test_another_segment_is_not_compared():
    text = changes(assess(WAIT), changed(week(BUY), segment="freehold"))
    assert "do not compare" in text
    assert "sign" not in text


def test_a_new_setting_is_not_a_revision_even_when_it_moves_the_signals():
    policy = override(POLICY, {"signals": {"window_months": 2}})
    state = Pipeline(Dataset(observations()), policy, sample=True).assess(Buyer(profile=BOLD), NEXT)
    assert state.signals != assess(NEXT).signals
    assert changes(state, week(WAIT)).startswith("A setting of the rules was changed.")
    assert "revision" not in changes(state, week(WAIT))


@pytest.mark.parametrize("first_decision", [True, False])
def test_a_change_of_rules_is_explained_once_even_if_an_earlier_decision_had_the_notice(first_decision):
    state, last = changed(quiet(), previous_rules=1 if first_decision else None), week(WAIT, rules=1)
    assert said(state, [last]).count("even where the market has not moved") == 1
    assert any("rules have changed" in notice for notice in memo_of(state, [last]).notices) == first_decision
    assert "revision" not in changes(state, last)


def test_data_going_stale_is_neither_news_nor_a_revision():
    text = changes(assess(date(2027, 1, 22)), week(date(2026, 11, 18)))
    assert "Now too old to use: benchmark price, sales" in text
    assert "are out" not in text
    assert "revision" not in text


def test_data_that_is_merely_late_explains_a_lowered_call():
    assert "A figure that the call needs is overdue." in changes(assess(date(2026, 12, 11)), week(date(2026, 11, 18)))
