"""Each way to change a property. An edit touches its own section only, and raises UserError to change nothing."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

from hdis_services.journey.advisers.current import same_name
from hdis_services.journey.checklist import STEPS
from hdis_services.journey.entries import MOST_ENTRIES, Typed, parse_details, show_details
from hdis_services.journey.models.advice import Adviser
from hdis_services.journey.models.review import Review
from hdis_services.journey.value.reading import MOST_SALES, without_repeats
from hdis_services.journey.words.fields import CERTIFICATE, NAME
from hdis_services.journey.words.property import TASKS
from hdis_shared.base.errors import FieldError, UserError, nearest
from hdis_shared.base.text import digest
from hdis_shared.forms.merging import Submission
from hdis_shared.forms.reading import read_values, show_values
from hdis_shared.property.sales import Sale
from hdis_shared.property.state import (
    NOTHING_TO_PUT_BACK,
    REMOVALS_KEPT,
    Certificate,
    Finding,
    InsuranceQuote,
    Property,
    Removed,
    SectionName,
)
from hdis_shared.property.store import Dossier

MOST_SALES_PUT_BACK = 200  # more would slow every page that lists the property


class Edit(NamedTuple):
    section: SectionName
    apply: Callable[[Dossier, Review], Dossier]  # given the property, and its review before the change
    must_work: Adviser | None = None  # if this adviser would fail afterwards, the edit is refused


def _with(dossier: Dossier, **changes: object) -> Dossier:
    return dossier._replace(property=dossier.property.model_copy(update=changes))


def _of_state(
    section: SectionName, changes: Callable[[Property, date], dict[str, object]], must_work: Adviser | None = None
) -> Edit:
    def apply(dossier: Dossier, before: Review) -> Dossier:
        return _with(dossier, **changes(dossier.property, before.as_of))

    return Edit(section, apply, must_work)


def _within_limit(old: Sequence[object], new: Sequence[object]) -> tuple[object, ...]:
    if len(old) + len(new) > MOST_ENTRIES:
        raise UserError(f"A property holds at most {MOST_ENTRIES} of these. Remove some first.")
    return (*old, *new)


def set_details(sent: Submission) -> Edit:
    def apply(dossier: Dossier, before: Review) -> Dossier:
        state = dossier.property
        typed = dict(sent.onto({"name": state.id, **show_details(state.details)}))
        if "name" in typed:
            dossier = _with(dossier, id=checked_name(typed.pop("name")), name_in_reminders=True)
        details = parse_details(typed, state.details)
        quoted = {
            "lender": [quote.lender for quote in before.loan.ranking.quotes] if before.loan else [],
            "insurer": [quote.insurer for quote in state.insurance_quotes],
        }
        for key, names in quoted.items():
            chosen = getattr(details, key)
            if chosen and chosen != getattr(state.details, key) and not any(same_name(chosen, n) for n in names):
                known = f"You have quotes from: {', '.join(dict.fromkeys(names))}." if names else "Add its quote first."
                raise FieldError({key: f"There is no quote from {chosen}. {known}"})
        return _with(dossier, details=details)

    return Edit("details", apply)


def checked_name(typed: str) -> str:
    return str(read_values({"name": NAME}, {"name": typed})["name"])


def add_sales(sales: Sequence[Sale], *, replace: bool = False, enough: bool = True) -> Edit:
    """With `enough` they must give a value. Sales typed one at a time cannot, at first."""

    def apply(dossier: Dossier, _: Review) -> Dossier:
        old = [] if replace else list(dossier.sales)
        held = set(old)
        if len(together := without_repeats(old + [sale for sale in sales if sale not in held])) > MOST_SALES:
            raise UserError(f"A property holds at most {MOST_SALES:,} sales. Replace the ones that it has.")
        changed, gone = dossier._replace(sales=together), sales_gone(dossier.sales, together)
        return _set_aside(changed, "comparables", sales=gone) if 0 < len(gone) <= MOST_SALES_PUT_BACK else changed

    return Edit("comparables", apply, "value" if enough else None)


def sales_gone(before: Sequence[Sale], after: Sequence[Sale]) -> list[Sale]:
    """One that gave way to a newer row for the same sale has not gone."""
    staying = set(after)
    missing = [sale for sale in before if sale not in staying]
    return [sale for sale in without_repeats([*missing, *after]) if sale not in staying] if missing else []


def sale_key(sale: Sale) -> str:
    """It names a sale wherever that stands in the list."""
    return digest(sale.model_dump_json(exclude_none=True).encode())[:16]


def drop_sale(key: str) -> Edit:
    def apply(dossier: Dossier, _: Review) -> Dossier:
        place = next((place for place, sale in enumerate(dossier.sales) if sale_key(sale) == key), None)
        if place is None:
            raise UserError("That sale is no longer here. It may have been removed in another tab.")
        kept = dossier._replace(sales=[*dossier.sales[:place], *dossier.sales[place + 1 :]])
        return _set_aside(kept, "comparables", sales=[dossier.sales[place]])

    return Edit("comparables", apply)


def requoted(*, gone: str | None = None, new_prime: bool = False) -> Edit:
    """What a change in the buyer's quotes does to the property: a choice or a prime rate of its own can lapse."""

    def changes(state: Property, _: date) -> dict[str, object]:
        lapsed = {"lender": same_name(state.details.lender, gone), "prime": new_prime}
        return {"details": state.details.model_copy(update={key: None for key in lapsed if lapsed[key]})}

    return _of_state("loan", changes)


def add_insurance_quotes(quotes: Sequence[InsuranceQuote]) -> Edit:
    def changes(state: Property, today: date) -> dict[str, object]:
        dated = [quote.model_copy(update={"entered": today}) for quote in quotes]
        return {"insurance_quotes": _within_limit(state.insurance_quotes, dated)}

    return _of_state("insurance", changes, "insurance")


def drop_insurer(name: str) -> Edit:
    """All their quotes, for a name entered by mistake."""

    def apply(dossier: Dossier, _: Review) -> Dossier:
        held, details = dossier.property.insurance_quotes, dossier.property.details
        if not (gone := [quote for quote in held if same_name(quote.insurer, name)]):
            cure = nearest(name, {quote.insurer for quote in held}) if held else "Add one first."
            raise UserError(f"There is no quote from {name}. {cure}")
        details = details.model_copy(update={"insurer": None} if same_name(details.insurer, name) else {})
        kept = _with(dossier, details=details, insurance_quotes=tuple(quote for quote in held if quote not in gone))
        return _set_aside(kept, "insurance", insurance_quotes=gone)

    return Edit("insurance", apply)


def add_findings(findings: Sequence[Finding], answers: Certificate | None = None) -> Edit:
    def changes(state: Property, today: date) -> dict[str, object]:
        last = max([state.last_finding, *(finding.number for finding in state.findings)])
        dated = [
            each.model_copy(update={"number": number, "entered": today, "price_then": state.details.price})
            for number, each in enumerate(findings, last + 1)
        ]
        answered = _answered(state, answers.model_dump(exclude_none=True), today) if answers else state.certificate
        return {"findings": _within_limit(state.findings, dated), "certificate": answered}

    return _of_state("inspection", changes, "inspection")


def _finding(state: Property, number: int) -> Finding:
    for finding in state.findings:
        if finding.number == number:
            return finding
    raise UserError(f"There is no finding number {number}. It may have been removed already.")


def settle_finding(number: int, *, settled: bool) -> Edit:
    def changes(state: Property, _: date) -> dict[str, object]:
        changed = _finding(state, number).model_copy(update={"settled": settled})
        return {"findings": tuple(changed if each.number == number else each for each in state.findings)}

    return _of_state("inspection", changes)


def drop_finding(number: int) -> Edit:
    def apply(dossier: Dossier, _: Review) -> Dossier:
        state, gone = dossier.property, _finding(dossier.property, number)
        left = tuple(each for each in state.findings if each.number != number)
        kept = _with(dossier, findings=left, last_finding=max(state.last_finding, number))
        return _set_aside(kept, "inspection", findings=[gone])

    return Edit("inspection", apply)


def _set_aside(dossier: Dossier, section: SectionName, **entries: Sequence[object]) -> Dossier:
    removed = Removed(change=len(dossier.property.history), section=section, **entries)
    return _with(dossier, removed=(*dossier.property.removed, removed)[-REMOVALS_KEPT:])


def put_back(change: int | None = None) -> Edit:
    """What that change removed; with none named, the latest thing removed."""

    def apply(dossier: Dossier, before: Review) -> Dossier:
        state = dossier.property
        if not (back := next((each for each in state.removed[::-1] if change in {None, each.change}), None)):
            raise UserError(NOTHING_TO_PUT_BACK)
        findings, cover = (*state.findings, *back.findings), (*back.insurance_quotes, *state.insurance_quotes)
        return _with(
            add_sales(back.sales).apply(dossier, before) if back.sales else dossier,
            findings=tuple(sorted(findings, key=lambda finding: finding.number)),
            insurance_quotes=cover,
            removed=tuple(each for each in state.removed if each != back),
        )

    return Edit("undo", apply)


def answer_certificate(sent: Submission) -> Edit:
    def changes(state: Property, today: date) -> dict[str, object]:
        typed = sent.onto(show_values(CERTIFICATE, state.certificate))
        return {"certificate": _answered(state, read_values(CERTIFICATE, typed), today)}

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
        # A deposit that is paid no longer follows the price.
        shares = {key: share for key, share in state.details.shares.items() if key != "deposit" or key not in ticks}
        return _with(dossier, done=ticks, details=state.details.model_copy(update={"shares": shares}))

    return Edit("checklist", apply)


def _after_the_offer(name: str) -> bool:
    return any(need == "offer" or _after_the_offer(need) for need in STEPS[name].needs)
