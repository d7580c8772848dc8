"""Which sales may be compared with a home, and how unlike it each is."""

import numpy as np
from numpy.typing import NDArray

from hdis_services.journey.value.table import Floats, Ints, Table
from hdis_shared.property.sales import Likeness

WINDOW_DAYS = 540
FEWEST = 3
POOL = 200  # the sales whose prices may move the adjustments
# One unit of unlikeness is any of these. A difference that is not known counts as one unit.
KILOMETRES, SIZE_RATIO, LOT_RATIO, YEARS, DAYS, BEDROOMS = 1.0, 0.2, 0.5, 15.0, 180.0, 1.0
ELSEWHERE = 3.0  # units, for another place when there are no coordinates
Mask = NDArray[np.bool_]
_AT_ONCE = 100_000  # pairs; more would fall out of the processor's cache


def same_home(home: Table, sales: Table) -> Mask:
    same: Mask = (home.id == sales.id) & (home.id > 0) | (home.address == sales.address) & (home.address > 0)
    return same


def eligible(home: Table, sales: Table) -> Mask:
    """A sale that names no class is taken to be of the home's, as in a list that an agent chose for it."""
    alike = (home.segment == sales.segment) | (home.segment == 0) | (sales.segment == 0)
    timely = (sales.day < home.day) & (sales.day >= home.day - WINDOW_DAYS)
    allowed: Mask = alike & timely & ~same_home(home, sales)
    return allowed


def _gap(mine: Floats, theirs: Floats, unit: float) -> Floats:
    gap: Floats = np.abs(mine / unit - theirs / unit)
    return gap


def _known(gap: Floats, otherwise: Floats | float = 1.0) -> Floats:
    np.copyto(gap, otherwise, where=np.isnan(gap))
    return gap


def unlikeness(home: Table, sales: Table, weights: Likeness) -> Floats:
    distance = np.sqrt((home.north - sales.north) ** 2 + (home.east - sales.east) ** 2) / KILOMETRES
    if np.isnan(distance).any():
        elsewhere = (home.place != sales.place) & (home.place > 0) & (sales.place > 0)
        _known(distance, np.where(elsewhere, ELSEWHERE, 1.0))
    size = _gap(home.size, sales.size, SIZE_RATIO)
    if np.isnan(size).any():
        _known(size, _known(_gap(home.bedrooms, sales.bedrooms, BEDROOMS)))
    return (
        weights.distance * distance
        + weights.size * size
        + weights.lot * _known(_gap(home.lot, sales.lot, LOT_RATIO))
        + weights.age * _known(_gap(home.age, sales.age, YEARS))
        + weights.recency * _gap(home.day, sales.day, DAYS)
    )


def nearest(homes: Table, sales: Table, weights: Likeness, most: int = POOL) -> tuple[Ints, Floats]:
    """For each home, rows of `sales` from the most alike, and their unlikeness. It is infinite where they run out.

    `sales` is in order of date, and no price is read.
    """
    most = min(most, len(sales))
    rows, gaps = np.zeros((len(homes), most), dtype=np.int64), np.full((len(homes), most), np.inf)
    step = max(1, _AT_ONCE // max(1, len(sales)))
    for start in range(0, len(homes), step):
        some = homes[start : start + step, None]
        first, last = map(int, np.searchsorted(sales.day, [some.day.min() - WINDOW_DAYS, some.day.max()]))
        if first == last:
            continue
        earlier, count = sales[first:last], min(most, last - first)
        gap = np.where(eligible(some, earlier), unlikeness(some, earlier, weights), np.inf)
        best = np.sort(np.argpartition(gap, count - 1, axis=1)[:, :count], axis=1)
        best = np.take_along_axis(best, np.take_along_axis(gap, best, 1).argsort(axis=1, kind="stable"), 1)
        rows[start : start + step, :count] = best + first
        gaps[start : start + step, :count] = np.take_along_axis(gap, best, 1)
    return rows, gaps
