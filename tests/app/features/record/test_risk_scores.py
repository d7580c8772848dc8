import json
from datetime import date

import numpy as np
import pytest

from hdis.features.record.market_history import MarketHistory
from hdis.features.record.markets.judged import JudgedMarket
from hdis.features.record.markets.risk import score_risk
from hdis_services.ingest.sample_library import synthetic_library
from hdis_services.montecarlo import (
    RiskQuestion,
    baseline_says,
    further_fall,
    outcomes,
    precedent_prices,
    precedents_say,
)
from hdis_services.montecarlo.scenario import Scenario, dice_for
from hdis_shared.data.dataset import Dataset
from hdis_shared.policy.loading import default_policy
from hdis_shared.rulebook.precedents import find_precedents, what_followed
from tests.support.other_markets import FIRST, path

POLICY, DAY = default_policy(), date(2026, 1, 1)
ROWS = synthetic_library(DAY)
LIBRARY = Dataset(ROWS).library
QUESTION = RiskQuestion((12, 60), -0.05, 24)


def scored(prices, library=LIBRARY):
    return score_risk([JudgedMarket(MarketHistory("", FIRST, np.array(prices)), POLICY.turn)], library, POLICY)


@pytest.mark.parametrize("lately", [-0.01, 0, 0.01])
def test_the_precedents_that_are_scored_say_what_a_decision_would(lately):
    price = np.array(path((50, 0.005), (12, lately)))
    said = precedents_say(what_followed(LIBRARY(DAY), [price], DAY, POLICY.precedents), QUESTION, POLICY)
    found = find_precedents(LIBRARY(DAY), price, DAY, POLICY.precedents)
    whole = [np.quantile(precedent_prices(found, POLICY, month), [0.1, 0.25]) - 1 for month in QUESTION.horizons]
    assert said.changes[0] == pytest.approx(np.array(whole), abs=0.01)
    assert said.chance_of_fall[0] == pytest.approx(further_fall(found, POLICY), abs=0.02)


def test_so_does_the_baseline():
    said = baseline_says(np.array([-0.002, 0.0005]), np.array([0.0071, 0.05]), QUESTION, POLICY)
    dice = dice_for("baseline", POLICY.montecarlo)
    for changes, terms in zip(said.changes, [(-0.002, 0.0071), (0.0005, 0.012)], strict=True):
        spreads = [outcomes.spread(Scenario(dice, *terms), month) for month in QUESTION.horizons]
        assert changes == pytest.approx(np.array([(spread.p10, spread.p25) for spread in spreads]), abs=0.002)
    assert said.chance_of_fall[0] > said.chance_of_fall[1]


def test_only_outcomes_that_are_over_count_from_the_sixtieth_month():
    for score in scored(path((59, 0.003), (30, -0.06))).values():
        assert score.months == {"12": 19, "24": 7, "60": 0}
        assert (score.below_p10, score.fell) == ({"12": 1, "24": 1, "60": None}, 1)
        assert sum(band.months for band in score.bands) == 7
    assert scored(path((70, 0.003))) == scored(path((100, 0.003)), Dataset([]).library) == {}


def test_a_month_is_scored_on_the_precedents_known_then():
    prices, last_scored = path((50, 0.005), (40, -0.004)), date(2006, 8, 18)
    spoiled = [row._replace(value=row.value / 2) if row.released > last_scored else row for row in ROWS]
    assert scored(prices, Dataset(spoiled).library) == scored(prices)


def test_the_us_cities(hdis, real_data):
    hdis("import", real_data / "publishers" / "bis")
    risk = json.loads(hdis("evidence", real_data / "markets" / "us_cities_prices.csv", "--json").out)["risk"]
    ours = risk["precedents"]
    assert ours["below_p10"] == pytest.approx({"12": 0.09, "24": 0.10, "60": 0.15}, abs=0.01)
    assert ours["below_p25"] == pytest.approx({"12": 0.19, "24": 0.19, "60": 0.22}, abs=0.01)
    assert (ours["said_fall"], ours["fell"]) == pytest.approx((0.17, 0.17), abs=0.01)
    ratios = [loss / risk["baseline"]["pinball"][months] for months, loss in ours["pinball"].items()]
    assert ratios == pytest.approx([0.79, 0.82, 0.86], abs=0.02)
