"""The turn in every month of a market. Decisions and `hdis evidence` both read it from here."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hdis_shared.data.dataset import Floats, Ints
from hdis_shared.model.turn import STATES, TurnState
from hdis_shared.policy.schema import TurnPolicy
from hdis_shared.rulebook.year_on_year import year_on_year

Flags = NDArray[np.bool_]

_NEVER = -(10**6)  # the place of a month that there has not been


class Turns(NamedTuple):
    """Each array has an entry for each month, which depends on no later month. An unknown figure is NaN."""

    slope: Floats
    price_change: Floats
    listings_change: Floats
    rate_change: Floats
    fall: Floats  # from the running peak
    prices: Flags  # the three signs
    supply: Flags
    rates: Flags
    known: Flags  # every sign that is not skipped could be worked out
    correction: Flags
    months_held: Ints
    months_left: Ints  # while open: after this one, if nothing confirms it again and nothing breaks it
    open: Flags
    codes: Ints  # places in `STATES`

    def state(self, at: int) -> TurnState:
        return STATES[int(self.codes[at])]


def read_turns(
    price: Floats,
    listings: Floats | None,
    policy_rate: Floats | None,
    method: TurnPolicy,
    least_months: int | None = None,
) -> Turns:
    """The arrays cover the same consecutive months, and `price` is seasonally adjusted.

    A series that is None is skipped, so its sign counts as holding. Where a value is NaN, its sign does not hold,
    unless `least_months` of listings can still be compared.
    """
    unknown = np.full(price.size, np.nan)
    slope = _settled(_sums(price / _earlier(price, 1) - 1, method.window_months) / method.window_months)
    price_change = _settled(price / _earlier(price, method.price_months) - 1)
    fall = _settled(price / np.fmax.accumulate(price) - 1)
    prices = (slope >= method.slope_min) & (price_change >= 0)
    known = ~np.isnan(slope + price_change)

    listings_change, rate_change = unknown, unknown
    supply = rates = np.ones(price.size, dtype=np.bool_)
    if listings is not None:
        listings_change = _settled(year_on_year(listings, method.window_months, least_months).change)
        supply, known = listings_change <= method.listings_change_max, known & ~np.isnan(listings_change)
    if policy_rate is not None:
        rate_change = _settled(policy_rate - _earlier(policy_rate, method.rate_months))
        rates, known = rate_change <= method.rate_rise_max, known & ~np.isnan(rate_change)

    month = np.arange(price.size)
    correction_ends = _last(fall <= method.correction_fall) + method.correction_months
    correction = month < correction_ends
    months_held = month - np.maximum(_last(~(prices & supply & rates)), -1)
    confirmed = _last(correction & (months_held >= method.confirm_months))
    broken = _last((slope < method.break_slope) | (price_change < method.break_fall) | ~correction)
    is_open = (month - confirmed < method.open_months) & (confirmed > broken)
    left = np.minimum(confirmed + method.open_months, correction_ends) - 1 - month
    codes = np.select(
        [is_open, ~correction, months_held > 0],
        [STATES.index(state) for state in ("open", "no_correction", "first_month")],
        STATES.index("waiting"),
    )
    figures = (slope, price_change, listings_change, rate_change, fall)
    return Turns(*figures, prices, supply, rates, known, correction, months_held, left, is_open, codes)


def _earlier(values: Floats, months: int) -> Floats:
    return np.concatenate([np.full(months, np.nan), values])[: values.size]


def _sums(values: Floats, months: int) -> Floats:
    """Of each month and those just before it."""
    total = values.astype(np.float64)
    for back in range(1, months):
        total += _earlier(values, back)
    return total


def _last(flags: Flags) -> Ints:
    """The place of the latest flagged month, up to each month."""
    return np.maximum.accumulate(np.where(flags, np.arange(flags.size), _NEVER))


def _settled(values: Floats) -> Floats:
    """As `settle` does, so that a value on a threshold compares as equal to it."""
    return values.round(9) + 0.0
