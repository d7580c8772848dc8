"""Policy 1's market tests over a whole history at once: its plateau, and its persistence, supply and price guards.

A test whose series the market lacks counts as passed, as does affordability, which no table shows. Seasonal factors
come from the whole history. So it buys somewhat more readily here than it would have in earnest.
"""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hdis.features.record.markets.judged import JudgedMarket
from hdis_services.signal import adjust
from hdis_shared.data.dataset import Floats
from hdis_shared.policy.schema import SEASON_MONTHS, Component, Policy
from hdis_shared.rulebook.turn import Flags


def passes(judged: JudgedMarket, policy: Policy) -> Flags:
    method, guards, window = policy.plateau, policy.guards, policy.signals.window_months
    price, market = judged.price, judged.history
    slope = _recent(_growth(price, 1), window, np.mean)
    flat = (slope >= -method.slope_band) & ((slope <= method.slope_band) | method.count_any_rise)
    always = np.ones(price.size, np.bool_)
    met: dict[Component, Flags] = dict.fromkeys(method.points, always)
    met["PME"] = flat & (_rise(slope, 1) >= method.curvature_floor)
    for rate, most in ((market.policy_rate, method.policy_rise_max), (market.mortgage_rate, method.mortgage_rise_max)):
        if rate is not None:
            met["RPN"] = met["RPN"] & ~(_rise(rate, window) > most)
    supply = always
    if market.sales is not None:
        change = _growth(_adjusted(np.maximum(market.sales, 1)), 1)
        calmer = _rise(_recent(change, window, np.std), 1) < 0
        met["SS"] = np.isnan(change) | ((change >= method.sales_change_min) & calmer)
    if market.listings is not None:
        listings = np.maximum(market.listings, 1)
        supply = _growth(_recent(listings, window, np.sum), 12) <= guards.listings_year_change_max
        if market.sales is not None:
            inventory = _adjusted(listings / np.maximum(market.sales, 1))
            met["IS"] = ~(_rise(inventory, window) / window > method.moi_change_max)

    score = np.sum([method.points[name] * on for name, on in met.items()], axis=0) / 100
    score = np.where(met["RPN"], score, np.minimum(score, method.rising_rates_cap))
    lasted = _recent(score, guards.streak_months, np.min) >= method.prepare
    held = (slope >= guards.slope_min) & (_growth(price, guards.held_months) >= 0)
    passed: Flags = met["PME"] & met["IS"] & met["RPN"] & lasted & supply & held
    return passed


def _windows(values: Floats, months: int) -> Floats:
    """A row for each month: that many values up to and including it."""
    return sliding_window_view(np.append(np.full(months - 1, np.nan), values), months)


def _recent(values: Floats, months: int, summary: Callable[..., Floats]) -> Floats:
    return summary(_windows(values, months), axis=1).round(9)


def _rise(values: Floats, months: int) -> Floats:
    return (values - _windows(values, months + 1)[:, 0]).round(9)


def _growth(values: Floats, months: int) -> Floats:
    return (values / _windows(values, months + 1)[:, 0] - 1).round(9)


def _adjusted(values: Floats) -> Floats:
    """Each stretch that is long enough to show its seasons. The rest is unknown."""
    adjusted = np.full(values.size, np.nan)
    known = np.flatnonzero(~np.isnan(values))
    for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
        if run.size >= SEASON_MONTHS:
            adjusted[run] = adjust(values[run])
    return adjusted
