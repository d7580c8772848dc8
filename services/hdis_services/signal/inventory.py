"""The supply and sales signal."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from hdis_services.signal.season import adjust
from hdis_shared.base.frozen import settle
from hdis_shared.data.dataset import Floats, View
from hdis_shared.model.assessment import need
from hdis_shared.model.signals import Inventory, InventoryTrend
from hdis_shared.policy.schema import SEASON_MONTHS, Policy


class _Monthly(NamedTuple):
    """Changes from month to month, adjusted for season."""

    moi_change: float | None = None
    sales_change: float | None = None
    sales_deviation: float | None = None
    previous_sales_deviation: float | None = None


def adjusted_inventory(views: Mapping[str, View], policy: Policy) -> Inventory:
    """The last month, with the season taken out."""
    window = policy.signals.window_months
    sales, listings, days = _activity(views, policy)
    moi, monthly = adjust(listings / sales), _monthly(sales, listings, window)
    before = settle(np.diff(moi)[-window - 1 : -1].mean())
    band = policy.plateau.moi_change_max
    return Inventory(
        trend=_trend(need(monthly.moi_change), before, -band, band),
        moi=settle(moi[-1]),
        **monthly._asdict(),
        days_on_market=settle(adjust(days)[-1]),
        listings_year_change=_year_change(listings, window),
        sale_to_list_pct=_latest(views, "sale_to_list_pct"),
        price_cut_pct=_latest(views, "price_cut_pct"),
    )


def published_inventory(views: Mapping[str, View], policy: Policy) -> Inventory:
    """The last months as published, against the same months a year earlier."""
    window, rules = policy.signals.window_months, need(policy.year_on_year)
    sales, listings = _activity(views, policy)
    moi = np.convolve(listings, np.ones(window), "valid") / np.convolve(sales, np.ones(window), "valid")
    *before, change = (settle(each) for each in (moi[12:] / moi[:-12] - 1)[-2:])
    monthly = _monthly(sales, listings, window) if sales.size >= SEASON_MONTHS else _Monthly()
    return Inventory(
        trend=_trend(change, before[0] if before else change, -rules.flat_band, rules.moi_change_max),
        moi=settle(moi[-1]),
        **monthly._asdict(),
        days_on_market=_weighted(views, "days_on_market", window),
        listings_year_change=_year_change(listings, window),
        sale_to_list_pct=_weighted(views, "sale_to_list_pct", window),
        price_cut_pct=_latest(views, "price_cut_pct"),
        moi_year_ago=settle(moi[-13]),
        moi_year_change=change,
        sales_year_change=_year_change(sales, window),
    )


def _activity(views: Mapping[str, View], policy: Policy) -> list[Floats]:
    """Over the months that they all cover."""
    length = min(views[series].values.size for series in policy.needed_activity)
    # A small area can have a month of no sales. Counting it as one keeps the ratios finite.
    return [np.maximum(views[series].values[-length:], 1.0) for series in policy.needed_activity]


def _monthly(sales: Floats, listings: Floats, window: int) -> _Monthly:
    adjusted = adjust(sales)
    changes = adjusted[1:] / adjusted[:-1] - 1
    return _Monthly(
        moi_change=settle(np.diff(adjust(listings / sales))[-window:].mean()),
        sales_change=settle(changes[-1]),
        sales_deviation=settle(changes[-window:].std(ddof=1)),
        previous_sales_deviation=settle(changes[-window - 1 : -1].std(ddof=1)),
    )


def _year_change(values: Floats, window: int) -> float:
    return settle(values[-window:].sum() / values[-window - 12 : -12].sum() - 1)


def _latest(views: Mapping[str, View], series: str) -> float | None:
    return float(views[series].values[-1]) if series in views else None


def _weighted(views: Mapping[str, View], series: str, window: int) -> float | None:
    """The mean by sales over those of the last months that have a value."""
    if series not in views:
        return None
    view, sales = views[series], views["sales"]
    recent = view.months > sales.months[-1] - window
    if not recent.any():
        return None
    return settle(np.average(view.values[recent], weights=np.maximum(sales.carried(view.months[recent]), 1.0)))


def _trend(change: float, before: float, low: float, high: float) -> InventoryTrend:
    if change > high:
        return "rising_slowing" if change < before else "rising"
    return "declining" if change < low else "flat"
