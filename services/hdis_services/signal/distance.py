"""How far the turn is: when it would open if prices went flat, and what next month must reach for each sign."""

import math

import numpy as np

from hdis_shared.base.frozen import settle
from hdis_shared.data.dataset import Floats
from hdis_shared.policy.schema import TurnPolicy
from hdis_shared.rulebook.turn import read_turns


def months_if_flat(price: Floats, months_held: int, method: TurnPolicy) -> int | None:
    """Until the turn would open, with the other two signs holding from next month. None if it never would."""
    ahead = max(method.window_months, method.price_months) + method.confirm_months
    flat = read_turns(np.append(price, np.full(ahead, price[-1])), None, None, method)
    for months in range(1, ahead + 1):
        at = price.size - 1 + months
        if flat.correction[at] and min(flat.months_held[at], months_held + months) >= method.confirm_months:
            return months
    return None


def price_needed(price: Floats, method: TurnPolicy) -> float:
    """The least, in whole dollars."""
    recent = price[-method.window_months :]
    change = method.window_months * method.slope_min - (recent[1:] / recent[:-1] - 1).sum()
    return float(math.ceil(round(max(price[-1] * (1 + change), price[-method.price_months]), 4)))


def listings_needed(listings: Floats, method: TurnPolicy, least_months: int | None) -> int | None:
    """The most, or 0 if no number would do. None if gaps in the figures leave it open."""
    window = method.window_months
    now, before = np.append(listings, 0)[-window:], listings[-window - 11 : -11]
    compared = ~np.isnan(now + before)
    if not compared[-1] or compared.sum() < min(least_months or window, window):
        return None
    return max(0, math.floor(settle((1 + method.listings_change_max) * before[compared].sum() - now[compared].sum())))


def rate_needed(rate: Floats, method: TurnPolicy) -> float | None:
    """The most. None if the rate to compare with is not stored."""
    before = rate[-method.rate_months] if rate.size >= method.rate_months else math.nan
    return None if math.isnan(before) else settle(before + method.rate_rise_max)
