"""Adjusting comparables to a home, and the range that their disagreement earns. It works on many homes at once.

The constants here and in `likeness` were set on GTA sales before March 2020, and King County's before March 2015.
"""

from typing import NamedTuple

import numpy as np

from hdis_services.journey.value.likeness import FEWEST, NEXT_DOOR_KM, Neighbours, apart, tax_gap
from hdis_services.journey.value.table import Floats, Ints, Mask, SalesTable
from hdis_shared.property.sales import FEATURES, Feature

MOST_COMPARABLES = 12
# What one unit more does to the log of a price, how far that may be off in a neighbourhood, and the most units.
DEFAULTS: dict[Feature, tuple[float, float, float]] = {
    "date": (0.0, 0.1, 2),  # a year later
    "size": (0.5, 0.15, 2),  # 10% more floor area adds about 4.9%
    "lot": (0.07, 0.04, 2),
    "bedrooms": (0.02, 0.015, 4),
    "den": (0.015, 0.015, 1),
    "bathrooms": (0.03, 0.015, 4),
    "age": (0.003, 0.0015, 40),  # built a year later
    "parking": (0.03, 0.02, 2),
    "tax": (0.4, 0.1, 0.4),  # beyond what the features above explain; a new home may be taxed on its land alone
    "fee": (-0.07, 0.04, 0.4),  # for each square foot
}
_USUAL, _DOUBT, _MOST = np.array([DEFAULTS[name] for name in FEATURES]).T
LEAST_NOISE = 0.06  # of one sale's log price, about a neighbourhood's rule
SHARPNESS = 3.0  # a comparable one unit less alike counts a twentieth as much
POOL_SHARPNESS = 0.6  # likewise, in moving the adjustments
OUT_OF_LINE, WILDLY_OUT, OUT_IN_SPREADS = np.log(1.6), np.log(3), 4.0
_MEDIAN_TO_SPREAD = 1.48
# The range blends the comparables' own scatter with what is usual for comparables so unlike the home. What is usual
# grows with the adjustments, with the log of the distance, without a tax to go by, and without a floor area either.
BASE_REACH, PER_ADJUSTMENT, PER_DISTANCE, UNTAXED, UNSIZED = 0.013, 0.52, 0.003, 0.04, 0.05
USUAL_COUNT = 5.0  # what is usual counts as much as this many comparables
PER_SCATTER = 1.5
NARROWEST = np.log(1.05)  # however well the comparables agree, they do not show this home's condition


class Appraisal(NamedTuple):
    """A row for each home. `steps` are in logs: home by comparable by feature, NaN where one cannot be made."""

    taken: Ints  # positions among the neighbours; one with no weight only fills its row
    weights: Floats
    steps: Floats
    out_of_line: Floats  # for each neighbour that was set aside, its adjusted price over the others'; else NaN
    estimate: Floats
    low: Floats
    high: Floats


def _differences(homes: SalesTable, pool: SalesTable, market: Floats) -> Floats:
    """The home less each sale. Where the benchmark has moved the price for time, no trend is left to fit."""
    years = np.where(np.isnan(market), (homes.day - pool.day) / 365.25, 0.0)
    plain = np.stack([years, *(getattr(homes, name) - getattr(pool, name) for name in FEATURES[1:-2])], axis=-1)
    plain = np.clip(plain, -_MOST[:-2], _MOST[:-2])
    tax = tax_gap(homes, pool) - np.nan_to_num(plain) @ _USUAL[:-2]
    fee = homes.fee - pool.fee - (homes.size - pool.size)
    differences: Floats = np.clip(np.concatenate([plain, np.stack([tax, fee], axis=-1)], axis=-1), -_MOST, _MOST)
    return differences


def _median(values: Floats, used: Mask) -> Floats:
    ordered, count = np.sort(np.where(used, values, np.inf), axis=1), used.sum(axis=1, keepdims=True)
    middle: Floats = (np.take_along_axis(ordered, (count - 1) // 2, 1) + np.take_along_axis(ordered, count // 2, 1)) / 2
    return middle


def _screen(prices: Floats, near: Neighbours) -> tuple[Floats, Floats]:
    """How far each sale that is out of line lies from the most alike, and the spread of those.

    A sale in an inner ring may differ from the rest for that very reason, so it has to be further out.
    """
    used, top = np.isfinite(near.gaps), np.s_[:, :MOST_COMPARABLES]
    off = prices - _median(prices[top], used[top])
    spread = _MEDIAN_TO_SPREAD * _median(np.abs(off[top]), used[top])
    inner = near.rings < np.where(used[top], near.rings[top], 0).max(axis=1, keepdims=True)
    limit = np.clip(OUT_IN_SPREADS * spread, np.where(inner, WILDLY_OUT, OUT_OF_LINE), WILDLY_OUT)
    out = used & (np.abs(off) > limit) & (used.sum(axis=1, keepdims=True) >= FEWEST)
    out &= (used & ~out).any(axis=1, keepdims=True)
    return np.where(out, np.exp(off), np.nan), spread


def _effects(differences: Floats, prices: Floats, weights: Floats, noise: Floats) -> Floats:
    """A ridge regression that shrinks toward the defaults, so a table moves them as far as its size justifies.

    `prices` are adjusted by the defaults already.
    """
    share = weights / weights.sum(axis=1, keepdims=True)
    x = differences - share[:, None, :] @ differences
    y = (prices * share).sum(axis=1, keepdims=True) - prices
    across = (x * weights[..., None]).transpose(0, 2, 1)
    ridge = np.eye(len(_DOUBT)) * (noise[..., None] / _DOUBT) ** 2
    effects: Floats = _USUAL + np.linalg.solve(across @ x + ridge, across @ y[..., None])[..., 0]
    return effects


def _reach(weights: Floats, off: Floats, steps: Floats, kilometres: Floats) -> Floats:
    """Half the range, in logs. A few comparables that agree may agree by chance, so what is usual counts too."""
    untaxed, unsized = (np.isnan(steps[..., FEATURES.index(name)]) for name in ("tax", "size"))
    unlike = PER_ADJUSTMENT * np.nansum(np.abs(steps), axis=-1) + PER_DISTANCE * np.log1p(kilometres / NEXT_DOOR_KM)
    usual = BASE_REACH + (weights * (unlike + untaxed * (UNTAXED + UNSIZED * unsized))).sum(axis=1)
    count = 1 / (weights**2).sum(axis=1)
    scatter = PER_SCATTER**2 * count * (weights * off**2).sum(axis=1)
    variance = (USUAL_COUNT * usual**2 + scatter) / (USUAL_COUNT + count - 1) * (1 + 1 / count)
    reach: Floats = np.maximum(np.sqrt(variance), NARROWEST)
    return reach


def appraise(homes: SalesTable, pool: SalesTable, near: Neighbours, market: Floats) -> Appraisal:
    """`pool` holds each home's neighbours, and `market` the benchmark's move since each sold. A home needs one."""
    differences = _differences(homes[:, None], pool, market)
    known, dated = np.nan_to_num(differences), pool.log_price + np.nan_to_num(market)
    roughly = dated + known @ _USUAL
    out_of_line, spread = _screen(roughly, near)
    gaps = np.where(np.isnan(out_of_line), near.gaps, np.inf)
    beyond = gaps - gaps.min(axis=1, keepdims=True)
    effects = _effects(known, roughly, np.exp(-POOL_SHARPNESS * beyond), np.hypot(spread, LEAST_NOISE))

    taken = np.isinf(gaps).argsort(axis=1, kind="stable")[:, :MOST_COMPARABLES]
    top = np.arange(len(taken))[:, None], taken
    steps = differences[top] * effects[:, None, :]
    steps[..., 0] += np.nan_to_num(market[top])
    adjusted = pool.log_price[top] + np.nansum(steps, axis=-1)
    weights = np.exp(-SHARPNESS * beyond[top])
    weights /= weights.sum(axis=1, keepdims=True)
    estimate = (weights * np.exp(adjusted)).sum(axis=1)
    reach = _reach(weights, adjusted - np.log(estimate)[:, None], steps, apart(homes[:, None], pool[top])[0])
    return Appraisal(taken, weights, steps, out_of_line, estimate, estimate * np.exp(-reach), estimate * np.exp(reach))
