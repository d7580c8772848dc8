import numpy as np
import pytest

from hdis.features.record.market_history import MarketHistory
from hdis.features.record.markets.judged import JudgedMarket
from hdis.features.record.markets.odds import count_odds
from hdis_shared.policy.loading import default_policy
from tests.support.other_markets import FIRST, path

RULES = default_policy(2).turn


def courses(*falls):
    paths = (path((12, 0.01), (months, -0.01), (80, 0.01)) for months in falls)
    return [JudgedMarket(MarketHistory("", FIRST, np.array(prices)), RULES) for prices in paths]


def test_the_share_is_of_the_months_in_that_state():
    """A fall of n months is a correction with no turn for n - 1, and n - 11 of those have six more months to fall."""
    found = count_odds(courses(12, 16, 20, 24), "falling", "files")
    assert (found.months, found.spells, found.markets) == (11 + 15 + 19 + 23, 4, 4)
    assert found.share == pytest.approx((1 + 5 + 9 + 13) / found.months)
    assert 1 / 11 < found.low < found.share < found.high < 13 / 23
    assert count_odds(courses(12, 16, 20, 24), "open", "files").share == 0


def test_one_fall_gives_no_odds_and_few_markets_no_spread():
    alone, pair = (count_odds(courses(*falls), "falling", "files") for falls in ([24], [24, 20]))
    assert alone.share is None
    assert (pair.share is not None, pair.low) == (True, None)


def test_months_whose_two_years_are_not_over_are_left_out():
    falling = [JudgedMarket(MarketHistory("", FIRST, np.array(path((30, 0.01), (20, -0.01)))), RULES)] * 4
    assert count_odds(falling, "falling", "files").months == 0
