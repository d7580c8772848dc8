"""Seasonal adjustment by ratio to a moving average."""

import numpy as np

from hdis_shared.data.dataset import Floats

_CENTRED_2X12 = np.array([0.5, *[1.0] * 11, 0.5]) / 12
_HALF = 6


def adjust(values: Floats) -> Floats:
    """Remove the calendar from at least 24 consecutive positive monthly values.

    A month's factor is the median of its log ratios, which one wild spring cannot drag.
    """
    ratios = np.log(values[_HALF:-_HALF] / np.convolve(values, _CENTRED_2X12, "valid"))
    table = np.full(-(-values.size // 12) * 12, np.inf)
    table[_HALF : _HALF + ratios.size] = ratios
    # One column for each calendar month. Sorting sends the padding last, and is far quicker than nanmedian.
    ranked = np.sort(table.reshape(-1, 12), axis=0)
    counts, columns = np.isfinite(ranked).sum(axis=0), np.arange(12)
    factors = (ranked[(counts - 1) // 2, columns] + ranked[counts // 2, columns]) / 2
    seasons: Floats = np.exp(factors - factors.mean())[np.arange(values.size) % 12]
    return values / seasons
