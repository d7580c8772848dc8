"""An xlsx workbook: CREA's, or a person's own tables."""

import io
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import date, datetime
from itertools import islice
from typing import Any

import openpyxl

from hdis_services.ingest.readers import crea, headings
from hdis_services.ingest.readers.grid import HEADER_WITHIN, Cell, Row, slug
from hdis_services.ingest.readers.table import read_table
from hdis_services.ingest.readings import Contents, ForeignError, UnreadableError

_MAX_COLUMNS = 100
_MAX_ROWS = 1_048_576  # Excel's own limit
warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that we never use


def read_workbook(data: bytes) -> Contents:
    try:
        with closing(_open(data, values=True)) as book:
            return _read(book, data)
    except UnreadableError:
        raise
    except Exception as error:  # openpyxl lets out whatever its XML and zip parsers raise
        raise UnreadableError(f"this workbook is damaged ({error!r:.80}). Save or download it again.") from error


def _open(data: bytes, *, values: bool) -> Any:
    return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)


def _read(book: Any, data: bytes) -> Contents:
    for sheet in book.worksheets:
        if slug(sheet.title) == crea.SHEET and not _is_table(sheet):
            return crea.read_crea(sheet.title, list(_rows(sheet)))
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    tables = [sheet for sheet in shown if _is_table(sheet)]
    if not tables and any(map(crea.has_benchmarks, islice(_rows(shown[0]), HEADER_WITHIN))):
        raise ForeignError("this CREA workbook has no GREATER_TORONTO sheet. Use the national one, unedited.")
    with closing(_open(data, values=False)) as formulas:
        for sheet in tables:
            _check_calculated(sheet, formulas[sheet.title])
    parts = [read_table(_rows(sheet), sheet=sheet.title) for sheet in tables or shown[:1]]
    passed = [
        f"The sheet '{sheet.title}' is hidden or has no header we know, and was left out."
        for sheet in book.worksheets
        if sheet not in tables and next(_rows(sheet), None)
    ]
    notes = dict.fromkeys([*(note for part in parts for note in part.notes), *passed])
    return Contents("table", [reading for part in parts for reading in part.readings], tuple(notes))


def _is_table(sheet: Any) -> bool:
    return any(headings.is_header(row.cells) for row in islice(_rows(sheet), HEADER_WITHIN))


def _check_calculated(sheet: Any, formulas: Any) -> None:
    """A formula that no spreadsheet has worked out has no value, and would pass for an empty cell."""
    for number, (shown, written) in enumerate(zip(_cells(sheet), _cells(formulas), strict=True), 1):
        pairs = zip(shown, written, strict=True)
        if any(b.data_type == "f" and a.value is None and a.data_type == "n" for a, b in pairs):
            problem = "a formula has never been calculated. Open the workbook in a spreadsheet and save it."
            raise UnreadableError(problem, f"{sheet.title} row {number}")


def _cells(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would hide rows
    return (row[:_MAX_COLUMNS] for row in islice(sheet.iter_rows(), _MAX_ROWS))


def _rows(sheet: Any) -> Iterator[Row]:
    for number, row in enumerate(_cells(sheet), 1):
        cells = [_cell(cell) for cell in row]
        if any(cell != "" for cell in cells):
            yield Row(number, cells)


def _cell(cell: Any) -> Cell:
    value = cell.value
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    if isinstance(value, int | float) and not isinstance(value, bool):
        percent = "%" in cell.number_format.replace('"%"', "").replace("\\%", "")  # shows 4.5%, holds 0.045
        return round(value * 100.0, 10) if percent else float(value)
    return "" if value is None else str(value).strip()
