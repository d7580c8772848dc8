"""One property's state: only what the buyer entered, each entry dated. Every result is worked out from it afresh."""

from datetime import date, datetime
from typing import Literal

from pydantic import Field, field_validator

from hdis_shared.base.frozen import Frozen
from hdis_shared.data.places import HomeType
from hdis_shared.property.deadlines import DeadlineName, Moment
from hdis_shared.property.sales import Dwelling, Sale

Section = Literal["details", "comparables", "loan", "insurance", "inspection", "certificate", "checklist", "undo"]
Severity = Literal["minor", "major", "safety", "deal_breaker"]
Figure = Literal[
    "loan", "insurance_premium", "land_transfer_tax", "monthly_cost", "cash_to_bring", "estimate", "walk_away"
]


class Details(Dwelling):
    """The listing's facts and the agreement's."""

    price: float
    asking_price: float | None = None
    home_type: HomeType | None = None
    property_tax: float | None = None  # a year
    down_payment: float | None = None
    mortgage_rate: float | None = None
    prime: float | None = None
    deposit: float | None = None
    credit: float | None = None  # from the seller, on closing
    tax_paid: float | None = None  # by the seller, toward the closing year's property tax
    accepted: Moment | None = None
    financing_days: int | None = None
    inspection_days: int | None = None
    status_days: int | None = None
    closing: date | None = None
    # The agreement's own dates, which win over ours.
    deposit_due: Moment | None = None
    financing_due: Moment | None = None
    inspection_due: Moment | None = None
    status_certificate_due: Moment | None = None
    requisition_due: Moment | None = None
    insurance_due: Moment | None = None
    # Whose quote the buyer has chosen. Until then the best one stands in.
    lender: str | None = None
    insurer: str | None = None
    notes: str | None = None


class InsuranceQuote(Frozen):
    """None is not the same as no: it is a question to ask."""

    insurer: str
    premium: float  # a year, with tax
    deductible: float | None = None
    liability: float | None = None
    contents: float | None = None
    rebuild_limit: float | None = None
    guaranteed_replacement: bool | None = None
    sewer_backup: bool | None = None
    overland_water: bool | None = None
    improvements: float | None = None
    loss_assessment: float | None = None
    deductible_assessment: float | None = None
    entered: date | None = None


class Finding(Frozen):
    number: int = 0  # on its property; never given to another, so that a page left open cannot reach the wrong one
    what: str
    severity: Severity
    low: float | None = None
    high: float | None = None
    settled: bool = False  # the seller has mended it, or it was a false alarm
    entered: date | None = None
    price_then: float | None = None  # so that a later cut counts toward the credit


class Certificate(Frozen):
    """A condo's status certificate. None is not answered."""

    arrears: float | None = None
    special_assessment: float | None = None
    fee_rise: float | None = None  # percent
    reserve_short: bool | None = None
    study_outdated: bool | None = None
    lawsuits: bool | None = None
    kitec: bool | None = None
    building_deductible: float | None = None  # what a by-law can pass to an owner
    entered: date | None = None
    price_then: float | None = None


class Removed(Frozen):
    """What one removal took, kept so that it can be put back."""

    change: int  # its place in the property's history
    section: Section
    sales: tuple[Sale, ...] = ()
    insurance_quotes: tuple[InsuranceQuote, ...] = ()
    findings: tuple[Finding, ...] = ()


class Moved(Frozen):
    """What a change did to a figure or a deadline."""

    name: Figure | DeadlineName
    before: float | Moment | None
    after: float | Moment | None


class Change(Frozen):
    at: datetime
    section: Section
    keys: tuple[str, ...] = ()
    moved: tuple[Moved, ...] = ()


class Property(Frozen):
    id: str
    buyer: str
    token: str  # stands for it wherever its name must not show
    name_in_reminders: bool = False  # a name given under version 2 was promised never to be sent
    details: Details
    # Oldest first. A newer quote from the same insurer replaces an older one, which is kept.
    insurance_quotes: tuple[InsuranceQuote, ...] = ()
    findings: tuple[Finding, ...] = ()
    certificate: Certificate = Certificate()
    done: dict[str, date] = Field(default_factory=dict)  # the tasks ticked, and when
    history: tuple[Change, ...] = ()
    removed: tuple[Removed, ...] = ()  # the latest few
    last_finding: int = 0  # the highest number of any that was removed

    @field_validator("findings")
    @classmethod
    def _numbered(cls, findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
        """Version 2 numbered them by their place."""
        return tuple(f if f.number else f.model_copy(update={"number": n}) for n, f in enumerate(findings, 1))
