import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis.features.record.backtest.hindsight import Hindsight
from hdis.features.record.backtest.score import Scorer
from hdis.features.record.backtest.stability import spells
from hdis_shared.base.dates import month_label, parse_month

FIRST = parse_month("2020-01")
walks = st.lists(st.integers(-4, 4), min_size=1, max_size=70).map(lambda steps: list(400 + 4 * np.cumsum(steps)))


def later(prices):
    return Hindsight(FIRST, np.array(prices, dtype=float))


def month(index):
    return month_label(FIRST + index)


def scorer(prices, first=0):
    return Scorer.of([month(i) for i in range(first, len(prices))], later(prices))


@pytest.mark.parametrize(
    ("prices", "outcome", "fall", "fell_in"),
    [
        ([100, 97, 94.9], "fell", -0.051, "2020-03"),
        ([100, 94, *[120] * 30], "fell", -0.06, "2020-02"),
        ([100, *[95] * 24], "held", -0.05, None),
        ([100, *[95] * 23], "open", -0.05, None),
        ([100, *[101] * 23, 90], "fell", -0.10, "2022-01"),
        ([100, *[101] * 24, 50], "held", 0.01, None),
        ([100], "open", None, None),
    ],
)
def test_a_fall_counts_at_once_and_holding_takes_the_whole_horizon(prices, outcome, fall, fell_in):
    sequel = later(prices).sequel("2020-01")
    assert (sequel.outcome, sequel.further_fall, sequel.fell_in) == (outcome, fall, fell_in)


def test_a_month_outside_the_vintage_has_no_outcome():
    prices = later([100, 80])
    assert prices.sequel("2019-12").price is None
    assert prices.sequel("2019-12").outcome == "open"
    assert [prices.change(m, 1) for m in ("2019-12", "2020-01", "2020-02")] == [None, -0.2, None]


@pytest.mark.parametrize(
    ("prices", "expected"),
    [
        ([100, 95, 99.75], [(1, True)]),
        ([100, 95.1, 110], []),
        ([100, 90, 94], [(1, False)]),
        ([100, 90, 99, 89], [(3, False)]),
        ([100, 80, 82, 84, 90], [(1, True)]),
        ([100, 90, 90, 90, 100], [(1, True)]),
        ([100, 90, 120, 105, 130], [(1, True), (3, True)]),
    ],
)
def test_troughs(prices, expected):
    assert [(t.month, t.lasting) for t in later(prices).troughs()] == [(month(i), lasts) for i, lasts in expected]


@given(walks)
def test_troughs_match_their_definition(prices):
    def is_trough(at):
        start = max((i for i in range(at) if prices[i] <= prices[at]), default=0)
        return min(prices[at:]) == prices[at] and 100 * prices[at] <= 95 * max(prices[start : at + 1])

    assert [t.month for t in later(prices).troughs()] == [month(i) for i in range(len(prices)) if is_trough(i)]


@given(walks, st.integers(1, 70))
def test_more_months_only_ever_close_an_open_outcome(prices, known):
    for at in range(min(known, len(prices))):
        early, late = later(prices[:known]).sequel(month(at)), later(prices).sequel(month(at))
        assert early.outcome == "open" or (early.outcome, early.fell_in) == (late.outcome, late.fell_in)


V = [*range(120, 100, -2), *range(100, 130, 2)]  # lowest in month 10


@pytest.mark.parametrize(("buy", "window"), [(3, "missed"), (4, "caught"), (16, "caught"), (17, "missed")])
def test_a_window_is_six_months_on_either_side(buy, window):
    score = scorer(V).score([month(buy)])
    assert score.windows == {month(10): window}
    assert score.missed_windows == (window == "missed")


def test_a_window_is_not_missed_until_it_has_closed():
    assert scorer(V[:16]).score([]).windows == {month(10): "open"}
    assert scorer(V[:17]).score([]).windows == {month(10): "missed"}


def test_a_bottom_before_the_first_judged_month_is_not_scored():
    assert scorer(V, first=11).score([]).windows == {}


@given(walks, st.sets(st.integers(0, 69)))
def test_every_buy_is_counted_once_and_buying_more_never_misses_more(prices, picks):
    scored, buys = scorer(prices), [month(i) for i in picks if i < len(prices)]
    score = scored.score(buys)
    assert score.false_bottoms + score.held + score.open == score.buys == len(buys)
    assert scored.score(list(scored.sequels)).missed_windows == 0
    assert score.missed_windows <= scored.score([]).missed_windows


def test_spells_are_runs_of_consecutive_months():
    assert spells(["2020-11", "2020-12", "2021-01", "2021-03", "2021-07", "2021-08"]) == (3, 1, 2)
    assert spells([]) == ()
