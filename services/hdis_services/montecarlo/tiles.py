"""Runs the kernel one tile at a time, and keeps recent tiles. JAX is loaded by the first call that needs it."""

import threading
from collections import Counter
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hdis_services.montecarlo.scenario import Dice, Scenario

if TYPE_CHECKING:
    from hdis_services.montecarlo.compiled import Programs
    from hdis_services.montecarlo.kernel import Draws, Walk

Floats: TypeAlias = NDArray[np.float32]

TILE_PATHS = 10_000  # a month's rows stay in a core's own cache
# At 60 months a tile is 2.4 MB and its draws twice that. Live buyers need 56 tiles at most, in all areas.
KEPT_TILES = 64
KEPT_DRAWS = 16

lock = threading.RLock()
counts: Counter[str] = Counter()


class Tile(NamedTuple):
    prices: Floats  # months x paths; today's price is 1
    trough: Floats
    struck: NDArray[np.bool_]


def programs(dice: Dice) -> "Programs":
    with lock:
        return _compile(dice.months, min(dice.paths, TILE_PATHS), len(dice.shocks))


@cache
def _compile(months: int, paths: int, kinds: int) -> "Programs":
    from hdis_services.montecarlo.compiled import compile_for

    counts["compilations"] += 1
    return compile_for(months, paths, kinds)


def first_paths(dice: Dice) -> range:
    return range(0, dice.paths, TILE_PATHS)


@lru_cache(KEPT_DRAWS)
def draws(dice: Dice, first_month: int, first_path: int) -> "Draws":
    corner = np.array([dice.seed, first_month, first_path], np.uint32)
    shocks = np.array([(shock.chance, shock.rate, shock.months) for shock in dice.shocks], np.float32)
    made: Draws = programs(dice).draw(corner, shocks.T)
    return made


def _replay(scenario: Scenario, first_month: int, first_path: int, walk: "Walk") -> tuple["Walk", Floats]:
    drawn = draws(scenario.dice, first_month, first_path)
    market = np.array([scenario.drift, scenario.innovation, scenario.persistence], np.float32)
    walk, prices = programs(scenario.dice).replay(drawn.noise, drawn.shock, market, walk)
    return walk, np.asarray(prices)[:, : scenario.dice.paths - first_path]


def _today(scenario: Scenario) -> "Walk":
    from hdis_services.montecarlo.kernel import Walk

    ones = np.ones(min(scenario.dice.paths, TILE_PATHS), np.float32)
    return Walk(ones * np.float32(scenario.start), ones, ones, ones)  # type: ignore[arg-type]


@lru_cache(KEPT_TILES)
def tile(scenario: Scenario, first_path: int) -> Tile:
    """The policy's months for the paths from `first_path` on."""
    if first_path == 0:
        with lock:
            counts["simulations"] += 1
    walk, prices = _replay(scenario, 0, first_path, _today(scenario))
    width = prices.shape[1]
    struck = draws(scenario.dice, 0, first_path).struck
    return Tile(prices, np.asarray(walk.trough)[:width], np.asarray(struck)[:, :width])


def prices_after(scenario: Scenario, first_path: int, month: int) -> Floats:
    """A copy of one month's prices. Past the policy's months, the same paths go on."""
    span = scenario.dice.months
    if month <= span:
        prices = tile(scenario, first_path).prices
    else:
        walk = _today(scenario)
        for first_month in range(0, month, span):
            walk, prices = _replay(scenario, first_month, first_path, walk)
    return np.array(prices[(month - 1) % span])
