"""A property's risks in words: what is wrong, then what to do about it."""

from datetime import date

from hdis_services.journey.models.advice import Adviser, Risk, RiskKind
from hdis_shared.base.formats import dollars
from hdis_shared.property.deadline_words import weekday_name

ADVISERS: dict[Adviser, str] = {
    "value": "value",
    "loan": "ranking of loan quotes",
    "insurance": "comparison of insurance quotes",
    "inspection": "repair budget",
    "money": "cost",
    "deadlines": "list of deadlines",
}
_SERIOUS: dict[RiskKind, str] = {
    "failed": "The {adviser} could not be worked out. {about}",
    "above_range": "The price is {dollars} above the top of the range that the comparables support. If the lender's "
    "appraisal comes in low, you pay the difference in cash.",
    "rate_hold_ends": "The rate hold from {about} ends on {day}, before you can close. Ask for it to be extended.",
    "deal_breaker": "A deal-breaker is open: {about}. Do not waive your condition until it is settled.",
    "hard_to_insure": "Many insurers refuse a home with this: {about}. Tell yours before you waive a condition.",
    "special_assessment": "There is a special assessment of {dollars} on the unit. Ask the seller to pay it.",
    "lawsuits": "The condo corporation is in a lawsuit. Ask your lawyer whether its insurance covers the claim.",
    "kitec": "The building has Kitec plumbing, which fails early. Ask for proof that this unit's was replaced.",
    "minimum_down": "The down payment is below the legal minimum of {dollars}. Put more down, or pay less.",
    "insured_amortization": "With under a fifth down, this loan can run {amount:g} years at most. Shorten it.",
    "cash_short": "Your cash is {dollars} short of what closing needs. Lower the price or the down payment.",
    "stress_test": "At this price you would fail the lenders' stress test. Talk to a broker before you commit.",
    "repairs_beyond_cash": "Repairs could cost {dollars} more than the cash you would have left after closing.",
    "overdue": "{about}: this was due on {day}. Tick it if it is done; if not, call your lawyer today.",
}
_LESSER: dict[RiskKind, str] = {
    "above_walk_away": "The price is {dollars} above your walk-away price.",
    "no_offer": "{about}",
    "cover_gap": "The insurance quote in use falls short on {about}. Ask what it costs to add.",
    "safety": "A safety hazard is open: {about}. Have it mended before you move in.",
    "arrears": "The seller owes {dollars} in condo fees. Have your lawyer pay that out of the price.",
    "fee_rise": "The condo fee is to rise by {amount:g}%, which the monthly cost does not yet include.",
    "reserve_short": "The reserve fund is short of what its study asks for. Expect higher fees or an assessment.",
    "study_outdated": "The reserve fund study is over three years old. Ask when the next is due.",
    "building_deductible": "A by-law can pass {dollars} of the building's deductible to you. Insure at least that.",
    "thin_reserve": "Closing would leave you {dollars}, less than three months of owning costs.",
    "no_financing_condition": "No financing condition is entered. Without one, you must close even if the lender "
    "says no.",
    "no_inspection_condition": "No inspection condition is entered. Without one, you take the home as it is.",
    "no_status_condition": "No status certificate condition is entered. Without one, you must close whatever the "
    "certificate shows.",
}


def risk(
    adviser: Adviser, kind: RiskKind, about: str | None = None, amount: float | None = None, day: date | None = None
) -> Risk:
    text = (_SERIOUS | _LESSER)[kind].format(
        adviser=ADVISERS[adviser],
        about=about,
        amount=amount,
        dollars=dollars(amount or 0),
        day=day and weekday_name(day),
    )
    return Risk(adviser=adviser, kind=kind, serious=kind in _SERIOUS, about=about, amount=amount, day=day, text=text)
