"""The shape and limits of the policy. Its numbers are in defaults.toml."""

import json
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from hdis_shared.base.frozen import Frozen, settle
from hdis_shared.base.text import digest
from hdis_shared.data.series import Segment

Component = Literal["PME", "IS", "SS", "RPN", "AR"]
Proportion = Annotated[float, Field(ge=0, le=1)]
SignedFraction = Annotated[float, Field(gt=-1, lt=1)]
Drift = Annotated[float, Field(ge=-0.05, le=0.05)]
Amount = Annotated[float, Field(ge=0)]
Count = Annotated[int, Field(ge=0, le=3650)]
Months = Annotated[int, Field(ge=1, le=600)]
DayOfMonth = Annotated[int, Field(ge=1, le=28)]
Growth = Annotated[float, Field(ge=-10, le=20)]
Sensitivity = Annotated[float, Field(ge=1, le=3)]
Scale = Annotated[float, Field(ge=0.001, le=100)]
RulebookNumber = Literal[1, 2]

SEASON_MONTHS = 24  # a full year, and a half-year at each end, give every calendar month a seasonal factor
YEAR_ON_YEAR_MONTHS = 15  # three months, and the same three a year earlier


def _ascending(section: Frozen, *keys: str) -> None:
    for low, high in pairwise(keys):
        if getattr(section, low) > getattr(section, high):
            raise ValueError(f"{low} must not be above {high}")


class Release(Frozen):
    price_day: DayOfMonth
    activity_day: DayOfMonth
    mortgage_rate_days: Count
    rent_days: Count
    income_months: Months


class HistoryPolicy(Frozen):
    price_months: Annotated[int, Field(ge=SEASON_MONTHS, le=600)]
    activity_months: Months
    judged_months: Annotated[int, Field(ge=2, le=36)]  # more would outgrow an event


class Staleness(Frozen):
    late_days: Annotated[int, Field(ge=1)]
    late_factor: Proportion
    warn_days: Count
    warn_factor: Proportion
    stale_days: Count
    forget_days: Count

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        _ascending(self, "late_days", "warn_days", "stale_days", "forget_days")
        _ascending(self, "warn_factor", "late_factor")
        return self


class SignalPolicy(Frozen):
    window_months: Annotated[int, Field(ge=2, le=12)]
    z_months: Months
    z_least_months: Annotated[int, Field(ge=13)]
    reference_down: Annotated[float, Field(ge=0, lt=1)]
    reference_years: Annotated[int, Field(ge=1, le=40)]
    frozen_z: float
    flat_curvature: SignedFraction

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        _ascending(self, "z_least_months", "z_months")
        return self


class RegimePolicy(Frozen):
    shock_points: Amount
    unwind_fall: SignedFraction
    unwind_year_change: SignedFraction
    recovery_sales_change: SignedFraction
    early_fall: SignedFraction
    late_fall: SignedFraction


class PlateauPolicy(Frozen):
    points: dict[Component, Count]
    slope_band: Proportion
    curvature_floor: SignedFraction
    count_any_rise: bool
    moi_change_max: float
    sales_change_min: SignedFraction
    policy_rise_max: float
    mortgage_rise_max: float
    z_max: float
    rising_rates_cap: Proportion
    forming: Proportion
    prepare: Proportion
    action: Proportion
    action_months: Months
    durable_months: Months

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if sum(self.points.values()) != 100:
            raise ValueError(f"points must add up to 100, not {sum(self.points.values())}")
        _ascending(self, "forming", "prepare", "action")
        return self


class Ramp(Frozen):
    weight: Proportion
    zero: float
    one: float


class LeveragePolicy(Frozen):
    inventory: Ramp
    price_cuts: Ramp
    days_on_market: Ramp
    sale_to_list_zero: float
    sale_to_list_one: float
    balanced: Proportion
    buyer: Proportion
    range_slope: Proportion
    range_origin: Proportion
    range_spread: Proportion

    @model_validator(mode="after")
    def _whole(self) -> Self:
        ramps = (self.inventory, self.price_cuts, self.days_on_market)
        if settle(sum(ramp.weight for ramp in ramps)) != 1:
            raise ValueError("the three weights must add up to 1")
        if any(ramp.zero >= ramp.one for ramp in ramps) or self.sale_to_list_zero <= self.sale_to_list_one:
            raise ValueError("each `zero` must be below its `one` (above it for sale-to-list)")
        _ascending(self, "balanced", "buyer")
        return self


class Shock(Frozen):
    chance: Annotated[float, Field(ge=0, lt=1)]
    effect: SignedFraction
    months: Annotated[int, Field(ge=1, le=30)]


class MonteCarloPolicy(Frozen):
    paths: Annotated[int, Field(ge=1000, le=1_000_000)]
    months: Annotated[int, Field(ge=24, le=120)]
    seed: Annotated[int, Field(ge=0, lt=2**32)]
    strong_probability: Proportion
    strong_drift: Drift
    neutral_probability: Proportion
    neutral_drift: Drift
    weak_drift: Drift
    volatility_cap: Proportion
    persistence_cap: Annotated[float, Field(ge=0, lt=1)]
    baseline_chance_months: Months
    stress_chance_months: Months
    binding_probability: Proportion
    binding_leverage: Proportion
    shocks: Annotated[dict[str, Shock], Field(min_length=1)]

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        _ascending(self, "weak_drift", "neutral_drift", "strong_drift")
        _ascending(self, "neutral_probability", "strong_probability")
        return self


class RegretPolicy(Frozen):
    months: Months
    missed_gain: Proportion
    comfortable_gds: Proportion
    stretched_gds: Proportion
    stretched_weight: Annotated[float, Field(ge=1)]
    band: Annotated[float, Field(gt=0, le=1)]

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.comfortable_gds >= self.stretched_gds:
            raise ValueError("comfortable_gds must be below stretched_gds")
        return self


class DecisionPolicy(Frozen):
    min_probability: Proportion
    min_leverage: Proportion
    conviction_probability: Proportion
    conviction_leverage: Proportion
    conviction_rms: Proportion


class GuardPolicy(Frozen):
    streak_months: Count
    listings_year_change_max: float
    slope_min: SignedFraction
    held_months: Annotated[int, Field(ge=1, le=23)]
    condo_first_months: Months
    overdue_days: Count
    stay_years: Amount


class ConfidencePolicy(Frozen):
    stand_in_factor: Proportion
    high: Proportion
    medium: Proportion

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        _ascending(self, "medium", "high")
        return self


class MemoPolicy(Frozen):
    regret_move: Amount
    most_chores: Annotated[int, Field(ge=0, le=3)]


class Temperament(Frozen):
    loss_aversion: Sensitivity
    fomo_sensitivity: Sensitivity


class BuyerDefaults(Frozen):
    down_share: Proportion
    amortization_years: Annotated[int, Field(ge=1, le=30)]
    horizon_years: Annotated[int, Field(ge=1, le=30)]
    property_tax_share: Proportion
    heat: Amount
    condo_fee: dict[Segment, Amount]
    closing_costs: Amount
    risk_tolerance_pct: Annotated[float, Field(ge=0, le=100)]
    loss_aversion: Sensitivity
    fomo_sensitivity: Sensitivity
    temperaments: dict[str, Temperament]
    edition: Annotated[int, Field(ge=1, le=2)] = 1


class RentVsBuyPolicy(Frozen):
    rent_growth_pct: Growth
    cost_growth_pct: Growth
    investment_return_pct: Growth
    upkeep_pct: dict[Segment, Annotated[float, Field(ge=0, le=10)]]
    selling_cost_pct: Annotated[float, Field(ge=0, le=20)]
    term_years: Annotated[int, Field(ge=1, le=10)]
    renewal_stress_points: Annotated[float, Field(ge=0, le=20)]


class TurnPolicy(Frozen):
    window_months: Annotated[int, Field(ge=1, le=12)]
    price_months: Annotated[int, Field(ge=1, le=23)]
    rate_months: Months
    slope_min: SignedFraction
    listings_change_max: float
    rate_rise_max: float
    correction_fall: Annotated[float, Field(gt=-1, le=0)]
    correction_months: Months
    confirm_months: Months
    open_months: Months
    break_slope: SignedFraction
    break_fall: Annotated[float, Field(gt=-1, le=0)]

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        _ascending(self, "break_slope", "slope_min")
        return self


class YearOnYearPolicy(Frozen):
    moi_change_max: float
    sales_change_min: SignedFraction
    flat_band: Proportion
    least_months: Months | None = None  # None, as release 2 decided: a gap in the last 15 months gives no decision


class OwningPolicy(Frozen):
    conviction_growth: SignedFraction


class PrecedentPolicy(Frozen):
    count: Annotated[int, Field(ge=10, le=600)]
    inflation: Annotated[float, Field(ge=-0.1, le=0.1)]
    known_after_months: Annotated[int, Field(ge=0, le=120)]
    scale_6_months: Scale
    scale_12_months: Scale
    scale_36_months: Scale
    scale_fall: Scale
    walk: Annotated[float, Field(ge=0, le=0.05)]
    fall: Annotated[float, Field(gt=-1, lt=0)]
    fall_months: Annotated[int, Field(ge=1, le=24)]


class Policy(Frozen):
    version: str
    rules: RulebookNumber = 1
    release: Release
    history: HistoryPolicy
    staleness: Staleness
    signals: SignalPolicy
    regime: RegimePolicy
    plateau: PlateauPolicy
    leverage: LeveragePolicy
    montecarlo: MonteCarloPolicy
    regret: RegretPolicy
    decision: DecisionPolicy
    guards: GuardPolicy
    confidence: ConfidencePolicy
    memo: MemoPolicy
    buyer: BuyerDefaults
    rent_vs_buy: RentVsBuyPolicy
    # Only policy 2 has these.
    turn: TurnPolicy | None = None
    year_on_year: YearOnYearPolicy | None = None
    owning: OwningPolicy | None = None
    precedents: PrecedentPolicy | None = None  # a policy that release 2 recorded has none, and replays without
    # Keys in the user's file that these rules do not read. They are no part of the hash.
    unread: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if any((section is None) != (self.rules == 1) for section in (self.turn, self.year_on_year, self.owning)):
            raise ValueError("turn, year_on_year and owning belong to rules = 2, which needs all three")
        least = YEAR_ON_YEAR_MONTHS if self.turn else SEASON_MONTHS
        if self.history.activity_months < least:
            raise ValueError(f"history.activity_months must be at least {least} under these rules")
        return self

    @property
    def needed_activity(self) -> tuple[str, ...]:
        """The series of sales and listings that the rules read."""
        return ("sales", "active_listings", "days_on_market") if self.rules == 1 else ("sales", "active_listings")

    @property
    def least_compared_months(self) -> int | None:
        """How many of a window's months must be stored in both years. None if a gap leaves no decision at all."""
        return self.year_on_year.least_months if self.year_on_year else None

    @property
    def needed_activity_months(self) -> int:
        """A window wider than the default needs more of them, to be compared with a year earlier."""
        window = max(self.signals.window_months, self.turn.window_months if self.turn else 0)
        return max(self.history.activity_months, 12 + window)

    @property
    def hash(self) -> str:
        """Names these numbers, however the file was laid out.

        A key added after a release has a default here that keeps the old behaviour. At that default it is left out, so
        the hashes in old ledger entries stand.
        """
        numbers = self.model_dump(exclude_defaults=True, exclude={"unread"})
        return digest(json.dumps(numbers, sort_keys=True).encode())[:16]
