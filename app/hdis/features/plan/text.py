"""The plan as the terminal shows it, and as JSON."""

from collections.abc import Iterable, Sequence

from hdis.features.plan import words
from hdis.features.plan.action import Planning
from hdis.terminal.layout import columns, paragraph
from hdis_shared.wording.notices import SYNTHETIC

_MARKS = {True: "  yes  ", False: "  no   ", None: "  -    "}


def as_data(planning: Planning) -> dict[str, object]:
    said = {"summary": words.summary(planning), "assumed": words.assumptions(planning)}
    return {**planning.plan.model_dump(mode="json"), **said, "not_covered": words.NOT_COVERED}


def _lines(texts: Iterable[str | None], indent: str = "") -> list[str]:
    return [paragraph(text, indent) for text in texts if text]


def _table(table: words.PlanTable) -> list[str]:
    return list(columns([table.head, *table.rows], "<" + ">" * (len(table.head) - 1))) if table.rows else []


def coping(rows: Sequence[words.TestRow]) -> list[str]:
    shown = [row for row in rows if row.test.result != "does not apply"]
    lines = [paragraph(f"{row.event}. {row.outcome} {row.without}", _MARKS[row.test.passed]) for row in shown]
    return ["Could you cope?", *lines] if lines else []


def in_brief(label: str, planning: Planning) -> str:
    sample = SYNTHETIC if planning.plan.sample else None
    return "\n".join([paragraph(label), *_lines([sample, planning.stale, *words.summary(planning)], "  ")])


def as_text(planning: Planning) -> str:
    plan = planning.plan
    blocks = [
        _lines(
            [SYNTHETIC if plan.sample else None, planning.stale, words.subject(planning), *words.standing(planning)]
        ),
        _lines(words.summary(planning)),
        [
            "Now or wait",
            *_table(words.waits(plan)),
            *_lines([" ".join(words.waiting_notes(planning)), words.against_not_buying(plan)], "  "),
        ],
        [
            *_lines([words.lease(plan)]),
            *_lines(words.lease_choices(plan), "  - "),
            *_lines([words.rent_rise(plan)], "  "),
        ],
        [*coping(words.tests(planning)), *_lines([words.pay(planning), words.comfort_basis(plan)], "  ")],
        ["At renewal", *_lines([words.renewal(plan)], "  "), *_table(words.renewal_payments(plan))],
        _lines(words.prepayments(plan), "  "),
        ["This month", *(paragraph(line, f"  {at}. ") for at, line in enumerate(words.to_do(planning), 1))],
        _lines([f"Assumed: {'; '.join(words.assumptions(planning))}.", f"{words.NOT_COVERED} Not financial advice."]),
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block and block != ["Now or wait"])
