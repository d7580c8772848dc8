import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_shared.policy.loading import default_policy
from hdis_shared.rulebook.turn import read_turns

RULES = default_policy().turn
FALL = [0.0] * 20 + [-0.02] * 5  # then six flat months regain the level of six months before


def priced(changes):
    return 100 * np.cumprod(1 + np.array(changes))


def states(price, listings=None, rate=None):
    turns = read_turns(price, listings, rate, RULES)
    return [turns.state(month) for month in range(len(price))]


def restated(price, listings, rate):
    """The method's page, month by month, with its numbers written out."""
    found, confirmed, held_before = [], None, False
    for t in range(len(price)):
        slope = round(np.mean([price[m] / price[m - 1] - 1 for m in range(t - 2, t + 1)]), 9) if t >= 3 else 0
        change = round(price[t] / price[t - 6] - 1, 9) if t >= 6 else 0
        held = t >= 14 and slope >= 0 and change >= 0 and rate[t] <= rate[t - 6]
        held = held and sum(listings[t - 2 : t + 1]) <= sum(listings[t - 14 : t - 11])
        correction = any(round(price[m] / max(price[: m + 1]) - 1, 9) <= -0.05 for m in range(max(0, t - 11), t + 1))
        if slope < -0.003 or change < -0.01 or not correction:
            confirmed = None
        elif held and held_before:
            confirmed = t
        is_open, held_before = confirmed is not None and t - confirmed <= 11, held
        found.append("open" if is_open else "no_correction" if not correction else "first_month" if held else "waiting")
    return found


def market(seed):
    random = np.random.default_rng(seed)
    drift = np.repeat(random.choice([-0.012, 0.0, 0.004, 0.012], 10), 12)
    listings = (1000 * np.cumprod(1 + random.normal(-0.003, 0.02, 120))).round()
    rate = 5 + np.cumsum(random.choice([-0.25, 0, 0.25], 120, p=[0.07, 0.89, 0.04]))
    return priced(drift + random.normal(0, 0.002, 120)), listings, rate


def test_it_agrees_with_a_plain_restatement():
    found = [states(*market(seed)) for seed in range(60)]
    assert found == [restated(*market(seed)) for seed in range(60)]
    assert len({state for each in found for state in each}) == 4


@given(st.integers(0, 10_000), st.integers(1, 120))
def test_no_month_depends_on_a_later_one(seed, months):
    assert states(*(series[:months] for series in market(seed))) == states(*market(seed))[:months]


def test_a_flat_bottom_opens_in_its_second_month_of_signs():
    assert states(priced(FALL + [0.0] * 8))[-5:] == ["waiting", "waiting", "first_month", "open", "open"]


@pytest.mark.parametrize(("fall", "state"), [(-0.05, "open"), (-0.0499, "no_correction")])
def test_a_correction_is_five_percent_or_more(fall, state):
    assert states(priced([0.0] * 20 + [fall] + [0.0] * 8))[-1] == state


def test_it_stays_open_for_a_year_without_its_signs():
    price = priced(FALL + [0.0] * 30)
    rate = np.maximum(0.0, np.arange(price.size) - 32.0)  # rising from month 33
    assert states(price, rate=rate)[43:45] == ["open", "waiting"]
    assert read_turns(price, None, rate, RULES).months_left[32] == 11


@pytest.mark.parametrize(
    ("ending", "state"),
    [([-0.009], "open"), ([-0.0091], "waiting"), ([-0.0016] * 6, "open"), ([-0.0018] * 6, "waiting")],
)
def test_falling_prices_break_it(ending, state):
    assert states(priced(FALL + [0.0] * 8 + ending))[-1] == state


def test_it_ends_with_its_correction_though_every_sign_holds():
    assert states(priced(FALL + [0.0] * 8 + [0.08] + [0.01] * 11))[-2:] == ["open", "no_correction"]


def test_an_absent_series_is_skipped_but_an_unknown_value_never_holds():
    price = priced(FALL + [0.0] * 8)
    unknown = read_turns(price, np.full(price.size, np.nan), None, RULES)
    assert (states(price)[-1], unknown.state(-1), unknown.known.any()) == ("open", "waiting", False)
