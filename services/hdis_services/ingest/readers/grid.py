"""Delimited text and worksheets, both as numbered rows of cells."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple

from hdis_services.ingest.readings import UnreadableError

Cell = str | float | date  # an empty cell is ""
SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # rows of titles and notes that may come first


class Row(NamedTuple):
    number: int
    cells: list[Cell]


def slug(cell: Cell) -> str:
    """A heading without its case, accents, spacing or punctuation."""
    plain = unicodedata.normalize("NFKD", str(cell)).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "_", plain.lower()).strip("_")


def separator(text: str, is_header: Callable[[list[Cell]], bool]) -> str:
    """The one that makes a header of some early line. Counting marks instead would trip on decimal commas."""
    lines = [line.rstrip("\r\n") for line in islice(io.StringIO(text[:100_000], newline=""), HEADER_WITHIN)]
    for line in lines:
        for mark in SEPARATORS:
            if mark in line and is_header([cell.strip('" ') for cell in line.split(mark)]):
                return mark
    return max(SEPARATORS, key=lambda mark: sum(mark in line for line in lines))


def text_rows(text: str, mark: str = ",") -> Iterator[Row]:
    """The rows that are not empty."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True)
    swallowed = re.compile(rf"[\r\n]\S*\d{{4}}\S*{re.escape(mark)}")  # a dated row, inside a quoted cell
    number = 1
    try:
        for fields in reader:
            cells: list[Cell] = [field.strip().strip("\ufeff\u200b\x1a") for field in fields]
            if reader.line_num > number and any(swallowed.search(field) for field in fields):
                raise csv.Error("a cell runs on into the next rows")
            if any(cells):
                yield Row(number, cells)
            number = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableError(f"this is not CSV ({error}). Look for an unclosed quote.", f"row {number}") from error
