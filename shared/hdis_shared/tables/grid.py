"""Delimited text and worksheets, both as numbered rows of cells."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple

from hdis_shared.tables.errors import UnreadableError, too_large

CellValue = str | float | date  # an empty cell is ""
SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # rows of titles and notes that may come first
MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 300_000, 1_000, 6_000_000
MAX_LINES = 1_100_000  # empty ones too: a spreadsheet may save every row that it could hold
_SHARED_CELLS = 50_000
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
IsHeader = Callable[[list[CellValue]], bool]


class Percentage(float):
    """A workbook's number that is shown with a percent sign: 4.5 for 4.5%."""


class Row(NamedTuple):
    number: int
    cells: list[CellValue]


def slug(cell: CellValue) -> str:
    """A heading without its case, accents, spacing or punctuation."""
    plain = unicodedata.normalize("NFKD", str(cell)).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "_", plain.lower()).strip("_")


def separator(text: str, is_header: IsHeader) -> str:
    """The one that makes a header of some early line. Counting marks instead would trip on decimal commas."""
    lines = [line.rstrip("\r\n") for line in islice(_lines(text[:100_000]), HEADER_WITHIN)]
    for line in lines:
        for mark in SEPARATORS:
            if mark in line and is_header([cell.strip('" ') for cell in line.split(mark)]):
                return mark
    return max(SEPARATORS, key=lambda mark: sum(mark in line for line in lines))


def text_rows(text: str, mark: str = ",") -> Iterator[Row]:
    """The rows that are not empty."""
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise too_large(f"it has over {MAX_ROWS:,} rows")
    return limited(_text_rows(text, mark))


def limited(rows: Iterable[Row]) -> Iterator[Row]:
    cells = 0
    for count, row in enumerate(rows, 1):
        cells += len(row.cells)
        if count > MAX_ROWS or cells > MAX_CELLS:
            raise too_large(f"it has over {MAX_ROWS:,} rows or {MAX_CELLS:,} cells")
        yield row


def _lines(text: str) -> Iterator[str]:
    """Unlike StringIO, it makes no second copy of the text."""
    return (match[0] for match in _LINE.finditer(text))


def _text_rows(text: str, mark: str) -> Iterator[Row]:
    reader = csv.reader(_lines(text), delimiter=mark, skipinitialspace=True)
    swallowed = re.compile(rf"[\r\n]\S*\d{{4}}\S*{re.escape(mark)}")  # a dated row, inside a quoted cell
    shared: dict[str, str] = {}  # most cells repeat, and one copy of each takes far less memory
    number = 1
    try:
        for fields in reader:
            if any(islice(fields, MAX_COLUMNS, None)):
                raise too_large(f"it has over {MAX_COLUMNS:,} columns")
            if reader.line_num > number and any(swallowed.search(field) for field in fields):
                raise csv.Error("a cell runs on into the next rows")
            trimmed = (
                field.strip().strip("\ufeff\u200b\x1a") for field in (fields[:MAX_COLUMNS] if any(fields) else ())
            )
            cells: list[CellValue] = [shared.setdefault(cell, cell) for cell in trimmed]
            if any(cells):
                yield Row(number, cells)
            if len(shared) > _SHARED_CELLS:
                shared.clear()
            number = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableError(f"this is not CSV ({error}). Look for an unclosed quote.", f"row {number}") from error
