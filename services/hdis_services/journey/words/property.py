"""One property in words: its checklist, its money, and what a change did."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date

from hdis_services.journey.models.review import Glance, MissingFact, Money, Review, Task
from hdis_services.journey.words.fields import HOME_KINDS, LABELS
from hdis_shared.base.formats import capital, counted, day_name, dollars, listed, to_the_cent
from hdis_shared.base.money import show
from hdis_shared.data.places import PLACES
from hdis_shared.property.deadline_rules import CONDITIONS, own_dates
from hdis_shared.property.deadline_words import TO_DO, days_away, moment_name, weekday_name
from hdis_shared.property.deadlines import DEADLINES, Moment
from hdis_shared.property.state import Change, Details, Moved, Removed, SectionName

NOT_ADVICE = "An estimate to support your decision. It is not legal, lending, insurance or inspection advice."
NO_RISKS = "No risk is open in what you have entered."
ALL_DONE = "Nothing is left to do. Welcome home."
TASKS: dict[str, str] = {
    "numbers": "Enter your income and cash",
    "preapproval": "Get pre-approved by a lender",
    "listing": "Enter the kind of home and its size",
    "visit": "See the home in person",
    "bills": "Enter the listing's property tax and any condo fee",
    "questions": "Ask about permits, leaks, rented equipment and earlier offers",
    "comparables": "Add comparable sales",
    "loan_quotes": "Add a lender's quote",
    "lawyer": "Choose a lawyer",
    "offer": "Make an offer, and enter the day it is accepted",
    "insurance_quotes": "Add a home insurance quote",
    "closing_day": "Enter the closing day",
    "final_visit": "Make a last visit, and check the agreed repairs",
    "utilities": "Open utility accounts, and read the meters",
    "locks": "Change the locks, and test the alarms",
    "address": "Change your address",
} | {str(name): to_do for name, to_do in TO_DO.items()}
_STATEMENT = {
    "down_payment": "Down payment",
    "premium_tax": "Tax on the mortgage insurance premium",
    "ontario_tax": "Ontario land transfer tax",
    "ontario_rebate": "Ontario first-time refund",
    "toronto_tax": "Toronto land transfer tax",
    "toronto_rebate": "Toronto first-time rebate",
    "toronto_fee": "Toronto administration fee",
    "non_canadian_tax": "Tax on non-Canadians",
    "closing_costs": "Lawyer, title insurance and other costs",
    "lender_fees": "Lender's fees",
    "tax_adjustment": "Property tax, shared with the seller by the day",
    "condo_adjustment": "Condo fee, from closing day to the month's end",
    "credit": "Credit from the seller",
}
_MONTHLY = {
    "payment": "Mortgage payment",
    "property_tax": "Property tax",
    "heat": "Heat",
    "condo_fee": "Condo fee",
    "insurance": "Home insurance",
}
MISSING: dict[MissingFact, str] = {
    "mortgage_rate": "No mortgage rate is known, so there is no monthly cost yet. Enter a rate or a lender's quote.",
    "insurance": "The monthly cost leaves out home insurance until you add a quote.",
    "deposit": "No deposit is entered. Once it is, it comes off the cash to bring.",
    "tax_adjustment": "Property tax is not yet shared with the seller. That needs the closing day, the year's tax and "
    "what the seller has paid.",
    "condo_adjustment": "The closing month's condo fee is not yet shared. That needs the closing day and the fee.",
    "income": "Your income is not known, so the lenders' stress test was not checked.",
    "cash": "Your cash is not known, so we could not check that it is enough.",
}
_BEARS_ON_CLOSING = {"deposit", "tax_adjustment", "condo_adjustment"}
_BEARS_ON_CLOSING |= {"down_payment", "closing_costs", "in_toronto", "first_time_buyer"}
_FIGURES = {
    "loan": "the loan",
    "insurance_premium": "the mortgage insurance premium",
    "land_transfer_tax": "land transfer tax",
    "monthly_cost": "the monthly cost",
    "cash_to_bring": "the cash to bring",
    "estimate": "the estimated value",
    "walk_away": "the walk-away price",
    "closing": "closing",
    "funds": "the day to bring the money",
    "fhsa_withdrawal": "the FHSA withdrawal",
    "hbp_withdrawal": "the RRSP withdrawal",
}
_SECTIONS: dict[SectionName, str] = {
    "details": "Added the property",
    "comparables": "Changed the comparables",
    "loan": "Changed the loan quotes",
    "insurance": "Changed the insurance quotes",
    "inspection": "Changed the inspection's findings",
    "certificate": "Answered from the status certificate",
    "checklist": "Changed the checklist",
    "undo": "Put back what was removed",
}


def title(review: Review) -> str:
    return review.details.address or review.id


def summary(review: Glance) -> str:
    """Like "Condo apartment in Mississauga at $650,000"."""
    details = review.details
    where = details.community or (PLACES[details.place].phrase if details.place in PLACES else None)
    place = f" in {where}" if where else ""
    return f"{HOME_KINDS.get(details.home_type or '', 'A home')}{place} at {dollars(review.price)}"


def due(task: Task, today: date) -> str:
    """Empty for a task with no deadline."""
    if not task.deadline:
        return ""
    return f"{moment_name(task.deadline.due)} ({days_away((task.deadline.due.day - today).days)})"


def planning(review: Review) -> str:
    """Empty unless the dates rest on an acceptance that is still to come."""
    accepted = review.details.accepted
    if not accepted or accepted.day <= review.as_of:
        return ""
    return f"This is a plan: it supposes that your offer is accepted on {weekday_name(accepted.day)}."


def waits(task: Task) -> str:
    return f"First: {listed(TASKS[name][0].lower() + TASKS[name][1:] for name in task.waits_for)}."


def statement_lines(money: Money) -> list[tuple[str, str, bool]]:
    """A label, its amount, and whether it is a total."""
    lines = [(_STATEMENT[key], to_the_cent(amount), False) for key, amount in money.statement if amount]
    if money.deposit:
        lines += [
            ("Cash to close, in all", to_the_cent(money.cash_to_close), True),
            ("Deposit", to_the_cent(-money.deposit), False),
        ]
    label, amount = cash_to_bring(money)
    return [*lines, (label, to_the_cent(amount), True)]


def cash_to_bring(money: Money) -> tuple[str, float]:
    """A deposit can be more than closing needs."""
    return "Cash to bring" if money.cash_to_bring >= 0 else "Cash that comes back to you", abs(money.cash_to_bring)


def cash_line(money: Money) -> str:
    """What stands beside the cash to bring."""
    when = (
        f"On closing, after your deposit of {dollars(money.deposit)}."
        if money.deposit
        else "By closing, your deposit included."
    )
    if money.monthly_cost is None:
        return f"{when} {MISSING['mortgage_rate']}"
    uninsured = ", before home insurance" if "insurance" in money.missing else ""
    return f"{when} Then {dollars(money.monthly_cost)} a month{uninsured}."


def monthly_lines(money: Money) -> list[tuple[str, str, bool]]:
    lines = [(_MONTHLY[key], to_the_cent(amount), False) for key, amount in money.monthly if amount]
    return [
        *lines,
        ("Each month", "not known" if money.monthly_cost is None else to_the_cent(money.monthly_cost), True),
    ]


def loan_line(money: Money) -> str:
    if not money.loan:
        return "You borrow nothing."
    rate = "" if money.mortgage_rate is None else f" at {money.mortgage_rate:g}%"
    premium = f", with {show(money.insurance_premium)} of mortgage insurance" if money.insurance_premium else ""
    return f"You borrow {show(money.loan)}{rate} over {money.amortization_years} years{premium}."


def money_notes(money: Money, *, closing_only: bool = False) -> Iterator[str]:
    """What is missing, then what is assumed."""

    def wanted(key: str) -> bool:
        return key in _BEARS_ON_CLOSING or not closing_only

    yield from (MISSING[name] for name in money.missing if wanted(name))
    if assumed := [words for key, words in money.assumed.items() if wanted(key)]:
        yield f"Assumed: {'; '.join(assumed)}."


def moved(each: Moved) -> str:
    def said(value: float | Moment) -> str:
        return moment_name(value) if isinstance(value, Moment) else dollars(value)

    name = capital(_FIGURES.get(each.name) or f"the {each.name.replace('_', ' ')} deadline")
    if each.after is None:
        return f"{name} {'no longer applies' if each.name in DEADLINES else 'is no longer known'}."
    if each.before is None:
        return f"{name} is {said(each.after).removesuffix('.')}."
    return f"{name} went from {said(each.before)} to {said(each.after).removesuffix('.')}."


def changed(change: Change) -> str:
    if change.section == "details" and change.keys:
        return f"Changed: {', '.join(LABELS.get(key, key).lower() for key in change.keys)}."
    return f"{_SECTIONS[change.section]}."


def saved(change: Change | None) -> list[str]:
    """What to say after a write."""
    return ["Saved.", *map(moved, change.moved)] if change else ["Nothing changed: it was already so."]


def about_own_dates(before: Details, after: Details) -> Iterator[str]:
    """When terms change, what became of the dates copied from the agreement, since those rule."""
    was, now = own_dates(before), own_dates(after)
    for name, moment in was.items():
        label, said = LABELS[f"{name}_due"], moment_name(moment).removesuffix(".")
        days = CONDITIONS.get(name)
        counted_from = "accepted" if days or name == "deposit" else "closing"
        if name not in now and days and getattr(before, days) != getattr(after, days):
            yield f"{label}: the date that you had entered, {said}, gave way to the changed condition."
        elif now.get(name) == moment and getattr(before, counted_from) != getattr(after, counted_from):
            yield f"{label}: still {said}, as you entered it. Change that too if the agreement did."


def removal(removed: Removed) -> str:
    if len(removed.sales) > 1:
        return f"Removed {counted(len(removed.sales), 'sale')}."
    names = [
        *(f"the sale for {dollars(sale.price)} on {day_name(sale.date)}" for sale in removed.sales),
        *(
            f"the finding \N{LEFT DOUBLE QUOTATION MARK}{f.what}\N{RIGHT DOUBLE QUOTATION MARK}"
            for f in removed.findings
        ),
        *(f"what {quote.insurer} quoted" for quote in removed.insurance_quotes[:1]),
    ]
    return f"Removed {listed(names)}."


def removed_for_good(sales: int) -> str:
    return f"Removed {counted(sales, 'sale')}. That is too many to put back, so add their file again if you want them."


def side_by_side(reviews: Sequence[Review]) -> list[tuple[str, list[str]]]:
    """A label, and a cell for each property."""

    def amount(value: float | None) -> str:
        return "not known" if value is None else dollars(value)

    def against_value(review: Review) -> str:
        if not review.value:
            return "not valued"
        gap = review.price / review.value.valuation.estimate - 1
        return f"{abs(gap):.1%} {'over' if gap > 0 else 'under'}" if abs(gap) >= 0.0005 else "level"

    def monthly(review: Review) -> str:
        cost = amount(review.monthly_cost)
        return f"{cost} before insurance" if review.monthly_cost and not review.insurance else cost

    def risks(review: Review) -> str:
        serious = sum(risk.serious for risk in review.open_risks)
        return f"{len(review.open_risks)} ({serious} serious)" if serious else str(len(review.open_risks) or "none")

    rows: dict[str, Callable[[Review], str]] = {
        "Stage": lambda review: capital(review.stage),
        "Price": lambda review: dollars(review.price),
        "Price against value": against_value,
        "Monthly cost": monthly,
        "Cash to close, in all": lambda review: amount(review.cash_to_close),
        "Repairs, at most": lambda review: amount(review.inspection.repairs_high if review.inspection else None),
        "Open risks": risks,
    }
    return [(label, [cell(review) for review in reviews]) for label, cell in rows.items()]
