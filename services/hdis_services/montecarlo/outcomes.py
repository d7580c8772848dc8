"""A scenario's paths, reduced to what a buyer reads. Each result is kept for the next buyer in the same market."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from hdis_services.montecarlo import precedent_paths, tiles
from hdis_services.montecarlo.precedent_paths import PrecedentPaths
from hdis_services.montecarlo.scenario import Scenario
from hdis_services.montecarlo.tiles import Floats
from hdis_shared.model.simulation import Low, Outcome, Spread
from hdis_shared.mortgage.payments import balance_factors, monthly_rate, payment_factor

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
def ordered_prices(scenario: Scenario | PrecedentPaths, month: int) -> Floats:
    """Every path's price after `month` months, lowest first; today's is 1."""
    if isinstance(scenario, PrecedentPaths):
        return np.sort(precedent_paths.prices_after(scenario, month))
    return np.sort(tiles.prices_after(scenario, month))


@lru_cache(4096)
def spread(scenario: Scenario | PrecedentPaths, month: int) -> Spread:
    return Spread(months=month, **_changes(ordered_prices(scenario, month)))


@lru_cache(4096)
def outcome(scenario: Scenario) -> Outcome:
    """For a buyer with no loan: `negative_equity` gives the one figure that depends on it."""
    return sweep([scenario])[0]


def sweep(scenarios: Sequence[Scenario]) -> list[Outcome]:
    """Not cached."""
    return list(map(_summary, scenarios, tiles.run_each(scenarios, tiles.PEAK)))


def _summary(scenario: Scenario, run: tiles.PathTile) -> Outcome:
    ordered = _select(run.price, SHARES.values())
    worst = run.price <= quantile(ordered, 0.10)
    among_worst = [np.count_nonzero(kind & worst) for kind in run.struck]
    shock = scenario.dice.shocks[among_worst.index(max(among_worst))].name if any(among_worst) else None
    return _outcome(ordered, run.lowest, shock, scenario.volatility)


def _outcome(ordered: Floats, trough: Floats, shock: str | None, volatility: float) -> Outcome:
    return Outcome(
        **_changes(ordered),
        mean_deepest_fall=_rounded(trough.sum().item() / len(trough) - 1),
        p95_deepest_fall=_rounded(quantile(_select(trough, [0.05]), 0.05) - 1),
        chance_of_loss=_rounded(int(np.count_nonzero(ordered < 1)) / len(ordered)),
        chance_of_negative_equity=0.0,
        worst_tenth_shock=shock,
        volatility=volatility,
    )


@lru_cache(512)
def followed(paths: PrecedentPaths) -> tuple[Outcome, Low]:
    """As `outcome`, with the lowest point on the way."""
    months, (lows, troughs) = paths.dice.months, precedent_paths.lows_and_falls(paths)
    ordered = _select(precedent_paths.prices_after(paths, months), SHARES.values())
    return _outcome(ordered, troughs, None, paths.walk), _low(lows, months)


@lru_cache(512)
def low_within(paths: PrecedentPaths, months: int) -> Low:
    return _low(precedent_paths.lows_within(paths, months), months)


def _low(lows: Floats, months: int) -> Low:
    ordered = _select(lows, (0.10, 0.25))
    return Low(months=months, p10=_rounded(quantile(ordered, 0.10) - 1), p25=_rounded(quantile(ordered, 0.25) - 1))


@lru_cache(512)
def chance_of_fall(paths: PrecedentPaths, fall: float, months: int) -> float:
    lows = precedent_paths.lows_within(paths, months)
    return _rounded(int(np.count_nonzero(lows < 1 + fall)) / len(lows))


@lru_cache(64)
def _cover(scenario: Scenario | PrecedentPaths, rate_pct: float, years: int) -> Floats:
    """For each path, the largest loan to price that it would have covered in every month; lowest first."""
    if isinstance(scenario, PrecedentPaths):
        owed = balance_factors(rate_pct, years, scenario.dice.months)
        return np.sort(precedent_paths.lows_against(scenario, owed))
    loan = tiles.Bar(growth=1 + monthly_rate(rate_pct), paydown=payment_factor(rate_pct, years), following=0)
    return np.sort(tiles.run(scenario, loan).lowest)


@lru_cache(4096)
def negative_equity(scenario: Scenario | PrecedentPaths, loan_to_price: float, rate_pct: float, years: int) -> float:
    """The chance that the home is worth less than the balance in any month."""
    cover = _cover(scenario, rate_pct, years)
    return _rounded(int(cover.searchsorted(np.float32(loan_to_price))) / len(cover))
