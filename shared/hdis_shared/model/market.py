"""The state of one area's market, from signals to leverage. It holds nothing about any buyer."""

from datetime import date
from typing import Literal

from pydantic import Field

from hdis_shared.base.frozen import Frozen
from hdis_shared.data.health import Data
from hdis_shared.data.series import Area, Segment
from hdis_shared.model.condition import Condition
from hdis_shared.model.precedents import Precedents
from hdis_shared.model.signals import Signals
from hdis_shared.policy.schema import Component

RegimeName = Literal[
    "affordability_freeze",
    "rate_shock_correction",
    "liquidity_drought",
    "demand_reacceleration",
    "speculative_unwind",
]
Stage = Literal["early_decline", "mid_decline", "late_decline", "plateau", "early_recovery"]
Analogue = Literal["1989-1996", "2008-2009", "2017-2018", "2020-2021", "2022-2023"]
Level = Literal["low", "medium", "high"]
Origin = Literal["rules", "model"]
PlateauStatus = Literal["NO_BOTTOM", "FORMING", "PREPARE", "ACTION_ZONE"]
Phase = Literal["falling", "stabilizing", "plateau", "rising"]
BreakRisk = Literal["rates_rise", "listings_build", "sales_fade", "prices_slip", "affordability_strain"]
Control = Literal["seller_control", "balanced", "buyer_leverage"]
DiscountSource = Literal["rule_of_thumb", "area", "place", "unknown"]


class SegmentSignals(Frozen):
    data: Data
    months: tuple[Signals, ...]  # oldest first, each as judged then; the last is the current month
    precedents: dict[str, Precedents] = Field(default_factory=dict)  # by month: this one, and the one before


class Regime(Frozen):
    regime: RegimeName
    cycle_stage: Stage
    analogue: Analogue
    signals_used: tuple[str, ...]  # such as "rates.trend=rising"
    confidence: Level
    source: Origin
    reason: str | None = None  # why rules answered in place of a model


class Quality(Frozen):
    quality: Literal["fragile", "forming", "durable"]
    downside_risk: Level
    upside_risk: Level
    break_risks: tuple[BreakRisk, ...]
    source: Origin
    reason: str | None = None


class PlateauMonth(Frozen):
    month: str
    components: dict[Component, int]  # 1 or 0
    probability: float
    detected: bool
    streak_months: int
    status: PlateauStatus


class Plateau(PlateauMonth):
    points: dict[Component, int]  # earned, before the cap
    capped: bool
    checks: dict[Component, tuple[Condition, ...]]  # AR needs any one of its checks, the others all
    phase: Phase
    quality: Quality


class SegmentPlateau(Frozen):
    months: tuple[PlateauMonth, ...]
    current: Plateau
    previous: Plateau | None  # the month before, if it could be judged


class Plateaus(Frozen):
    segments: dict[Segment, SegmentPlateau]
    focus: Segment


class Leverage(Frozen):
    score: float
    control: Control
    parts: dict[str, float]  # inventory, price_cuts, days_on_market: each 0 to 1, before its weight
    stand_in: bool  # sale-to-list stands in for price cuts
    sale_to_list_pct: float | None
    range_low: float  # the negotiating range, as fractions of the price
    range_middle: float
    range_high: float
    range_source: DiscountSource = "rule_of_thumb"  # while it is unknown, the range is all 0


class SegmentLeverage(Frozen):
    scores: tuple[float, ...]  # one for each judged month
    current: Leverage
    previous: Leverage | None


class Market(Frozen):
    as_of: date
    area: Area
    signals: dict[Segment, SegmentSignals]
    unavailable: dict[Segment, str]  # why a segment could not be judged, and what to do
    regime: dict[Segment, Regime] | None = None
    plateau: Plateaus | None = None
    leverage: dict[Segment, SegmentLeverage] | None = None
