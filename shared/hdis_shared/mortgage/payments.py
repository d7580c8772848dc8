"""A fixed-rate mortgage's payment and balance, per dollar of loan. Rates are in percent."""

from collections.abc import Iterable
from typing import TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]


def _growth(rate_pct: ArrayLike) -> Floats:
    """The log of a month's growth. Canadian fixed rates compound twice a year."""
    # The floor makes the annuity formulas reach their limit at a rate of 0 instead of dividing by it.
    growth: Floats = np.maximum(np.log1p(np.asarray(rate_pct, dtype=np.float64) / 200) / 6, 1e-100)
    return growth


def monthly_rate(rate_pct: float) -> float:
    return float(np.expm1(_growth(rate_pct)))


@overload
def payment_factor(rate_pct: float, years: float) -> float: ...
@overload
def payment_factor(rate_pct: Floats, years: float) -> Floats: ...
def payment_factor(rate_pct: float | Floats, years: float) -> float | Floats:
    """The monthly payment per dollar of loan. A missing rate (NaN) gives NaN."""
    growth = _growth(rate_pct)
    factor: Floats = np.expm1(growth) / -np.expm1(-12 * years * growth)
    return factor if isinstance(rate_pct, np.ndarray) else float(factor)


def balance_factors(rate_pct: float, years: float, months: int) -> Floats:
    """What is still owed per dollar of loan after each of the first `months` payments."""
    growth = _growth(rate_pct)
    left = np.maximum(12 * years - np.arange(1, months + 1), 0)
    owed: Floats = np.expm1(-left * growth) / np.expm1(-12 * years * growth)
    return owed


def amortize(balance: float, years: int, months: int, terms: Iterable[tuple[int, float]]) -> tuple[Floats, float]:
    """Each of the first `months` payments, and the balance after them. A term is its months and its rate."""
    paid, start = np.zeros(months), 0
    for length, rate in terms:
        left = 12 * years - start
        if left <= 0 or start >= months:
            break
        if len(term := paid[start : start + min(length, left)]):
            term[:] = balance * payment_factor(rate, left / 12)
            balance *= float(balance_factors(rate, left / 12, len(term))[-1])
        start += length
    return paid, balance
