"""The sheets of an xlsx workbook, as numbered rows of cells."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import date, datetime
from functools import cache
from itertools import islice
from typing import Any

import openpyxl

from hdis_shared.tables.errors import UnreadableError, too_large
from hdis_shared.tables.grid import HEADER_WITHIN, MAX_COLUMNS, MAX_LINES, CellValue, IsHeader, Percentage, Row, limited

warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that we never use


class Worksheet:
    def __init__(self, sheet: Any, formulas: Callable[[], Any]) -> None:
        self._sheet, self._formulas = sheet, formulas
        self.name: str = sheet.title
        self.visible: bool = sheet.sheet_state == "visible"

    def rows(self) -> Iterator[Row]:
        """Those that are not empty."""
        rows = (Row(number, [_cell(cell) for cell in row]) for number, row in enumerate(_cells(self._sheet), 1))
        return limited(row for row in rows if any(cell != "" for cell in row.cells))

    def has_header(self, is_header: IsHeader) -> bool:
        return any(is_header(row.cells) for row in islice(self.rows(), HEADER_WITHIN))

    def calculated_rows(self) -> list[Row]:
        """A formula that no spreadsheet has worked out has no value, and would pass for an empty cell."""
        rows = list(self.rows())
        both = zip(_cells(self._sheet), _cells(self._formulas()[self.name]), strict=True)
        for number, (shown, written) in enumerate(both, 1):
            pairs = zip(shown, written, strict=True)
            if any(b.data_type == "f" and a.value is None and a.data_type == "n" for a, b in pairs):
                problem = "a formula has never been calculated. Open the workbook in a spreadsheet and save it."
                raise UnreadableError(problem, f"{self.name} row {number}")
        return rows


@contextmanager
def open_workbook(data: bytes) -> Iterator[list[Worksheet]]:
    """For bytes that `archive.is_workbook` has passed, since that is what limits their size."""
    try:
        with ExitStack() as books:

            @cache
            def book(values: bool = False) -> Any:
                opened = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)
                return books.enter_context(closing(opened))

            yield [Worksheet(sheet, book) for sheet in book(True).worksheets]
    except UnreadableError:
        raise
    except Exception as error:  # openpyxl lets out whatever its XML and zip parsers raise
        raise UnreadableError(f"this workbook is damaged ({error!r:.80}). Save or download it again.") from error


def _cells(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would hide rows
    for row in islice(sheet.iter_rows(), MAX_LINES):
        if any(cell.value is not None for cell in row[MAX_COLUMNS:]):
            raise too_large(f"it has over {MAX_COLUMNS:,} columns")
        yield row[:MAX_COLUMNS]


def _cell(cell: Any) -> CellValue:
    value = cell.value
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    if isinstance(value, int | float) and not isinstance(value, bool):
        percent = "%" in cell.number_format.replace('"%"', "").replace("\\%", "")  # shows 4.5%, holds 0.045
        return Percentage(round(value * 100.0, 10)) if percent else float(value)
    return "" if value is None else str(value).strip()
