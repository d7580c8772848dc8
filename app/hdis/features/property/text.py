"""A buyer's properties as the terminal shows them."""

from collections.abc import Iterable, Iterator, Sequence

from hdis.features.property import advice_text as advice
from hdis.features.property.action import Overview
from hdis.features.property.advice_text import bullets
from hdis.features.property.value_text import value_lines
from hdis.terminal.layout import columns, paragraph
from hdis_services.journey.models.review import Glance, Money, Review
from hdis_services.journey.words import property as words
from hdis_shared.base.formats import capital, dollars
from hdis_shared.property import deadline_words as deadlines
from hdis_shared.property.state import Change
from hdis_shared.wording.notices import SYNTHETIC

_MARKS = {"done": "[x]", "ready": "[ ]", "waiting": "[ ]", "passed": "[-]"}


def _if_sample(sample: bool) -> list[str]:
    return [SYNTHETIC] if sample else []


def _section(title: str, lines: Iterable[str]) -> list[str]:
    return ["", title, *body] if (body := list(lines)) else []


def _next(review: Glance) -> str:
    if review.next is None:
        return words.ALL_DONE
    due = words.due(review.next, review.as_of)
    return f"Next: {words.TASKS[review.next.name]}{f', by {due}' if due else ''}."


def _risks(review: Review) -> list[str]:
    lines = [paragraph(risk.text, "  ! " if risk.serious else "  - ") for risk in review.open_risks]
    return _section("Open risks", lines) or ["", words.NO_RISKS]


def _money(money: Money) -> Iterator[str]:
    lines = [*words.statement_lines(money), ("", "", True), *words.monthly_lines(money)]
    yield from columns([(label if total else f"  {label}", amount) for label, amount, total in lines], "<>", "")
    yield paragraph(words.loan_line(money))


def review_text(review: Review, coping: Sequence[str] = (), *, everything: bool = False) -> str:
    due = [
        (_MARKS["done" if each.done else "ready"], deadlines.TO_DO[each.name], deadlines.moment_name(each.due))
        for each in review.schedule
    ]
    lines = [
        *_if_sample(review.sample),
        paragraph(f"{words.title(review)}. {words.summary(review)}. Stage: {review.stage}."),
        *map(paragraph, filter(None, (_next(review), words.planning(review)))),
        *(["", *_money(review.money)] if review.money else []),
        *(["", *coping] if coping else []),
        *_risks(review),
        *_section("Deadlines", [*columns(due, "<<<"), f"  {deadlines.AGREEMENT_RULES}"] if due else []),
        *(_everything(review) if everything else []),
        "",
        *map(paragraph, words.money_notes(review.money) if review.money else ()),
        *([] if everything else ["`show --all` adds the checklist, the value, the quotes and the findings."]),
        paragraph(words.NOT_ADVICE),
    ]
    return "\n".join(lines)


def _everything(review: Review) -> Iterator[str]:
    tasks = [
        (_MARKS[t.state], capital(t.stage), words.TASKS[t.name], t.name if t.ticked else "") for t in review.checklist
    ]
    yield from _section("Checklist, with the names that `hdis property done` takes", columns(tasks, "<<<<"))
    if review.value:
        yield from _section("Value", value_lines(review.value.valuation, review.value.offer))
    if review.loan:
        yield from _section("Loan quotes", advice.loan_lines(review.loan))
    if review.insurance:
        yield from _section("Insurance", advice.insurance_lines(review.insurance))
    if review.inspection:
        yield from _section("Inspection", advice.inspection_lines(review.inspection))
    yield from _section("Notes", (paragraph(line, "  ") for line in (review.details.notes or "").splitlines()))
    told = (" ".join([f"{c.at:%Y-%m-%d %H:%M}", words.changed(c), *map(words.moved, c.moved)]) for c in review.history)
    yield from _section("Changes", bullets(told))


def changed_text(review: Review, change: Change | None, notes: Iterable[str]) -> str:
    said, *moved = words.saved(change)
    lines = [
        *_if_sample(review.sample),
        said,
        *bullets(moved),
        *map(paragraph, notes),
        paragraph(_next(review)),
        *_risks(review),
    ]
    return "\n".join(lines)


def list_text(glances: Sequence[Glance]) -> str:
    lines = _if_sample(any(each.sample for each in glances))
    for each in glances:
        lines += [paragraph(f"{each.id}: {dollars(each.price)}, at the stage of {each.stage}")]
        lines += [paragraph(_next(each), "  ")]
    return "\n".join(lines) or "No property yet. Add one: hdis property add ID --price N"


def comparison_text(overview: Overview) -> str:
    rows = [(label, *cells) for label, cells in words.side_by_side(overview.properties)]
    table = columns(
        [("", *(review.id for review in overview.properties)), *rows], "<" + ">" * len(overview.properties), ""
    )
    return "\n".join([*_if_sample(overview.sample), *table])
