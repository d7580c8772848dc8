"""Everything that follows from one property's state on one day: the JSON of `hdis property show`."""

from datetime import date, datetime
from typing import Literal, get_args

from pydantic import Field

from hdis_services.journey.models.advice import (
    Advice,
    Adviser,
    InspectionAdvice,
    InsuranceAdvice,
    LoanAdvice,
    Risk,
    ValueAdvice,
)
from hdis_shared.base.frozen import Frozen
from hdis_shared.property.deadlines import Deadline, DeadlineName
from hdis_shared.property.state import Change, Details

JourneyStage = Literal[
    "readiness",
    "discovery",
    "investigation",
    "value",
    "financing",
    "offer",
    "conditions",
    "insurance",
    "closing",
    "moving in",
]
STAGES: tuple[JourneyStage, ...] = get_args(JourneyStage)
MissingFact = Literal["mortgage_rate", "insurance", "deposit", "tax_adjustment", "condo_adjustment", "income", "cash"]


class Task(Frozen):
    name: str
    stage: JourneyStage
    state: Literal["done", "ready", "waiting", "passed"] = Field(description="`passed`: its time has gone by.")
    ticked: bool = Field(description="True if the buyer ticks it; false if an entry completes it.")
    waits_for: tuple[str, ...] = ()
    done_on: date | None = None
    deadline: Deadline | None = None


class Statement(Frozen):
    """Closing day's lines, to the cent. Those that lower the cash are negative, so they add up to the cash to close."""

    down_payment: float
    premium_tax: float
    ontario_tax: float
    ontario_rebate: float
    toronto_tax: float
    toronto_rebate: float
    toronto_fee: float
    non_canadian_tax: float
    closing_costs: float
    lender_fees: float
    tax_adjustment: float
    condo_adjustment: float
    credit: float


class Monthly(Frozen):
    payment: float | None
    property_tax: float
    heat: float
    condo_fee: float
    insurance: float | None


class Money(Advice):
    loan: float  # with the premium
    insurance_premium: float  # the lender's default insurance, not the home's
    land_transfer_tax: float
    mortgage_rate: float | None
    amortization_years: int
    statement: Statement
    cash_to_close: float
    deposit: float | None
    cash_to_bring: float = Field(description="The cash to close, less the deposit.")
    cash_left: float | None = Field(description="After closing, the buyer's reserve included.")
    monthly: Monthly
    monthly_cost: float | None
    ceiling: float | None = Field(description="The highest price that the buyer can finance.")
    assumed: dict[str, str]
    missing: tuple[MissingFact, ...]


class Glance(Frozen):
    """What a list shows of a property. It needs no sums."""

    id: str
    buyer: str
    token: str
    as_of: date
    sample: bool
    stage: JourneyStage
    next: Task | None
    price: float
    details: Details


class Review(Glance):
    deadlines: dict[DeadlineName, datetime | date]
    cash_to_close: float | None = Field(description="In all, the deposit included. Null if the cost failed.")
    cash_to_bring: float | None
    monthly_cost: float | None
    open_risks: tuple[Risk, ...]  # the serious ones first
    checklist: tuple[Task, ...]
    schedule: tuple[Deadline, ...]
    condo: bool
    sales: int  # comparables on file
    money: Money | None
    value: ValueAdvice | None
    loan: LoanAdvice | None
    insurance: InsuranceAdvice | None
    inspection: InspectionAdvice | None
    failed: dict[Adviser, str] = Field(description="Why each adviser that failed did. One with no input is just null.")
    history: tuple[Change, ...]
