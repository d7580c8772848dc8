"""Each way to change a property. An edit touches its own section only, and raises UserError to change nothing."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

from hdis_services.journey.advisers.current import same_name
from hdis_services.journey.checklist import STEPS
from hdis_services.journey.entries import Typed, parse_details, parse_fields
from hdis_services.journey.models.advice import Adviser
from hdis_services.journey.models.review import Review
from hdis_services.journey.value.reading import MOST_SALES, without_repeats
from hdis_services.journey.words.fields import CERTIFICATE
from hdis_services.journey.words.property import TASKS
from hdis_shared.base.errors import UserError, nearest
from hdis_shared.base.user_input import FieldError
from hdis_shared.mortgage.quotes import LoanQuote
from hdis_shared.property.sales import Sale
from hdis_shared.property.state import Certificate, DatedQuote, Finding, InsuranceQuote, Property, Section
from hdis_shared.property.store import Dossier

MOST_ENTRIES = 60  # of each of: loan quotes, insurance quotes, findings


class Edit(NamedTuple):
    section: Section
    apply: Callable[[Dossier, Review], Dossier]  # given the property, and its review before the change
    must_work: Adviser | None = None  # if this adviser would fail afterwards, the edit is refused


def _of_state(
    section: Section, changes: Callable[[Property, date], dict[str, object]], must_work: Adviser | None = None
) -> Edit:
    def apply(dossier: Dossier, before: Review) -> Dossier:
        return dossier._replace(property=dossier.property.model_copy(update=changes(dossier.property, before.as_of)))

    return Edit(section, apply, must_work)


def _within_limit(old: Sequence[object], new: Sequence[object]) -> tuple[object, ...]:
    if len(old) + len(new) > MOST_ENTRIES:
        raise UserError(f"A property holds at most {MOST_ENTRIES} of these. Remove some first.")
    return (*old, *new)


def set_details(typed: Typed) -> Edit:
    def changes(state: Property, _: date) -> dict[str, object]:
        details = parse_details(typed, state.details)
        for key, names in _quoted_by(state).items():
            if (chosen := getattr(details, key)) and not any(same_name(chosen, name) for name in names):
                known = f"You have quotes from: {', '.join(dict.fromkeys(names))}." if names else "Add its quote first."
                raise FieldError({key: f"There is no quote from {chosen}. {known}"})
        return {"details": details}

    return _of_state("details", changes)


def _quoted_by(state: Property) -> dict[str, list[str]]:
    return {
        "lender": [dated.quote.lender for dated in state.loan_quotes],
        "insurer": [quote.insurer for quote in state.insurance_quotes],
    }


def add_sales(sales: Sequence[Sale], *, replace: bool = False, enough: bool = True) -> Edit:
    """With `enough` they must give a value. Sales typed one at a time cannot, at first."""

    def apply(dossier: Dossier, _: Review) -> Dossier:
        old = [] if replace else list(dossier.sales)
        held = set(old)
        if len(together := without_repeats(old + [sale for sale in sales if sale not in held])) > MOST_SALES:
            raise UserError(f"A property holds at most {MOST_SALES:,} sales. Replace the ones that it has.")
        return dossier._replace(sales=together)

    return Edit("comparables", apply, "value" if enough else None)


def drop_sale(number: int) -> Edit:
    def apply(dossier: Dossier, _: Review) -> Dossier:
        _check_number(number, len(dossier.sales), "sale")
        return dossier._replace(sales=[sale for n, sale in enumerate(dossier.sales, 1) if n != number])

    return Edit("comparables", apply)


def add_loan_quotes(quotes: Sequence[LoanQuote], prime: object = None) -> Edit:
    def changes(state: Property, today: date) -> dict[str, object]:
        return {
            "loan_quotes": _within_limit(state.loan_quotes, [DatedQuote(quote=q, entered=today) for q in quotes]),
            "details": parse_details({"prime": prime} if prime else {}, state.details),
        }

    return _of_state("loan", changes, "loan")


def add_insurance_quotes(quotes: Sequence[InsuranceQuote]) -> Edit:
    def changes(state: Property, today: date) -> dict[str, object]:
        dated = [quote.model_copy(update={"entered": today}) for quote in quotes]
        return {"insurance_quotes": _within_limit(state.insurance_quotes, dated)}

    return _of_state("insurance", changes, "insurance")


def drop_quotes(section: Section, name: str) -> Edit:
    """All from one lender or insurer, for a name entered by mistake."""
    key, held = ("lender", "loan_quotes") if section == "loan" else ("insurer", "insurance_quotes")

    def changes(state: Property, _: date) -> dict[str, object]:
        names = _quoted_by(state)[key]
        kept = tuple(quote for quote, by in zip(getattr(state, held), names, strict=True) if not same_name(by, name))
        if len(kept) == len(names):
            raise UserError(f"There is no quote from {name}. {nearest(name, names) if names else ''}".strip())
        was_chosen = same_name(getattr(state.details, key), name)
        return {held: kept, "details": state.details.model_copy(update={key: None} if was_chosen else {})}

    return _of_state(section, changes)


def add_findings(findings: Sequence[Finding], answers: Certificate | None = None) -> Edit:
    def changes(state: Property, today: date) -> dict[str, object]:
        dated = [each.model_copy(update={"entered": today, "price_then": state.details.price}) for each in findings]
        answered = _answered(state, answers.model_dump(exclude_none=True), today) if answers else state.certificate
        return {"findings": _within_limit(state.findings, dated), "certificate": answered}

    return _of_state("inspection", changes, "inspection")


def settle_finding(number: int, *, settled: bool | None) -> Edit:
    """None removes it."""

    def changes(state: Property, _: date) -> dict[str, object]:
        _check_number(number, len(state.findings), "finding")
        changed = () if settled is None else (state.findings[number - 1].model_copy(update={"settled": settled}),)
        return {"findings": (*state.findings[: number - 1], *changed, *state.findings[number:])}

    return _of_state("inspection", changes)


def answer_certificate(typed: Typed) -> Edit:
    def changes(state: Property, today: date) -> dict[str, object]:
        return {"certificate": _answered(state, parse_fields(CERTIFICATE, typed), today)}

    return _of_state("certificate", changes, "inspection")


def _answered(state: Property, answers: Typed, today: date) -> Certificate:
    old = state.certificate
    if (new := old.model_copy(update=answers)) == old:
        return old
    return new.model_copy(update={"entered": today, "price_then": old.price_then or state.details.price})


def tick(names: Sequence[str], *, done: bool = True) -> Edit:
    def apply(dossier: Dossier, before: Review) -> Dossier:
        state, tasks = dossier.property, {task.name: task for task in before.checklist}
        for name in names:
            if name not in tasks:
                raise UserError(f"This property has no task '{name}'. {nearest(name, tasks)}")
            if not tasks[name].ticked:
                raise UserError(f"That task is not ticked by hand. {TASKS[name]}, and it ticks itself.")
            if done and tasks["offer"].state != "done" and _after_the_offer(name):
                raise UserError(f"'{TASKS[name]}' follows an accepted offer. Enter the day it was accepted first.")
        kept = {name: day for name, day in state.done.items() if done or name not in names}
        ticks = dict.fromkeys(names if done else (), before.as_of) | kept
        return dossier._replace(property=state.model_copy(update={"done": ticks}))

    return Edit("checklist", apply)


def _after_the_offer(name: str) -> bool:
    return any(need == "offer" or _after_the_offer(need) for need in STEPS[name].needs)


def _check_number(number: int, count: int, what: str) -> None:
    if not 1 <= number <= count:
        raise UserError(
            f"There is no {what} number {number}. " + (f"Give 1 to {count}." if count else "There are none.")
        )
