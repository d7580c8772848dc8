from datetime import date

import numpy as np
import pytest
from hdis.features.call.odds import odds

from hdis.features.record import odds_words as words
from hdis.features.record.market_history import MarketHistory
from hdis.features.record.markets.course import Course
from hdis.features.record.markets.odds import count_odds
from hdis.home import Home
from hdis_shared.policy.loading import default_policy
from tests.support.other_markets import FIRST, path

RULES = default_policy(2).turn
DAY = date(2026, 4, 20)


def courses(*falls):
    paths = (path((12, 0.01), (months, -0.01), (80, 0.01)) for months in falls)
    return [Course(MarketHistory("", FIRST, np.array(prices)), RULES) for prices in paths]


def for_condos(home, day=DAY, rules=2):
    return odds(home, home.pipeline(home.basis(as_of=day, policy=default_policy(rules))), "condo", "gta", day)


def test_the_share_is_of_the_months_in_that_state():
    """A fall of n months is a correction with no turn for n - 1, and n - 11 of those have six more months to fall."""
    found = count_odds(courses(12, 16, 20, 24), "falling", "files")
    assert (found.months, found.spells, found.markets) == (11 + 15 + 19 + 23, 4, 4)
    assert found.share == pytest.approx((1 + 5 + 9 + 13) / found.months)
    assert 1 / 11 < found.low < found.share < found.high < 13 / 23
    assert count_odds(courses(12, 16, 20, 24), "open", "files").share == 0


def test_one_fall_gives_no_odds_and_few_markets_no_spread():
    alone, pair = (count_odds(courses(*falls), "falling", "own") for falls in ([24], [24, 20]))
    assert (alone.share, words.figure(alone), words.spread(alone)) == (None, "Not known", "")
    assert "too few" in words.sentence(alone)
    assert (pair.share is not None, pair.low) == (True, None)


def test_months_whose_two_years_are_not_over_are_left_out():
    falling = [Course(MarketHistory("", FIRST, np.array(path((30, 0.01), (20, -0.01)))), RULES)] * 4
    assert count_odds(falling, "falling", "files").months == 0


def test_it_uses_the_boards_once_they_are_imported_and_no_later_month(hdis, real_data):
    hdis("import", real_data / "gta")
    own = for_condos(home := Home.from_env())
    assert (own.source, own.like, own.markets, own.low) == ("own", "falling", 1, None)
    assert (own.spells, own.skipped_signs) == (3, ("supply", "rates"))
    assert any("own history" in line for line in words.basis(own))
    hdis("import", real_data / "publishers" / "crea" / "Seasonally Adjusted (M).xlsx")
    hdis("import", real_data / "markets" / "canada_policy_rate_2004_2009.csv")
    found = for_condos(home)
    assert (found.source, found.skipped_signs, round(found.share, 2)) == ("boards", ("supply",), 0.24)
    assert found.low < found.share < found.high
    assert for_condos(home, date(2023, 1, 20)).last_month <= "2020-12"


def test_the_sample_s_odds_are_labelled_and_policy_1_has_none():
    home = Home.from_env(sample=True)
    found = for_condos(home, home.today())
    assert (found.source, found.like, found.share is not None) == ("sample", "open", True)
    assert "synthetic" in words.sentence(found)
    assert for_condos(home, rules=1) is None
