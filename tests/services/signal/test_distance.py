import numpy as np
import pytest

from hdis_services.signal.distance import listings_needed, months_if_flat, price_needed, rate_needed
from hdis_shared.rulebook.turn import read_turns
from tests.support.markets import POLICY

RULES = POLICY.turn


def history(seed):
    rng = np.random.default_rng(seed)
    price = 6e5 * np.cumprod(1 + rng.normal(-0.003, 0.008, 48))
    return price, rng.uniform(4000, 6000, 48).round(), 3 + 0.25 * rng.integers(0, 4, 48)


@pytest.mark.parametrize("seed", range(25))
def test_each_figure_is_the_edge_at_which_its_sign_holds(seed):
    price, listings, rate = series = history(seed)
    edge = np.array([price_needed(price, RULES), listings_needed(listings, RULES, None), rate_needed(rate, RULES)])
    for step, holds in ((0, True), (1, False)):
        turns = read_turns(*map(np.append, series, edge + step * np.array([-1, 1, 0.01])), RULES)
        assert [turns.prices[-1], turns.supply[-1], turns.rates[-1]] == [holds] * 3


@pytest.mark.parametrize("seed", range(25))
def test_the_turn_opens_when_it_was_said_to_if_prices_go_flat(seed):
    price, _, rate = history(seed)
    listings = 5000.0 + np.arange(48)  # supply fails now, and holds from next month
    ahead = (np.full(24, price[-1]), np.ones(24), np.zeros(24))
    turns = read_turns(*map(np.append, (price, listings, rate), ahead), RULES)
    opens = np.flatnonzero(turns.open[48:] & (turns.months_held[48:] >= RULES.confirm_months))
    assert months_if_flat(price, 0, RULES) == (opens[0] + 1 if opens.size else None)


def test_a_gap_that_one_month_cannot_close_and_one_that_is_not_known():
    glut = np.append(np.full(20, 1000.0), [2000, 2000])
    assert listings_needed(glut, RULES, None) == 0
    glut[-12] = np.nan
    assert listings_needed(glut, RULES, 2) is None
