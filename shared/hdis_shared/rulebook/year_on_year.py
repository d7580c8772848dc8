"""Recent months against the same months a year earlier, over those that are stored in both years."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hdis_shared.data.dataset import Floats


class YearOnYear(NamedTuple):
    """An entry for each month. The sums are NaN where too few months compare."""

    now: Floats
    before: Floats
    compared: NDArray[np.bool_]  # for each month, which of its window's months, oldest first

    @property
    def change(self) -> Floats:
        return self.now / self.before - 1


def year_on_year(values: Floats, window: int, least: int | None = None) -> YearOnYear:
    """`values` are consecutive months, NaN where missing. `least` of the window must compare: by default, all.

    Months before a series begins count as a gap only for the last month. Looking back, they are no part of its history.
    """
    # A small area can have a month of none. Counting it as one keeps the ratios finite.
    padded = np.concatenate([np.full(window + 11, np.nan), np.maximum(values, 1.0)])
    windows = sliding_window_view(padded, window)
    now, before = windows[12:], windows[:-12]
    compared = ~np.isnan(now + before)
    enough = compared.sum(axis=1) >= min(least or window, window)
    enough[:-1] &= np.logical_or.accumulate(~np.isnan(before[:-1, 0]))
    sums = (np.where(enough, np.sum(year, axis=1, where=compared), np.nan) for year in (now, before))
    return YearOnYear(next(sums), next(sums), compared)
