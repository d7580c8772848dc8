from datetime import date, timedelta

from hdis.pipeline import Pipeline
from hdis_services.memo.compose import compose
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.data.dataset import Dataset
from hdis_shared.model.week import Week
from hdis_shared.policy.loading import override
from tests.support.memo_cases import BOLD, POLICY, STOPPED, WAIT, assess, changed, observations, said, week

NEXT = WAIT + timedelta(weeks=1)


def changes(state, last):
    return said(state, [last], "What changed")


def has_chart(state, last):
    return compose(state, [last], POLICY).sections[0].chart is not None


def test_a_quiet_week_says_so_and_has_no_chart():
    assert changes(assess(NEXT), week(WAIT)).startswith("Nothing changed since the week ending 18 August 2023")
    assert not has_chart(assess(NEXT), week(WAIT))


def test_a_first_memo_does_not_claim_that_nothing_changed():
    assert said(assess(WAIT), title="What changed") == "There is no recent week on record to compare with."


def test_a_new_month_is_news():
    text = changes(assess(WAIT), week(WAIT - timedelta(weeks=1)))
    assert "News: The figures for July 2023 are out." in text
    assert "revision" not in text


def test_a_turned_signal_brings_the_chart():
    text = changes(assess(WAIT), week(STOPPED))
    assert "The call: WAIT; it was PREPARE." in text
    assert "Turned: Prices are falling" in text
    assert "Safety checks now failing: plateau_gate" in text
    assert has_chart(assess(WAIT), week(STOPPED))


def test_new_figures_that_turn_no_signal_bring_no_chart():
    last = changed(week(WAIT), signals__month="2023-06", leverage=0.5)
    assert "Moved: Buyer leverage from 0.50" in changes(assess(NEXT), last)
    assert not has_chart(assess(NEXT), last)


def test_a_corrected_figure_is_a_revision_once_and_never_news():
    rows = observations()
    [read] = [r for r in rows if (r.series, r.segment, r.period) == ("sales", "condo", date(2023, 7, 1))]
    corrected = read._replace(value=read.value * 1.5, released=date(2023, 8, 28), vintage="revision 1")
    pipeline = Pipeline(Dataset([*rows, corrected]), POLICY, sample=True)
    state, later = (pipeline.assess(Buyer(profile=BOLD), NEXT + timedelta(weeks=n)) for n in (0, 1))
    text = changes(state, week(WAIT))
    assert "A revision, not news: Figures read for July 2023 were corrected on 28 August 2023." in text
    assert "News:" not in text
    assert changes(later, Week.of(state)).startswith("Nothing changed")


def test_figures_filled_in_with_old_release_dates_are_a_revision_too():
    last = changed(week(WAIT), signals__affordability__rent=None)
    assert "A revision, not news: Figures up to July 2023 were added or corrected." in changes(assess(NEXT), last)


def test_a_new_profile_is_not_news():
    text = changes(assess(NEXT), week(WAIT, Profile()))
    assert "Your profile: You changed it." in text
    assert "revision" not in text


def test_another_segment_is_not_compared():
    last = changed(week(STOPPED), segment="freehold")
    assert "do not compare" in changes(assess(WAIT), last)
    assert "Turned" not in changes(assess(WAIT), last)
    assert not has_chart(assess(WAIT), last)


def test_a_new_policy_is_not_a_revision_even_when_it_moves_the_signals():
    policy = override(POLICY, {"signals": {"window_months": 4}})
    state = Pipeline(Dataset(observations()), policy, sample=True).assess(Buyer(profile=BOLD), NEXT)
    assert state.signals != assess(NEXT).signals
    assert "The policy: Its rules were changed." in changes(state, week(WAIT))
    assert "revision" not in changes(state, week(WAIT))


def test_data_going_stale_is_neither_news_nor_a_revision():
    text = changes(assess(date(2027, 1, 22)), week(date(2026, 11, 18)))
    assert "Late data, not news: Now too old to use: benchmark price, sales" in text
    assert "News:" not in text
    assert "revision" not in text


def test_data_that_is_merely_late_explains_a_lowered_call():
    text = changes(assess(date(2026, 12, 11)), week(date(2026, 11, 18)))
    assert "Late data, not news: A figure that the call needs is overdue." in text
    assert "Safety checks now failing: data_health." in text
