"""What each of a property's advisers gives. Money is in dollars."""

from datetime import date
from typing import Literal

from pydantic import Field

from hdis_shared.base.frozen import Frozen
from hdis_shared.data.place_figures import Local
from hdis_shared.mortgage.quotes import RankedQuote, Ranking
from hdis_shared.property.loan_quotes import DatedQuote
from hdis_shared.property.sales import Valuation
from hdis_shared.property.state import Finding, InsuranceQuote

Adviser = Literal["value", "loan", "insurance", "inspection", "money", "deadlines"]
RiskKind = Literal[
    "failed",
    "above_range",
    "above_walk_away",
    "no_offer",
    "rate_hold_ends",
    "cover_gap",
    "deal_breaker",
    "safety",
    "hard_to_insure",
    "arrears",
    "special_assessment",
    "fee_rise",
    "reserve_short",
    "study_outdated",
    "lawsuits",
    "kitec",
    "building_deductible",
    "minimum_down",
    "insured_amortization",
    "cash_short",
    "stress_test",
    "repairs_beyond_cash",
    "thin_reserve",
    "overdue",
    "no_financing_condition",
    "no_inspection_condition",
    "no_status_condition",
]


class Risk(Frozen):
    adviser: Adviser
    kind: RiskKind
    serious: bool
    about: str | None = None
    amount: float | None = None
    day: date | None = None
    text: str


class Advice(Frozen):
    risks: tuple[Risk, ...] = ()


class Offer(Frozen):
    opening: float
    opening_by: Literal["estimate", "asking", "walk_away"]
    walk_away: float
    walk_away_by: Literal["value", "financing"]
    at_dearest: bool  # the range would allow more than any comparable comes to
    comparables_pct: float | None  # of their asking prices, that the comparables fetched
    discount_pct: float  # taken off the estimate or the asking price, for the opening offer
    asking_price: float | None
    repairs: float  # taken off both
    ceiling: float | None = Field(description="The most that the buyer can finance; null if that is not known.")
    local: Local | None


class ValueAdvice(Advice):
    valuation: Valuation
    offer: Offer | None = Field(description="Null when the valuation has a doubt.")


class LoanAdvice(Advice):
    ranking: Ranking
    in_use: RankedQuote
    earlier: tuple[DatedQuote, ...]


class RatedCover(InsuranceQuote):
    cost: float = Field(description="A year's premium, and the deductible's share at one claim in ten years.")
    gaps: tuple[str, ...]  # the keys whose cover is absent or too low
    unknown: tuple[str, ...]  # the keys that the quote does not state


class InsuranceAdvice(Advice):
    quotes: tuple[RatedCover, ...]  # the best first
    in_use: RatedCover
    earlier: tuple[InsuranceQuote, ...]


class CostedFinding(Finding):
    rough: bool = False  # the cost is our default for such a repair


class InspectionAdvice(Advice):
    findings: tuple[CostedFinding, ...]
    repairs_low: float
    repairs_high: float
    claim: float = Field(description="Serious repairs at the middle of their range, and a special assessment.")
    conceded: float = Field(description="The seller's credit, and any cut in the price since the first finding.")
    credit_to_ask: float
    deal_breakers: tuple[str, ...]
    uncosted: tuple[str, ...]
    unanswered: tuple[str, ...]  # keys of the status certificate
