"""What the models say about thousands of months, for scoring them. Too slow on every path, so each takes a shortcut."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hdis_services.montecarlo import outcomes, tiles
from hdis_services.montecarlo.precedent_paths import joined
from hdis_services.montecarlo.scenario import Scenario, dice_for
from hdis_shared.data.dataset import Floats
from hdis_shared.model.assessment import need
from hdis_shared.policy.schema import Policy

SHARES = (0.10, 0.25)
_WALKS = 8  # for each precedent
_VOLATILITIES = 7  # at which the baseline is simulated, from none to its cap


class RiskQuestion(NamedTuple):
    horizons: tuple[int, ...]  # months
    fall: float  # negative
    fall_months: int


class Said(NamedTuple):
    changes: Floats  # by month, horizon and each of SHARES
    chance_of_fall: Floats  # by month


@lru_cache(1)
def _walks(seed: int, count: int, months: int) -> tiles.Floats:
    """By month, walk and precedent. Half mirror the other half, so that few walks still lean neither way."""
    steps = np.random.default_rng(seed).standard_normal((months, _WALKS // 2, count), np.float32)
    return np.cumsum(np.concatenate([steps, -steps], axis=1), axis=0)


def precedents_say(followed: Floats, question: RiskQuestion, policy: Policy) -> Said:
    """`followed` is by month, precedent and later quarter. Each precedent gets a few walks, not a decision's many."""
    method, months = need(policy.precedents), max(*question.horizons, question.fall_months)
    walks = np.float32(method.walk) * _walks(policy.montecarlo.seed, followed.shape[1], months)
    trend = joined(followed, months, method.inflation).transpose(2, 0, 1)[:, :, None, :].copy()
    ends = np.stack([trend[month - 1] + walks[month - 1] for month in question.horizons], axis=1)
    ordered = np.sort(ends.reshape(*ends.shape[:2], -1))
    fell = np.zeros(ends[:, 0].shape, np.bool_)
    for month in range(question.fall_months):
        fell |= trend[month] + walks[month] < np.float32(np.log1p(question.fall))
    places = [int(share * ordered.shape[-1]) for share in SHARES]
    return Said(np.expm1(ordered[..., places], dtype=np.float64), fell.mean(axis=(1, 2)))


def baseline_says(drifts: Floats, volatilities: Floats, question: RiskQuestion, policy: Policy) -> Said:
    """The kernel runs at a few volatilities, and each month's figures are read off between them."""
    method = policy.montecarlo
    dice, grid = dice_for("baseline", method), np.linspace(0, method.volatility_cap, _VOLATILITIES)
    said = np.empty((drifts.size, len(question.horizons) * len(SHARES) + 1))
    for drift in np.unique(drifts):
        table = np.array([_figures(Scenario(dice, float(drift), float(point)), question) for point in grid])
        said[drifts == drift] = np.transpose([np.interp(volatilities[drifts == drift], grid, each) for each in table.T])
    return Said(said[:, :-1].reshape(drifts.size, -1, len(SHARES)), said[:, -1])


def _figures(scenario: Scenario, question: RiskQuestion) -> list[float]:
    spreads = (outcomes.spread(scenario, month) for month in question.horizons)
    fell = tiles.lows_within(scenario, question.fall_months) < 1 + question.fall
    return [*(change for spread in spreads for change in (spread.p10, spread.p25)), float(fell.mean())]
