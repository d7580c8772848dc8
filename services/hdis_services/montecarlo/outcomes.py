"""A scenario's paths, reduced to what a buyer reads. Each result is kept for the next buyer in the same market."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from hdis_services.montecarlo import tiles
from hdis_services.montecarlo.scenario import Scenario
from hdis_services.montecarlo.tiles import Floats
from hdis_shared.model.simulation import Outcome, Spread
from hdis_shared.mortgage.payments import monthly_rate, payment_factor

DIGITS = 4  # a hundredth of a point
SHARES = {"p10": 0.10, "p25": 0.25, "median": 0.50}


def quantile(ordered: Floats, share: float) -> float:
    return ordered.item(int(share * len(ordered)))


def _select(values: Floats, shares: Iterable[float]) -> Floats:
    """A copy that is in order only where `quantile` will look for these shares: quicker than sorting."""
    placed = rest = values.copy()
    for share in sorted(shares, reverse=True):
        rest.partition(place := int(share * len(values)))
        rest = rest[:place]
    return placed


def _rounded(value: float) -> float:
    return round(float(value), DIGITS) + 0.0


def _changes(ordered: Floats) -> dict[str, float]:
    return {name: _rounded(quantile(ordered, share) - 1) for name, share in SHARES.items()}


@lru_cache(32)
def ordered_prices(scenario: Scenario, month: int) -> Floats:
    """Every path's price after `month` months, lowest first; today's is 1."""
    return np.sort(tiles.prices_after(scenario, month))


@lru_cache(4096)
def spread(scenario: Scenario, month: int) -> Spread:
    return Spread(months=month, **_changes(ordered_prices(scenario, month)))


@lru_cache(4096)
def outcome(scenario: Scenario) -> Outcome:
    """For a buyer with no loan: `negative_equity` gives the one figure that depends on it."""
    return sweep([scenario])[0]


def sweep(scenarios: Sequence[Scenario]) -> list[Outcome]:
    """Not cached."""
    return list(map(_summary, scenarios, tiles.run_each(scenarios, tiles.PEAK)))


def _summary(scenario: Scenario, run: tiles.Tile) -> Outcome:
    final, trough, struck = run
    ordered = _select(final, SHARES.values())
    worst = final <= quantile(ordered, 0.10)
    among_worst = [np.count_nonzero(kind & worst) for kind in struck]
    return Outcome(
        **_changes(ordered),
        mean_deepest_fall=_rounded(trough.sum().item() / len(trough) - 1),
        p95_deepest_fall=_rounded(quantile(_select(trough, [0.05]), 0.05) - 1),
        chance_of_loss=_rounded(int(np.count_nonzero(final < 1)) / len(final)),
        chance_of_negative_equity=0.0,
        worst_tenth_shock=scenario.dice.shocks[among_worst.index(max(among_worst))].name if any(among_worst) else None,
        volatility=scenario.volatility,
    )


@lru_cache(64)
def _cover(scenario: Scenario, rate_pct: float, years: int) -> Floats:
    """For each path, the largest loan to price that it would have covered in every month; lowest first."""
    loan = tiles.Bar(growth=1 + monthly_rate(rate_pct), paydown=payment_factor(rate_pct, years), following=0)
    return np.sort(tiles.run(scenario, loan).lowest)


@lru_cache(4096)
def negative_equity(scenario: Scenario, loan_to_price: float, rate_pct: float, years: int) -> float:
    """The chance that the home is worth less than the balance in any month."""
    cover = _cover(scenario, rate_pct, years)
    return _rounded(int(cover.searchsorted(np.float32(loan_to_price))) / len(cover))
