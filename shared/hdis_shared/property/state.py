"""One property's state: only what the buyer entered, each entry dated. Every result is worked out from it afresh."""

from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import Field, field_validator

from hdis_shared.base.frozen import Frozen
from hdis_shared.forms.common import DOWN_PAYMENT, PRICE, PRIME, PROPERTY_TAX, RATE
from hdis_shared.forms.fields import Choice, Day, Dollars, DollarsOrShare, Lines, Percent, Text, Whole
from hdis_shared.property.deadlines import DeadlineName, Moment
from hdis_shared.property.field_kinds import DayAndHour, YesNoOrUnstated
from hdis_shared.property.sales import Dwelling, Sale

SectionName = Literal["details", "comparables", "loan", "insurance", "inspection", "certificate", "checklist", "undo"]
Severity = Literal["minor", "major", "safety", "deal_breaker"]
FigureName = Literal[
    "loan", "insurance_premium", "land_transfer_tax", "monthly_cost", "cash_to_bring", "estimate", "walk_away"
]
REMOVALS_KEPT = 10
NOTHING_TO_PUT_BACK = "There is nothing to put back. It may be back already."
_SEVERITIES = {"minor": "Minor", "major": "Major", "safety": "A safety hazard", "deal_breaker": "A deal-breaker"}
_DAYS = Whole("", "Empty or 0 for none.", example="5", most=90)
_OF_THE_PRICE = DollarsOrShare("", example="30000 or 5%")
_LIMIT = Dollars("", example="50000", smallest=100)
_OWED = Dollars("", "0 for none.", example="2500", smallest=5)


class Details(Dwelling):
    """The listing's facts and the agreement's."""

    price: Annotated[float, PRICE.but(hint="What you would pay, or have agreed to.")]
    asking_price: Annotated[float | None, PRICE.but(label="Asking price", flag="--asking")] = None
    down_payment: Annotated[float | None, DOWN_PAYMENT.but(hint="For this home, if not as in your numbers.")] = None
    mortgage_rate: Annotated[float | None, RATE.but(hint="Used until there is a quote.", flag="--rate")] = None
    prime: Annotated[float | None, PRIME.but(hint="For this home, if not the one kept with your quotes.")] = None
    deposit: Annotated[float | None, _OF_THE_PRICE.but(label="Deposit", hint="In dollars, or a share like 5%.")] = None
    credit: Annotated[float | None, _OF_THE_PRICE.but(label="Credit from the seller", example="3000")] = None
    shares: dict[str, float] = Field(default_factory=dict, description="The amounts typed in percent of the price.")
    tax_paid: Annotated[
        float | None, Dollars("Property tax the seller has paid", "For the year of closing.", most=PROPERTY_TAX.most)
    ] = None
    accepted: Annotated[Moment | None, DayAndHour("Offer accepted", "A day to come will do, to plan.")] = None
    financing_days: Annotated[int | None, _DAYS.but(label="Financing condition, in business days")] = None
    inspection_days: Annotated[int | None, _DAYS.but(label="Inspection condition, in business days")] = None
    status_days: Annotated[int | None, _DAYS.but(label="Status certificate condition, in business days")] = None
    closing: Annotated[date | None, Day("Closing day")] = None
    # The agreement's own dates, which win over ours.
    deposit_due: Annotated[Moment | None, DayAndHour("Deposit due")] = None
    financing_due: Annotated[Moment | None, DayAndHour("Financing condition ends")] = None
    inspection_due: Annotated[Moment | None, DayAndHour("Inspection condition ends")] = None
    status_certificate_due: Annotated[Moment | None, DayAndHour("Status certificate condition ends")] = None
    requisition_due: Annotated[Moment | None, DayAndHour("Requisition date")] = None
    insurance_due: Annotated[Moment | None, DayAndHour("Insurance binder due")] = None
    funds_due: Annotated[Moment | None, DayAndHour("Money due at your lawyer's")] = None
    # Whose quote the buyer has chosen. Until then the best one stands in.
    lender: Annotated[str | None, Text("The lender you chose")] = None
    insurer: Annotated[str | None, Text("The insurer you chose")] = None
    notes: Annotated[str | None, Lines("Notes")] = None


class InsuranceQuote(Frozen):
    """None is not the same as no: it is a question to ask."""

    insurer: Annotated[str, Text("Insurer")]
    premium: Annotated[float, Dollars("Premium, a year", "With tax.", example="480", period="year", least=10, most=1e6)]
    deductible: Annotated[float | None, _LIMIT.but(label="Deductible", example="1000", smallest=50)] = None
    liability: Annotated[float | None, _LIMIT.but(label="Liability limit", example="2000000")] = None
    contents: Annotated[float | None, _LIMIT.but(label="Contents limit")] = None
    sewer_backup: Annotated[bool | None, YesNoOrUnstated("Sewer back-up")] = None
    overland_water: Annotated[bool | None, YesNoOrUnstated("Overland water")] = None
    rebuild_limit: Annotated[float | None, _LIMIT.but(label="Rebuild limit", example="600000")] = None
    guaranteed_replacement: Annotated[bool | None, YesNoOrUnstated("Guaranteed replacement")] = None
    improvements: Annotated[float | None, _LIMIT.but(label="Improvements limit")] = None
    loss_assessment: Annotated[float | None, _LIMIT.but(label="Loss assessment limit")] = None
    deductible_assessment: Annotated[float | None, _LIMIT.but(label="Deductible assessment limit")] = None
    entered: date | None = None


class Finding(Frozen):
    number: int = 0  # on its property; never given to another, so that a page left open cannot reach the wrong one
    what: Annotated[str, Text("What was found")]
    severity: Annotated[Severity, Choice("How serious", choices=_SEVERITIES)]
    low: Annotated[
        float | None, _OWED.but(label="Cost to mend, from", hint="Left empty, a few large repairs get a rough range.")
    ] = None
    high: Annotated[float | None, _OWED.but(label="Cost to mend, to", hint="")] = None
    settled: bool = False  # the seller has mended it, or it was a false alarm
    entered: date | None = None
    price_then: float | None = None  # so that a later cut counts toward the credit


class Certificate(Frozen):
    """A condo's status certificate. None is not answered."""

    arrears: Annotated[float | None, _OWED.but(label="Fees the seller owes")] = None
    special_assessment: Annotated[float | None, _OWED.but(label="Special assessment on this unit")] = None
    fee_rise: Annotated[float | None, Percent("Coming rise in the fee", "0 for none.", smallest=0.5, most=500)] = None
    building_deductible: Annotated[float | None, _OWED.but(label="Deductible a by-law passes to owners")] = None
    reserve_short: Annotated[bool | None, YesNoOrUnstated("Reserve fund short of its study")] = None
    study_outdated: Annotated[bool | None, YesNoOrUnstated("Study over three years old")] = None
    lawsuits: Annotated[bool | None, YesNoOrUnstated("Lawsuits")] = None
    kitec: Annotated[bool | None, YesNoOrUnstated("Kitec plumbing")] = None
    entered: date | None = None
    price_then: float | None = None


class Removed(Frozen):
    """What one removal took, kept so that it can be put back."""

    change: int  # its place in the property's history
    section: SectionName
    sales: tuple[Sale, ...] = ()
    insurance_quotes: tuple[InsuranceQuote, ...] = ()
    findings: tuple[Finding, ...] = ()


class Moved(Frozen):
    """What a change did to a figure or a deadline."""

    name: FigureName | DeadlineName
    before: float | Moment | None
    after: float | Moment | None


class Change(Frozen):
    at: datetime
    section: SectionName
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
