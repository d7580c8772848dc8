"""The past markets most like one of today's, and what followed in them. Changes are fractions, negative for a loss."""

import base64

import numpy as np
from numpy.typing import NDArray

from hdis_shared.base.frozen import Frozen

QUARTERS_AFTER = 20  # that a precedent is followed for
_UNIT = 1e-4  # of a packed change in log price


class Precedent(Frozen):
    country: str
    code: str
    quarter: str  # like 1981-Q3
    fall_from_peak: float  # by that quarter
    # The next five years, against that quarter's price.
    low: float
    low_months: int  # how long the low took; 0 if prices never fell
    after_five_years: float


class PrecedentBasis(Frozen):
    """What the paths rest on."""

    count: int
    chosen_from: int
    countries: int
    episodes: int  # quarters of one country within five years of each other count as one
    first_quarter: str
    last_quarter: str
    synthetic: bool
    nearest: tuple[Precedent, ...]  # each in another country


class Precedents(Frozen):
    basis: PrecedentBasis
    packed: str  # by `pack`: a tenth the cost of 3,000 numbers in every event, and a key for caches


def pack(changes: NDArray[np.float64]) -> str:
    """`changes` has a row for each precedent: its log price in each later quarter, less that of its own."""
    return base64.b64encode((changes / _UNIT).round().clip(-32_767, 32_767).astype("<i2").tobytes()).decode()


def unpack(packed: str) -> NDArray[np.float64]:
    return np.frombuffer(base64.b64decode(packed), "<i2").reshape(-1, QUARTERS_AFTER) * _UNIT
