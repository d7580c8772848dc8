"""Our own form: a date column, optional segment, area and release date, then any series."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import cache
from itertools import islice
from typing import TypeVar

from hdis_services.ingest.readers import headings
from hdis_services.ingest.readings import Contents, Reading
from hdis_shared.base.errors import nearest
from hdis_shared.data.series import MORTGAGE_RATES, PRICES, SERIES
from hdis_shared.tables.errors import ForeignError, UnreadableError
from hdis_shared.tables.grid import HEADER_WITHIN, Cell, Row, separator, slug, text_rows
from hdis_shared.tables.numbers import decimal_mark, is_missing, parse_number
from hdis_shared.tables.periods import date_order, parse_when, period_of

T = TypeVar("T")
NATIONAL = ("policy_rate", *MORTGAGE_RATES)
LARGE = (*PRICES, "sales", "new_listings", "active_listings", "rent", "median_income")
FORMULA = re.compile(r"'*[=+\-@\t\r]")  # text a spreadsheet would run; exports put an apostrophe first


def read_csv(text: str) -> Contents:
    mark = separator(text, headings.is_header)
    return read_table(text_rows(text, mark), comma_separated=mark == ",")


def read_table(rows: Iterable[Row], *, sheet: str = "", comma_separated: bool = False) -> Contents:
    rows = iter(rows)
    table = _Table(_header(rows), list(rows), sheet, comma_separated)
    readings = [reading for row in table.rows for reading in table.readings(row)]
    return Contents("table", readings, tuple(table.notes))


def _header(rows: Iterator[Row]) -> Row:
    """Take rows up to and including the header."""
    skipped = []
    for row in islice(rows, HEADER_WITHIN):
        if headings.is_header(row.cells):
            return row
        skipped.append(row)
    for row in skipped:
        names = [headings.column_name(cell) for cell in row.cells]
        unknown = [str(cell) for cell, name in zip(row.cells, names, strict=True) if cell and not name]
        if "date" in names and unknown:
            problem = f"no column is a series we read. Rename '{unknown[0][:40]}'. {nearest(slug(unknown[0]), SERIES)}"
            raise UnreadableError(problem, f"row {row.number}")
        if any(name in SERIES for name in names):
            raise UnreadableError("there is no 'date' column. Add one, with dates like 2024-05.", f"row {row.number}")
    raise ForeignError(
        "this is neither a publisher's file nor a table with a header such as "
        "'date,segment,sales,active_listings,days_on_market'. Add a header row, or see docs/data.md."
    )


class _Table:
    def __init__(self, header: Row, rows: Sequence[Row], sheet: str, comma_separated: bool) -> None:
        self._sheet = sheet
        self._header = header
        self.notes: list[str] = []
        self._columns = self._name_columns()
        self._series = [name for name in self._columns if name in SERIES]
        self.rows = [row for row in rows if self._holds_values(row)]
        file_mark = decimal_mark(cell for name in self._series for cell in self._column(name))
        file_mark = file_mark or ("." if comma_separated else None)
        self._marks = {name: decimal_mark(self._column(name)) or file_mark for name in self._series}
        daily = any(SERIES[name].step == "day" for name in self._series)
        order = date_order(self._column("date"), daily=daily)
        self._release_order = date_order(self._column("released"), daily=True) or order
        self._when = cache(lambda cell: parse_when(cell, order))
        if "segment" not in self._columns and any(SERIES[name].by_segment for name in self._series):
            self.notes.append("There is no segment column, so these count as 'all' homes, not as condos.")

    def readings(self, row: Row) -> Iterator[Reading]:
        self._check_width(row)
        released = self._parse(row, "released", self._release) if self._cell(row, "released") else None
        vintage, source, place = (self._text(row, name) for name in ("vintage", "source", "source_place"))
        for series in self._series:
            if not is_missing(self._cell(row, series)):
                fact = self._fact(row, series)
                yield Reading(series, *fact, place if source and place else self._place(row), released, vintage, source)

    def _fact(self, row: Row, series: str) -> tuple[str, str, date, float]:
        return (
            self._choice(row, "segment", "all") if SERIES[series].by_segment else "",
            "gta" if series in NATIONAL else self._choice(row, "area", "gta"),
            self._parse(row, "date", lambda cell: period_of(series, self._when(cell))),
            self._parse(row, series, lambda cell: parse_number(cell, self._marks[series], large=series in LARGE)),
        )

    def _name_columns(self) -> dict[str, int]:
        columns: dict[str, int] = {}
        for index, cell in enumerate(self._header.cells):
            name = headings.column_name(cell)
            if name in columns:
                first = self._header.cells[columns[str(name)]]
                raise self._refusal(self._header, f"'{first}' and '{cell}' are both the {name} column. Keep one.")
            if name:
                columns[name] = index
            elif meant := headings.misspelt(cell):
                raise self._refusal(self._header, f"unknown column '{cell}'. Name it '{meant}', or remove it.")
            elif cell:
                self.notes.append(f"The column '{cell}' is not one we read, and was left out.")
        return columns

    def _holds_values(self, row: Row) -> bool:
        """False for a footnote, a comment, a row of totals or units, or the header again."""
        if row.cells == self._header.cells or all(is_missing(self._cell(row, name)) for name in self._series):
            if sum(map(bool, row.cells)) == 1 and re.match(r"\d{4}\S*[,;\t|]", str(row.cells[0])):
                raise self._refusal(row, "its separator is not the header's. Use one separator throughout.")
            return False
        summary = slug(self._cell(row, "date")) in {"total", "totals", "grand_total"}
        if summary or str(row.cells[0]).startswith("#") or not any(re.search(r"\d", str(cell)) for cell in row.cells):
            self.notes.append(f"Row {row.number} is a comment, a total or a list of units, and was left out.")
            return False
        return True

    def _check_width(self, row: Row) -> None:
        """An unquoted 1,238 moves every later value one column along."""
        width = max(index for index, cell in enumerate(self._header.cells) if cell) + 1
        if not self._sheet and any(row.cells[width:]):
            problem = f"there are more cells than the {width} headings. Write numbers without commas, or in quotes."
            raise self._refusal(row, problem)

    def _choice(self, row: Row, column: str, default: str) -> str:
        if column not in self._columns:
            return default
        return self._parse(row, column, lambda cell: headings.choice(column, cell))

    def _release(self, cell: Cell) -> date:
        when = parse_when(cell, self._release_order)
        if when.step != "day":
            raise ValueError("is not a day. Write it like 2024-06-05, or leave the cell empty")
        return when.start

    def _parse(self, row: Row, column: str, parse: Callable[[Cell], T]) -> T:
        cell = self._cell(row, column)
        if cell == "":
            raise self._refusal(row, f"the {column} is empty. Fill it in.")
        try:
            return parse(cell)
        except ValueError as error:
            message = f"{column} '{str(cell)[:40]}' {error}"
            raise self._refusal(row, message if message.endswith("?") else f"{message}.") from None

    def _text(self, row: Row, column: str) -> str:
        text = str(self._cell(row, column))
        return text[1:] if text.startswith("'") and FORMULA.match(text) else text

    def _cell(self, row: Row, column: str) -> Cell:
        index = self._columns.get(column, len(row.cells))
        return row.cells[index] if index < len(row.cells) else ""

    def _column(self, name: str) -> list[Cell]:
        return [self._cell(row, name) for row in self.rows]

    def _place(self, row: Row) -> str:
        return f"{self._sheet} row {row.number}".strip()

    def _refusal(self, row: Row, problem: str) -> UnreadableError:
        return UnreadableError(problem, self._place(row))
