"""The supply and sales signal."""

from collections.abc import Mapping

import numpy as np

from hdis_services.signal.season import adjust
from hdis_shared.base.frozen import settle
from hdis_shared.data.dataset import View
from hdis_shared.data.series import ACTIVITY
from hdis_shared.model.signals import Inventory, InventoryTrend
from hdis_shared.policy.schema import Policy


def inventory(views: Mapping[str, View], policy: Policy) -> Inventory:
    window = policy.signals.window_months
    length = min(views[series].values.size for series in ACTIVITY)
    # A small area can have a month of no sales. Counting it as one keeps the ratios finite.
    sales, listings, days = (np.maximum(views[series].values[-length:], 1.0) for series in ACTIVITY)
    moi = adjust(listings / sales)
    moi_changes = np.diff(moi)
    change, before = settle(moi_changes[-window:].mean()), settle(moi_changes[-window - 1 : -1].mean())
    sales = adjust(sales)
    sales_changes = sales[1:] / sales[:-1] - 1

    def latest(series: str) -> float | None:
        return float(views[series].values[-1]) if series in views else None

    return Inventory(
        trend=_trend(change, before, policy.plateau.moi_change_max),
        moi=settle(moi[-1]),
        moi_change=change,
        sales_change=settle(sales_changes[-1]),
        sales_deviation=settle(sales_changes[-window:].std(ddof=1)),
        previous_sales_deviation=settle(sales_changes[-window - 1 : -1].std(ddof=1)),
        days_on_market=settle(adjust(days)[-1]),
        listings_year_change=settle(listings[-window:].sum() / listings[-window - 12 : -12].sum() - 1),
        sale_to_list_pct=latest("sale_to_list_pct"),
        price_cut_pct=latest("price_cut_pct"),
    )


def _trend(change: float, before: float, band: float) -> InventoryTrend:
    if change > band:
        return "rising_slowing" if change < before else "rising"
    return "declining" if change < -band else "flat"
