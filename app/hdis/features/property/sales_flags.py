"""The flags by which a command is told how to read a file of sales."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from hdis.features.property import flags
from hdis_shared.base.errors import UserError, quoted

if TYPE_CHECKING:
    from hdis_services.journey import SalesFile
    from hdis_services.journey.models.reading import SheetQuestion

_UNREAD = "ignore"


def add_options(parser: argparse.ArgumentParser) -> None:
    def several(flag: str, metavar: str, said: str) -> None:
        parser.add_argument(flag, action="append", default=[], metavar=metavar, help=said)

    several("--column", "OURS=THEIRS", f'name a column, like "price=Paid", or leave one unread: "{_UNREAD}=Lot"')
    several("--sold-status", "STATUS", "a status that means sold")
    several("--unsold-status", "STATUS", "a status that does not")
    orders = "day-first", "month-first", "year-first"
    parser.add_argument("--dates", choices=orders, help="how to read a date like 03/04/2026 or 26-03-04")


def read(path: Path, args: argparse.Namespace) -> "SalesFile":
    """With at least one sale. What the page would ask is an error here, with the flag that answers it."""
    from hdis_services.journey import heading_key, read_sales
    from hdis_services.journey.models.reading import Corrections
    from hdis_services.journey.words.reading import no_sales

    said = Corrections(
        columns=dict(map(_column, args.column)),
        statuses=dict.fromkeys(args.sold_status, True) | dict.fromkeys(args.unsold_status, False),
        dates=args.dates and args.dates.replace("-", " "),
    )
    file = read_sales(*flags.read_file(path), said)
    headings = [column.heading for column in file.reading.columns]
    problems = [
        f"It has no column {quoted(heading)}. Its headings are: {', '.join(headings[:30])}."
        for heading in said.columns
        if heading_key(heading) not in map(heading_key, headings)
    ]
    problems = problems or [f"{question.text} {_cure(question)}" for question in file.reading.questions]
    if problems or not file.sales:
        raise UserError(f"{file.reading.name}: " + "\n".join(problems or [no_sales(file.reading), *file.notes]))
    return file


def _column(pair: str) -> tuple[str, str | None]:
    ours, _, theirs = (part.strip() for part in pair.partition("="))
    if not (ours and theirs):
        raise UserError(f"{quoted(pair)} does not say which column is which. Write it like price=Sold For.")
    meaning = ours.lower().replace(" ", "_").replace("-", "_")
    return theirs, None if meaning == _UNREAD else {"segment": "home_type", "type": "home_type"}.get(meaning, meaning)


def _cure(question: "SheetQuestion") -> str:
    return {
        "column": f'Say which, like --column "{question.subject}=Your heading".',
        "status": f'Say so with --sold-status "{question.subject}" or --unsold-status "{question.subject}".',
        "dates": "Say so with --dates day-first, month-first or year-first.",
    }[question.about]
