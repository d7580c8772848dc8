"""One segment's summaries for one month. Changes are fractions; rates are percentage points."""

from datetime import date
from typing import Literal

from hdis_shared.base.frozen import Frozen

RateTrend = Literal["rising", "flat", "falling"]
InventoryTrend = Literal["rising", "rising_slowing", "flat", "declining"]
PriceTrend = Literal["accelerating_down", "decline_decelerating", "flat", "up"]
AffordabilityState = Literal["frozen", "strained", "re_entry"]


class Rates(Frozen):
    trend: RateTrend
    policy_rate: float
    policy_change: float
    policy_year_change: float | None
    mortgage_rate: float  # the one payments are worked out at
    mortgage_series: str
    mortgage_change: float  # the largest rise among the mortgage series, each over its own last months
    stress_index: float | None  # percentile of payment to income, 0 to 100
    burden_turned_down: bool | None


class Inventory(Frozen):
    """Seasonally adjusted, except the three ratios at the end."""

    trend: InventoryTrend
    moi: float
    moi_change: float
    sales_change: float
    sales_deviation: float
    previous_sales_deviation: float
    days_on_market: float
    listings_year_change: float
    sale_to_list_pct: float | None
    price_cut_pct: float | None


class Momentum(Frozen):
    trend: PriceTrend
    price: float
    month_change: float
    held_change: float  # over the months that the price_held guard looks back
    year_change: float
    slope: float
    curvature: float
    fall_from_peak: float
    worst_fall: float  # the deepest on record
    volatility: float
    autocorrelation: float


class Affordability(Frozen):
    state: AffordabilityState | None
    payment: float
    payment_to_income: float | None
    z: float | None
    price_to_income_z: float | None
    rent: float | None
    rent_less_payment: float | None


class Signals(Frozen):
    month: str
    judged_on: date
    revised: bool
    overdue_days: int  # of the most overdue needed series
    left_out: tuple[str, ...]
    rates: Rates
    inventory: Inventory
    momentum: Momentum
    affordability: Affordability
