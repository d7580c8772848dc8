"""The price signal."""

import numpy as np

from hdis_shared.base.frozen import settle
from hdis_shared.data.dataset import Floats
from hdis_shared.model.signals import Momentum, PriceTrend
from hdis_shared.policy.schema import Policy


def momentum(price: Floats, policy: Policy, lag: int) -> Momentum:
    """`price` is seasonally adjusted, and from one vintage. Curvature is the change in slope over `lag` months."""
    window = policy.signals.window_months
    changes = price[1:] / price[:-1] - 1
    slope = changes[-window:].mean()
    curvature = settle(slope - changes[-window - lag : -lag].mean())
    falls = price / np.maximum.accumulate(price) - 1
    volatility = settle(changes.std(ddof=1))
    centred = changes - changes.mean()
    return Momentum(
        trend=_trend(settle(slope), curvature, policy),
        price=round(float(price[-1]), 2),
        month_change=settle(changes[-1]),
        held_change=settle(price[-1] / price[-1 - policy.guards.held_months] - 1),
        year_change=settle(price[-1] / price[-13] - 1),
        slope=settle(slope),
        curvature=curvature,
        fall_from_peak=settle(falls[-1]),
        worst_fall=settle(falls.min()),
        volatility=volatility,
        autocorrelation=settle(centred[1:] @ centred[:-1] / (centred @ centred)) if volatility else 0.0,
    )


def _trend(slope: float, curvature: float, policy: Policy) -> PriceTrend:
    if abs(slope) <= policy.plateau.slope_band:
        return "flat"
    if slope > 0:
        return "up"
    return "decline_decelerating" if curvature > policy.signals.flat_curvature else "accelerating_down"
