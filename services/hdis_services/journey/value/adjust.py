"""Adjusting comparables to a home, and the range that their disagreement earns. It works on many homes at once."""

from typing import NamedTuple

import numpy as np

from hdis_services.journey.value.table import Floats, Table
from hdis_shared.property.sales import FEATURES, Feature

MOST_COMPARABLES = 12
# What one unit more does to the log of a price, and how far that may be off in a given neighbourhood.
DEFAULTS: dict[Feature, tuple[float, float]] = {
    "date": (0.0, 0.06),  # a year later
    "size": (0.55, 0.15),  # 10% more floor area adds about 5.4%
    "lot": (0.08, 0.05),
    "bedrooms": (0.01, 0.02),
    "bathrooms": (0.03, 0.03),
    "age": (0.002, 0.002),  # built a year later
    "parking": (0.03, 0.02),
}
NOISE = 0.15  # of one sale's log price, about a neighbourhood's rule
# These were set on King County's sales before March 2015, and on none of those that the manual scores.
SHARPNESS = 3.0  # a comparable one unit less alike counts a twentieth as much
USUAL_SPREAD, USUAL_COUNT = 0.13, 4.0  # a few comparables that agree may agree by chance
Z_80 = 1.2816
THIN_TABLE = 2.0  # with n sales the range is wider by the root of 1 + THIN_TABLE / n


class Appraisal(NamedTuple):
    """A row for each home. `steps` are in logs: home by comparable by feature, NaN where one cannot be made."""

    weights: Floats
    steps: Floats
    estimate: Floats
    low: Floats
    high: Floats


def _differences(homes: Table, pool: Table) -> Floats:
    """The home less each sale. Where the benchmark has moved the price for time, no trend is left to fit."""
    years = np.where(np.isnan(homes.benchmark - pool.benchmark), (homes.day - pool.day) / 365.25, 0.0)
    return np.stack([years, *(getattr(homes, name) - getattr(pool, name) for name in FEATURES[1:])], axis=-1)


def _effects(differences: Floats, prices: Floats, used: Floats) -> Floats:
    """A ridge regression that shrinks toward the defaults, so a table moves them as far as its size justifies."""
    usual, doubt = np.array([DEFAULTS[name] for name in FEATURES]).T
    known = ~np.isnan(differences) & (used[..., None] > 0)
    filled = np.where(known, differences, 0.0)
    mean = filled.sum(axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
    x = (mean - filled) * known
    y = (prices - (prices * used).sum(axis=1, keepdims=True) / used.sum(axis=1, keepdims=True)) * used - x @ usual
    across = x.transpose(0, 2, 1)
    moved = np.linalg.solve(across @ x + np.diag((NOISE / doubt) ** 2), across @ y[..., None])[..., 0]
    effects: Floats = usual + moved
    return effects


def appraise(homes: Table, pool: Table, gaps: Floats) -> Appraisal:
    """`pool` holds each home's sales from the most alike, and `gaps` their unlikeness. Each home needs a few."""
    homes, used = homes[:, None], np.isfinite(gaps).astype(float)
    market = np.nan_to_num(homes.benchmark - pool.benchmark)
    differences = _differences(homes, pool)
    effects = _effects(differences, np.where(used > 0, pool.log_price + market, 0.0), used)

    top = slice(None), slice(MOST_COMPARABLES)
    steps = differences[top] * effects[:, None, :]
    steps[..., 0] += market[top]
    adjusted = np.where(used[top] > 0, pool.log_price[top] + np.nansum(steps, axis=-1), 0.0)
    weights = np.exp(-SHARPNESS * (gaps[top] - gaps[:, :1]))
    weights /= weights.sum(axis=1, keepdims=True)
    estimate = (weights * np.exp(adjusted)).sum(axis=1)

    count = 1 / (weights**2).sum(axis=1)
    scatter = (weights * (adjusted - np.log(estimate)[:, None]) ** 2).sum(axis=1) * count
    spread = np.sqrt((USUAL_COUNT * USUAL_SPREAD**2 + scatter) / (USUAL_COUNT + count - 1))
    reach = Z_80 * spread * np.sqrt((1 + 1 / count) * (1 + THIN_TABLE / used.sum(axis=1)))
    return Appraisal(weights, steps, estimate, estimate * np.exp(-reach), estimate * np.exp(reach))
