"""The supply and sales signal."""

from typing import NamedTuple

import numpy as np

from hdis_services.signal.inputs import Inputs
from hdis_services.signal.season import adjust
from hdis_shared.base.dates import month_label
from hdis_shared.base.frozen import settle
from hdis_shared.data.dataset import Floats
from hdis_shared.data.health import Gap
from hdis_shared.model.assessment import need
from hdis_shared.model.signals import Inventory, InventoryTrend
from hdis_shared.policy.schema import SEASON_MONTHS, Policy
from hdis_shared.rulebook.year_on_year import year_on_year


class _Monthly(NamedTuple):
    """Changes from month to month, adjusted for season."""

    moi_change: float | None = None
    sales_change: float | None = None
    sales_deviation: float | None = None
    previous_sales_deviation: float | None = None


def adjusted_inventory(inputs: Inputs, policy: Policy) -> Inventory:
    """The last month, with the season taken out."""
    window = policy.signals.window_months
    sales, listings, days = _unbroken(inputs, policy)
    moi, monthly = adjust(listings / sales), _monthly(sales, listings, window)
    before = settle(np.diff(moi)[-window - 1 : -1].mean())
    band = policy.plateau.moi_change_max
    return Inventory(
        trend=_trend(need(monthly.moi_change), before, -band, band),
        moi=settle(moi[-1]),
        **monthly._asdict(),
        days_on_market=settle(adjust(days)[-1]),
        listings_year_change=_known(year_on_year(listings, window).change[-1]),
        sale_to_list_pct=_latest(inputs, "sale_to_list_pct"),
        price_cut_pct=_latest(inputs, "price_cut_pct"),
    )


def published_inventory(inputs: Inputs, policy: Policy) -> Inventory:
    """The last months as published, against the same months a year earlier. A gap costs only what needs it."""
    window, method = policy.signals.window_months, need(policy.year_on_year)
    sales, listings = (np.maximum(inputs.monthly(series), 1.0) for series in policy.needed_activity)
    both = ~np.isnan(sales + listings)
    sold, listed = (
        year_on_year(np.where(both, each, np.nan), window, method.least_months) for each in (sales, listings)
    )
    moi, year_ago = listed.now / sold.now, listed.before / sold.before
    before, change = map(_known, (moi / year_ago - 1)[-2:])
    trend = None
    if change is not None:
        trend = _trend(change, change if before is None else before, -method.flat_band, method.moi_change_max)
    elif (recent := both[-window:]).any():  # this year's pace needs no earlier year
        moi[-1] = listings[-window:][recent].sum() / sales[-window:][recent].sum()
    run_of_sales, run_of_listings = _unbroken(inputs, policy)
    monthly = _monthly(run_of_sales, run_of_listings, window) if run_of_sales.size >= SEASON_MONTHS else _Monthly()
    return Inventory(
        trend=trend,
        moi=_known(moi[-1]),
        **monthly._asdict(),
        days_on_market=_weighted(inputs, "days_on_market", sales[-window:]),
        listings_year_change=_known(year_on_year(listings, window, method.least_months).change[-1]),
        sale_to_list_pct=_weighted(inputs, "sale_to_list_pct", sales[-window:]),
        price_cut_pct=_latest(inputs, "price_cut_pct"),
        moi_year_ago=_known(year_ago[-1]),
        moi_year_change=change,
        sales_year_change=_known(year_on_year(sales, window, method.least_months).change[-1]),
    )


def gaps(inputs: Inputs, policy: Policy) -> tuple[Gap, ...]:
    """What is not stored of the months that are compared, oldest first."""
    window = max(policy.signals.window_months, policy.turn.window_months if policy.turn else 0)
    stored = {series: set(view.months.tolist()) for series, view in inputs.views.items()}
    months = sorted({inputs.month - back - year for back in range(window) for year in (0, 12)})
    absent = {m: tuple(s for s in policy.needed_activity if m not in stored.get(s, ())) for m in months}
    return tuple(Gap(month=month_label(month), series=series) for month, series in absent.items() if series)


def _known(value: float) -> float | None:
    return None if np.isnan(value) else settle(value)


def _unbroken(inputs: Inputs, policy: Policy) -> list[Floats]:
    """The months in a row, up to the judged one, that every series has."""
    views = [inputs.views.get(series) for series in policy.needed_activity]
    runs = [view.unbroken().values if view and view.months[-1] == inputs.month else np.empty(0) for view in views]
    length = min(run.size for run in runs)
    # A small area can have a month of no sales. Counting it as one keeps the ratios finite.
    return [np.maximum(run[run.size - length :], 1.0) for run in runs]


def _monthly(sales: Floats, listings: Floats, window: int) -> _Monthly:
    adjusted = adjust(sales)
    changes = adjusted[1:] / adjusted[:-1] - 1
    return _Monthly(
        moi_change=settle(np.diff(adjust(listings / sales))[-window:].mean()),
        sales_change=settle(changes[-1]),
        sales_deviation=settle(changes[-window:].std(ddof=1)),
        previous_sales_deviation=settle(changes[-window - 1 : -1].std(ddof=1)),
    )


def _latest(inputs: Inputs, series: str) -> float | None:
    return float(inputs.views[series].values[-1]) if series in inputs.views else None


def _weighted(inputs: Inputs, series: str, sales: Floats) -> float | None:
    """The mean by `sales` over those of the last months that have a value."""
    values = inputs.monthly(series)[-sales.size :]
    stored = ~np.isnan(values)
    return settle(np.average(values[stored], weights=np.fmax(sales[stored], 1.0))) if stored.any() else None


def _trend(change: float, before: float, low: float, high: float) -> InventoryTrend:
    if change > high:
        return "rising_slowing" if change < before else "rising"
    return "declining" if change < low else "flat"
