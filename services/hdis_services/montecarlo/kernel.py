"""The two pure functions that JAX compiles: one makes a tile of draws, the other walks prices through it.

A tile is a fixed number of months by a fixed number of paths. More paths, or a longer stay, take more tiles and never
another compilation. Arrays are month-major, so that each step reads one contiguous row.
"""

import math
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from hdis_services.montecarlo.threefry import threefry, uniform

_WORD = 32  # months in one word of a shock's calendar


class Draws(NamedTuple):
    noise: Array  # months x paths, standard normal
    shock: Array  # months x paths: the summed rate of the shocks under way, NaN if there is none
    struck: Array  # kinds x paths: whether that shock came at all


class Walk(NamedTuple):
    """Where each path stands."""

    noise: Array
    price: Array  # today's is 1
    peak: Array
    trough: Array  # the lowest that price / peak has been


def draw(corner: Array, shocks: Array, *, months: int, paths: int) -> Draws:
    """`corner` is the seed, and the tile's first month and path. `shocks` has rows of hazard, rate and length."""
    seed, first_month, first_path = corner
    month = lax.broadcasted_iota(np.uint32, (months, paths), 0)
    path = first_path + jnp.arange(paths, dtype=np.uint32)
    words, _ = threefry((seed, jnp.uint32(0)), first_month + month, jnp.broadcast_to(path, month.shape))
    noise = math.sqrt(2) * lax.erf_inv(2 * uniform(words) - 1)

    calendar = _calendar(seed, first_month, path, shocks, months)
    by_month = jnp.repeat(calendar, _WORD, axis=1)[:, :months]
    active = [(kind >> (month % _WORD)) & 1 == 1 for kind in by_month]
    rate = sum(jnp.where(on, rate, 0) for on, rate in zip(active, shocks[1], strict=True))
    shock = jnp.where(sum(active) > 0, rate, jnp.nan)
    return Draws(noise, shock, (calendar != 0).any(axis=1))


def _calendar(seed: Array, first_month: Array, path: Array, shocks: Array, months: int) -> Array:
    """One bit for each month that a shock is under way: kinds x words x paths.

    Shocks are rare, so this draws the geometric wait for each one's next start instead of a coin for every month.
    A start while the same shock is under way restarts its clock.
    """
    hazard, _, length = shocks[:, :, None]
    hazard = jnp.maximum(hazard, 1e-30)  # a shock that is switched off waits beyond any stay
    shape = (len(hazard), len(path))
    kind = lax.broadcasted_iota(np.uint32, shape, 0)
    edges = np.minimum(np.arange(0, months + _WORD, _WORD, dtype=np.float32), months)[:, None]
    low, high = edges[:-1], edges[1:]

    def before(month: Array) -> Array:
        bits = (jnp.clip(month[:, None], low, high) - low).astype(np.uint32)
        return jnp.left_shift(np.uint32(1), bits) - 1  # a shift by the whole word gives 0, and so all ones

    def next_start(state: tuple[Array, Array, Array]) -> tuple[Array, Array, Array]:
        turn, start, calendar = state
        words, _ = threefry((seed, turn), kind, jnp.broadcast_to(path, shape))
        start += 1 + jnp.floor(jnp.log(uniform(words)) / jnp.log1p(-hazard))
        return turn + 1, start, calendar | (before(start + length) & ~before(start))

    start = jnp.full(shape, -1 - first_month.astype(np.float32))
    empty = jnp.zeros((shape[0], len(low), shape[1]), np.uint32)
    return lax.while_loop(lambda state: state[1].min() < months, next_start, (jnp.uint32(1), start, empty))[2]


def replay(noise: Array, shock: Array, market: Array, start: Walk) -> tuple[Walk, Array]:
    """The end of each path, and its price in every month. `market` is the drift, innovation and persistence."""
    drift, innovation, persistence = market

    def step(walk: Walk, drawn: tuple[Array, Array]) -> tuple[Walk, Array]:
        normal, rate = drawn
        noise = persistence * walk.noise + innovation * normal
        growth = 1 + jnp.where(jnp.isnan(rate), drift, rate) + noise
        price = walk.price * jnp.maximum(growth, 0)
        peak = jnp.maximum(walk.peak, price)
        return Walk(noise, price, peak, jnp.minimum(walk.trough, price / peak)), price

    return lax.scan(step, start, (noise, shock))
