"""A scenario's paths, reduced to what a buyer reads. Each result is kept for the next buyer in the same market."""

from functools import lru_cache

import numpy as np

from hdis_services.montecarlo import tiles
from hdis_services.montecarlo.scenario import Scenario
from hdis_services.montecarlo.tiles import Floats
from hdis_shared.model.simulation import Outcome, Spread
from hdis_shared.mortgage.payments import balance_factors

DIGITS = 4  # a hundredth of a point


def quantile(ordered: Floats, share: float) -> float:
    place = share * (len(ordered) - 1)
    low = int(place)
    return float(ordered[low]) + (place - low) * float(ordered[low + 1] - ordered[low])


def _rounded(value: float) -> float:
    return round(float(value), DIGITS) + 0.0


def _spread(ordered: Floats, months: int) -> Spread:
    p10, p25, median = (_rounded(quantile(ordered, share) - 1) for share in (0.10, 0.25, 0.50))
    return Spread(months=months, p10=p10, p25=p25, median=median)


@lru_cache(32)
def ordered_prices(scenario: Scenario, month: int) -> Floats:
    """Every path's price after `month` months, lowest first; today's is 1."""
    parts = [tiles.prices_after(scenario, first, month) for first in tiles.first_paths(scenario.dice)]
    return np.sort(np.concatenate(parts))


@lru_cache(4096)
def spread(scenario: Scenario, month: int) -> Spread:
    return _spread(ordered_prices(scenario, month), month)


@lru_cache(4096)
def outcome(scenario: Scenario) -> Outcome:
    """For a buyer with no loan: `negative_equity` gives the one figure that depends on it."""
    # One tile at a time, and a copy of its last row, so that a million paths are never in memory together.
    each = (tiles.tile(scenario, first) for first in tiles.first_paths(scenario.dice))
    parts = [(tile.prices[-1].copy(), tile.trough, tile.struck) for tile in each]
    final, trough, struck = (np.concatenate(column, axis=-1) for column in zip(*parts, strict=True))
    ordered = np.sort(final)
    ends = _spread(ordered, scenario.dice.months)
    worst = final <= quantile(ordered, 0.10)
    among_worst = [np.count_nonzero(kind & worst) for kind in struck]
    return Outcome(
        p10=ends.p10,
        p25=ends.p25,
        median=ends.median,
        mean_deepest_fall=_rounded(trough.mean(dtype=np.float64) - 1),
        p95_deepest_fall=_rounded(quantile(np.sort(trough), 0.05) - 1),
        chance_of_loss=_rounded(np.count_nonzero(final < 1) / len(final)),
        chance_of_negative_equity=0.0,
        worst_tenth_shock=scenario.dice.shocks[np.argmax(among_worst)].name if any(among_worst) else None,
        volatility=scenario.volatility,
    )


@lru_cache(4096)
def negative_equity(scenario: Scenario, loan_to_price: float, rate_pct: float, years: int) -> float:
    """The chance that the home is worth less than the balance in any month."""
    dice = scenario.dice
    owed = (loan_to_price * balance_factors(rate_pct, years, dice.months)).astype(np.float32)[:, None]
    under = ((tiles.tile(scenario, first).prices < owed).any(axis=0) for first in tiles.first_paths(dice))
    return _rounded(sum(map(np.count_nonzero, under)) / dice.paths)
