"""The pure functions that JAX compiles: one makes a tile of draws, and two walk prices through it.

A tile is a fixed number of months by a fixed number of paths. More paths, or a longer stay, take more tiles and never
another compilation. It is stored as blocks x months x lanes, so that a few paths' months lie together in memory and
a replay reads straight through.

XLA gives each fused loop one output, and repeats shared work for a second. So pairs of results travel as the two
parts of one complex number.
"""

from collections.abc import Sequence

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from hdis_services.montecarlo.normal import normal_pair, uniform
from hdis_services.montecarlo.threefry import threefry

_WORD = 32  # months in one word of a shock's calendar


def draw(corner: Array, shocks: Array, *, shape: tuple[int, int, int]) -> tuple[Array, Array, Array]:
    """The parts of a `tiles.Draws`, with each block's noise in one row, two neighbouring paths to a complex number.

    `corner` is the seed, and the tile's first month and path. `shocks` has rows of intensity, rate and length.
    """
    (seed, first_month, first_path), (blocks, months, lanes) = corner, shape
    # A block's months and pairs are one axis here: its eight pairs alone would fill half of a 512-bit vector.
    pairs = lanes // 2
    block, cell = (lax.broadcasted_iota(np.uint32, (blocks, months * pairs), axis) for axis in range(2))
    counter = (first_month + cell // pairs, first_path + block * pairs + cell % pairs)
    noise = normal_pair(*threefry((seed, jnp.uint32(0)), *counter))

    calendar = _calendar(seed, first_month, first_path + lax.iota(np.uint32, blocks * lanes), shocks, months)
    month = lax.broadcasted_iota(np.uint32, shape, 1)
    active = [_is_set(words, month) for words in calendar.reshape(*calendar.shape[:2], blocks, 1, lanes)]
    rate = sum(jnp.where(on, rate, 0) for on, rate in zip(active, shocks[1], strict=True))
    return noise, jnp.where(sum(active) > 0, rate, jnp.nan), (calendar != 0).any(axis=1)


def _is_set(words: Array, bit: Array) -> Array:
    word = words[0]
    for index in range(1, len(words)):
        word = jnp.where(bit < index * _WORD, word, words[index])
    return (word >> (bit % _WORD)) & 1 == 1


def _calendar(seed: Array, first_month: Array, path: Array, shocks: Array, months: int) -> Array:
    """One bit for each month that a shock is under way: kinds x words x paths.

    Shocks are rare, so this draws the wait for each path's next one, and then its kind, instead of a coin for every
    month and kind. The two are the same Poisson process. A start during a shock of the same kind restarts its clock.
    """
    intensity, _, length = shocks[:, :, None, None]
    below = jnp.stack([sum(intensity[:kind], jnp.zeros((1, 1))) for kind in range(len(intensity) + 1)])
    total = jnp.maximum(below[-1, 0], 1e-30)  # with every shock switched off, the wait outlasts any stay
    edges = np.minimum(np.arange(0, months + _WORD, _WORD, dtype=np.int32), months)[:, None]
    low, high, end = edges[:-1], edges[1:], (first_month + months).astype(np.float32)

    def before(month: Array) -> Array:
        bits = (jnp.clip(month, low, high) - low).astype(np.uint32)
        return jnp.left_shift(np.uint32(1), bits) - 1  # a shift by the whole word gives 0, and so all ones

    def next_shock(state: tuple[Array, Array, Array]) -> tuple[Array, Array, Array]:
        turn, last, calendar = state
        start, pick = last.real.astype(np.int32) - first_month.astype(np.int32), last.imag
        this_kind = (below[:-1] <= pick) & (pick < below[1:])
        calendar |= jnp.where(this_kind, before(start + length.astype(np.int32)) & ~before(start), 0)
        wait, kind = threefry((seed, turn), jnp.zeros_like(path), path)
        time = jnp.minimum(last.real - jnp.log(uniform(wait)) / total, end)
        return turn + 1, lax.complex(time, uniform(kind) * total), calendar

    # Each turn marks the shock that the turn before drew. The first has none, so its pick matches no kind.
    none = jnp.full(path.shape, -1j, np.complex64)
    empty = jnp.zeros((len(intensity), len(low), len(path)), np.uint32)
    return lax.while_loop(lambda state: state[1].real.min() < end, next_shock, (jnp.uint32(1), none, empty))[2]


def replay(noise: Array, shock: Array, last_noise: Array, terms: Array) -> Array:
    """Each path's last price, and the lowest that its price fell to as a share of a moving bar. Both start at 1.

    `terms` is the drift, innovation and persistence, and the bar's growth, paydown and following. A bar that follows
    the price up is its peak; one that grows and is paid down is a loan. Noise is counted in innovations.
    """
    drift, innovation, persistence, growth, paydown, following = terms

    @jax.jit  # traced once, however many months call it
    def step(walk: tuple[Array, ...], normal: Array, rate: Array) -> tuple[Array, ...]:
        carried, price, bar, lowest = walk
        carried = persistence * carried + normal
        change = lax.select(rate != rate, lax.broadcast(drift, rate.shape), rate) + innovation * carried
        price = price * change + price
        bar, followed = growth * bar - paydown, following * price
        bar = lax.select(bar > followed, bar, followed)  # cheaper than maximum, which looks for NaN
        return carried, price, bar, _lower(lowest, price / bar)

    # Unrolled, all the months fuse into one loop over paths, whose state never leaves the registers.
    ones = jnp.ones_like(last_noise)[:, None]
    walk = (last_noise[:, None], ones, ones, ones * jnp.inf)
    for normal, rate in zip(_by_month(noise), _by_month(shock), strict=True):
        walk = step(walk, normal, rate)
    return lax.complex(walk[1], walk[3])[:, 0]


def follow(noise: Array, trend: Array, terms: Array) -> Array:
    """Each path's lowest log price, and its deepest fall from a peak. The price is a trend plus a random walk.

    `trend` is blocks x months, in logs. `terms` holds the walk's monthly deviation.
    """

    @jax.jit
    def step(state: tuple[Array, ...], normal: Array, level: Array) -> tuple[Array, ...]:
        walked, peak, lowest, deepest = state
        walked += normal
        price = deviation * walked + level
        peak = lax.select(peak > price, peak, price)
        fall = price - peak
        return walked, peak, lax.select(lowest < price, lowest, price), lax.select(deepest < fall, deepest, fall)

    deviation, zeros = terms[0], jnp.zeros_like(noise[:, :1])
    state = (zeros, zeros, zeros + jnp.inf, zeros)
    for normal, level in zip(_by_month(noise), _by_month(trend[..., None]), strict=True):
        state = step(state, normal, level)
    return lax.complex(state[2], state[3])[:, 0]


def _by_month(tile: Array) -> Sequence[Array]:
    """One split traces in half the time of a slice for each month, and every cold start traces."""
    return lax.split(tile, [1] * tile.shape[1], 1)


def _lower(a: Array, b: Array) -> Array:
    """The minimum in one instruction: positive floats sort as their bits do. If either is negative, so is this."""
    bits = lax.min(lax.bitcast_convert_type(a, np.int32), lax.bitcast_convert_type(b, np.int32))
    return lax.bitcast_convert_type(bits, np.float32)
