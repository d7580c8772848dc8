"""Prices that follow their precedents, plus a local walk on the draws that the other models use.

Each block of paths follows one precedent. Blocks that would not go round all the precedents evenly are left out.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hdis_services.montecarlo import tiles
from hdis_services.montecarlo.scenario import Dice, dice_for
from hdis_services.montecarlo.tiles import LANES, TILE_PATHS, Floats
from hdis_shared.model.assessment import need
from hdis_shared.model.precedents import QUARTERS_AFTER, Precedents
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook.precedents import unpack

_IGNORED = 1e3  # a log price that no low can reach


class PrecedentPaths(NamedTuple):
    """Equal ones have equal results, so they are the caches' keys."""

    dice: Dice
    packed: str
    precedents: int
    walk: float
    inflation: float

    @property
    def blocks(self) -> int:
        return math.ceil(self.dice.paths / LANES) // self.precedents * self.precedents


def paths_of(precedents: Precedents, policy: Policy) -> PrecedentPaths:
    method, dice, count = need(policy.precedents), dice_for("baseline", policy.montecarlo), precedents.basis.count
    enough = dice._replace(paths=max(dice.paths, LANES * count))
    return PrecedentPaths(enough, precedents.packed, count, method.walk, method.inflation)


@lru_cache(8)
def trend(paths: PrecedentPaths, months: int) -> Floats:
    return joined(unpack(paths.packed), months, paths.inflation)


def joined(quarters: NDArray[np.float64], months: int, inflation: float) -> Floats:
    """Each precedent's log price in months 1 to `months`: straight between quarters, and then with inflation."""
    month = np.arange(1, months + 1)
    shares = np.maximum(
        0, 1 - np.abs(np.minimum(month / 3, QUARTERS_AFTER) - np.arange(1, QUARTERS_AFTER + 1)[:, None])
    )
    beyond = inflation * np.maximum(0, month - 3 * QUARTERS_AFTER) / 12
    logs: Floats = (quarters @ shares + beyond).astype(np.float32)
    return logs


def _follow(paths: PrecedentPaths, logs: Floats, first_month: int = 0) -> NDArray[np.complex64]:
    """The kernel on every path. `logs` has a row for each precedent."""
    dice, terms, parts = paths.dice, np.array([paths.walk], np.float32), []
    for first_path in range(0, paths.blocks * LANES, TILE_PATHS):
        noise = tiles.draws(dice, first_month, first_path).noise
        rows = logs.take(first_path // LANES + np.arange(len(noise)), axis=0, mode="wrap")
        parts.append(np.asarray(tiles.programs(dice).follow(noise, rows, terms)))
    return np.concatenate(parts)[: paths.blocks].ravel()


def lows_and_falls(paths: PrecedentPaths) -> tuple[Floats, Floats]:
    """Each path's lowest price, today's being 1, and its lowest as a share of its own peak."""
    ends = _follow(paths, trend(paths, paths.dice.months))
    return np.exp(np.minimum(ends.real, 0)), np.exp(ends.imag)


def lows_within(paths: PrecedentPaths, months: int) -> Floats:
    logs = trend(paths, paths.dice.months).copy()
    logs[:, months:] = _IGNORED
    return np.exp(np.minimum(_follow(paths, logs).real, 0))


def lows_against(paths: PrecedentPaths, bar: NDArray[np.float64]) -> Floats:
    """Each path's lowest ratio of its price to `bar`, which has a value for each month."""
    logs = np.where(bar > 0, trend(paths, paths.dice.months) - np.log(np.maximum(bar, 1e-9)), _IGNORED)
    return np.exp(np.minimum(_follow(paths, logs.astype(np.float32)).real, 10))


@lru_cache(64)
def _walked(paths: PrecedentPaths, month: int) -> Floats:
    """Where the local walk alone stands after `month` months: its low, with every other month ignored."""
    total = np.zeros(paths.blocks * LANES, np.float32)
    for first_month in range(0, month, paths.dice.months):
        logs = np.full((1, paths.dice.months), _IGNORED, np.float32)
        logs[0, min(month - first_month, paths.dice.months) - 1] = 0
        total += _follow(paths, logs, first_month).real
    return total


def prices_after(paths: PrecedentPaths, month: int) -> Floats:
    walked = _walked(paths._replace(packed=""), month).reshape(-1, paths.precedents, LANES)
    logs = trend(paths, max(month, paths.dice.months))[:, month - 1, None]
    prices: Floats = np.exp(walked + logs).ravel()
    return prices
