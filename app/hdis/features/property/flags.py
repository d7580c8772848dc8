"""Flags and files that the commands about one home share."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hdis_services.journey.words.fields import Field
from hdis_shared.base.errors import UserError

MOST_BYTES = 40 * 10**6
_METAVARS = {"text": "TEXT", "lines": "TEXT", "date": "DATE", "moment": "DATE", "yes": "yes|no", "percent": "PCT"}
_ALIASES = {"down_payment": ("--down",), "asking_price": ("--asking",), "mortgage_rate": ("--rate",)}


def add_fields(parser: argparse.ArgumentParser, title: str, fields: Iterable[Field]) -> None:
    group = parser.add_argument_group(title)
    for field in fields:
        metavar = "|".join(field.choices) if field.choices else _METAVARS.get(field.kind, "N")
        said = ". ".join(filter(None, (field.label, field.hint))).replace("%", "%%")
        flags = field.flag, *_ALIASES.get(field.key, ())
        group.add_argument(*flags, dest=field.key, metavar=metavar, help=said[0].lower() + said[1:])


def typed(args: argparse.Namespace, keys: Iterable[Field | str]) -> dict[str, str]:
    names = (key if isinstance(key, str) else key.key for key in keys)
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


@contextmanager
def naming_flags() -> Iterator[None]:
    """A mistake is told under its flag."""
    from hdis_shared.base.errors import FieldError

    try:
        yield
    except FieldError as error:
        lines = (
            why if key == "name" else f"{Field(key, '', 'text').flag}: {why}" for key, why in error.by_field.items()
        )
        raise UserError("\n".join(lines)) from error


def add_sales_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--column", action="append", default=[], metavar="OURS=THEIRS", help='name a column, like "price=Sold For"'
    )
    parser.add_argument("--dates", choices=("day-first", "month-first"), help="how to read a date like 03/04/2026")


def read_file(path: Path) -> tuple[bytes, str]:
    """Its content and its name. A dash is standard input."""
    try:
        if str(path) == "-":
            content = sys.stdin.buffer.read(MOST_BYTES + 1)
        else:
            with path.open("rb") as file:
                content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(content) > MOST_BYTES:
        raise UserError(f"{path} is over {MOST_BYTES // 10**6} MB. Check that it is the right file.")
    return content, "Standard input" if str(path) == "-" else str(path)


def write_file(path: Path, content: bytes) -> None:
    from hdis_shared.base.atomic import write_whole

    try:
        write_whole(path, content)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
