"""Runs the kernel one tile of paths at a time, on stored draws. JAX is loaded by the first call that needs it."""

import math
import threading
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hdis_services.montecarlo.scenario import Dice, Scenario

if TYPE_CHECKING:
    from jax import Array

    from hdis_services.montecarlo.compiled import Programs

Floats: TypeAlias = NDArray[np.float32]
Ends: TypeAlias = tuple[NDArray[np.complex64], NDArray[np.bool_]]  # a replay as it comes, and `Draws.struck`

TILE_PATHS = 10_000
LANES = 16  # paths in a block: one cache line a month
KEPT_DRAWS = 24  # 4.8 MB each at 60 months

compiling = threading.RLock()


class Bar(NamedTuple):
    """What a price is measured against. It starts at 1."""

    growth: float
    paydown: float
    following: float


PEAK = Bar(1, 0, 1)


class Draws(NamedTuple):
    noise: "Array | Floats"  # blocks x months x lanes, standard normal
    shock: "Array | Floats"  # the same shape: the summed rate of the shocks under way, NaN if there is none
    struck: NDArray[np.bool_]  # kinds x paths: whether that shock came at all


class PathTile(NamedTuple):
    price: Floats  # today's is 1
    lowest: Floats  # of price / bar, in any month
    struck: NDArray[np.bool_]


def _blocks(dice: Dice) -> int:
    return math.ceil(min(dice.paths, TILE_PATHS) / LANES)


def programs(dice: Dice) -> "Programs":
    with compiling:
        return compile_once((_blocks(dice), dice.months, LANES), len(dice.shocks))


@cache
def compile_once(shape: tuple[int, int, int], kinds: int) -> "Programs":
    from hdis_services.montecarlo.compiled import compile_for

    return compile_for(shape, kinds)


@lru_cache(KEPT_DRAWS)
def draws(dice: Dice, first_month: int, first_path: int) -> Draws:
    corner = np.array([dice.seed, first_month, first_path], np.uint32)
    shocks = np.array([(-math.log1p(-shock.chance), shock.rate, shock.months) for shock in dice.shocks], np.float32)
    pairs, shock, struck = programs(dice).draw(corner, shocks.T)
    # On a CPU this relabels the same memory. Inside the kernel, XLA would draw everything once for each half.
    noise = np.asarray(pairs).view(np.float32).reshape(shock.shape)
    return Draws(programs(dice).keep(noise), shock, np.asarray(struck))


def _terms(scenario: Scenario, bar: Bar) -> Floats:
    return np.array([scenario.drift, scenario.innovation, scenario.persistence, *bar], np.float32)


def _replay(dice: Dice, drawn: Draws, last_noise: Floats, terms: Floats) -> Ends:
    return np.asarray(programs(dice).replay(drawn.noise, drawn.shock, last_noise, terms)), drawn.struck


def _unpack(ends: Ends) -> PathTile:
    price, lowest = ends[0].real.flatten(), ends[0].imag.flatten()
    if lowest.min() <= 0:  # wild enough noise can take more than everything; such a path stays at nothing
        price[lowest <= 0] = lowest[lowest <= 0] = 0
    return PathTile(price, lowest, ends[1])


def _noise_after(scenario: Scenario, drawn: Draws, noise: Floats) -> Floats:
    """The noise in the tile's last month, which the next tile starts from."""
    for normal in np.asarray(drawn.noise).swapaxes(0, 1) if scenario.persistence else ():
        noise = scenario.persistence * noise + normal
    return noise


def _shortened(drawn: Draws, carried: Floats, months: int) -> Draws:
    """The first `months` alone, after idle ones. Testing for the end in the kernel would slow every replay."""
    idle = ((0, 0), (drawn.noise.shape[1] - months, 0), (0, 0))
    noise, shock = (np.pad(np.asarray(tile)[:, :months], idle) for tile in (drawn.noise, drawn.shock))
    noise[:, -months] += carried
    return Draws(noise, shock, drawn.struck)


def _starts(scenario: Scenario) -> Iterator[tuple[int, Floats]]:
    for first_path in range(0, scenario.dice.paths, TILE_PATHS):
        yield first_path, np.full((_blocks(scenario.dice), LANES), scenario.start / scenario.innovation, np.float32)


def run(scenario: Scenario, bar: Bar) -> PathTile:
    """Every path, over the policy's months."""
    return next(run_each([scenario], bar))


def run_each(scenarios: Sequence[Scenario], bar: Bar) -> Iterator[PathTile]:
    """The replays go back to back: each one empties the CPU's caches, which would slow any work in between."""
    plans = [(scenario.dice, _terms(scenario, bar), list(_starts(scenario))) for scenario in scenarios]
    results = [
        (dice, [_replay(dice, draws(dice, 0, first), noise, terms) for first, noise in starts])
        for dice, terms, starts in plans
    ]
    for dice, ends in results:
        parts = list(map(_unpack, ends))
        if dice.paths == len(parts[0].price):
            yield parts[0]
        else:
            yield PathTile._make(
                np.concatenate(column, axis=-1)[..., : dice.paths] for column in zip(*parts, strict=True)
            )


def prices_after(scenario: Scenario, month: int) -> Floats:
    """The same paths, stopped before the policy's months are out or carried on past them."""
    dice, parts = scenario.dice, []
    for first_path, noise in _starts(scenario):
        price = np.ones(noise.size, np.float32)
        for first_month in range(0, month, dice.months):
            drawn = draws(dice, first_month, first_path)
            if month - first_month < dice.months:
                drawn, noise = _shortened(drawn, scenario.persistence * noise, month - first_month), 0 * noise
            price *= _unpack(_replay(dice, drawn, noise, _terms(scenario, PEAK))).price
            if first_month + dice.months < month:
                noise = _noise_after(scenario, drawn, noise)
        parts.append(price)
    return np.concatenate(parts)[: dice.paths]


def lows_within(scenario: Scenario, months: int) -> Floats:
    """The lowest price of each path in the first tile, within the first months of it. Today's is 1."""
    dice, (_, noise) = scenario.dice, next(_starts(scenario))
    drawn = _shortened(draws(dice, 0, 0), scenario.persistence * noise, min(months, dice.months))
    return _unpack(_replay(dice, drawn, 0 * noise, _terms(scenario, Bar(1, 0, 0)))).lowest[: dice.paths]
