"""One segment's summaries for one month. Changes are fractions; rates are percentage points."""

from datetime import date
from typing import Literal

from hdis_shared.base.frozen import Frozen
from hdis_shared.model.turn import Turn

RateTrend = Literal["rising", "flat", "falling"]
InventoryTrend = Literal["rising", "rising_slowing", "flat", "declining"]
PriceTrend = Literal["accelerating_down", "decline_decelerating", "flat", "up"]
AffordabilityState = Literal["frozen", "strained", "re_entry"]


class DatedRate(Frozen):
    rate: float
    series: str
    period: str  # the month or day that it describes
    change: float  # over the last `months` of its own series
    months: int


class Rates(Frozen):
    trend: RateTrend
    policy_rate: float
    policy_change: float
    policy_year_change: float | None
    mortgage_rate: float  # the judged month's
    mortgage_series: str
    mortgage_change: float  # the largest rise among the mortgage series, each over its own last months
    stress_index: float | None  # percentile of payment to income, 0 to 100
    burden_turned_down: bool | None
    for_costs: DatedRate | None = None  # what a buyer's payment is worked out at. Release 1 did not store it

    @property
    def going_rate(self) -> float:
        return self.for_costs.rate if self.for_costs else self.mortgage_rate


class Inventory(Frozen):
    """Policy 2 takes the last three months as published. Policy 1 takes the last month, adjusted for season.

    Under policy 2, a figure is None when too few of its months are stored.
    """

    trend: InventoryTrend | None
    moi: float | None
    # Only policy 1 reads these four. They are None where the history is too short to adjust for season.
    moi_change: float | None
    sales_change: float | None
    sales_deviation: float | None
    previous_sales_deviation: float | None
    days_on_market: float | None
    listings_year_change: float | None
    sale_to_list_pct: float | None
    price_cut_pct: float | None
    # Only policy 2 has these, each against the same three months a year earlier.
    moi_year_ago: float | None = None
    moi_year_change: float | None = None
    sales_year_change: float | None = None

    @property
    def sales_move(self) -> float:
        """The change in sales that the rules in force read."""
        return (self.sales_change if self.sales_year_change is None else self.sales_year_change) or 0.0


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
    turn: Turn | None = None  # None under policy 1

    @property
    def supply_known(self) -> bool:
        return self.turn is None or self.turn.signs.supply.known
