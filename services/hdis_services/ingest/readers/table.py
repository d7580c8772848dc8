"""Our own form: a date column, optional home type, place and release date, then any series."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import cache, lru_cache
from typing import TypeVar

from hdis_services.ingest.readers import headings
from hdis_services.ingest.readers.columns import find_columns, find_header
from hdis_services.ingest.readings import Contents, Reading
from hdis_shared.data.place_months import FIGURES
from hdis_shared.data.places import HOME_TYPES, PLACES, Place, types_of
from hdis_shared.data.series import AREAS, LIBRARY, MORTGAGE_RATES, PRICES, SEGMENTS, SERIES, step_of
from hdis_shared.tables.errors import UnreadableError, too_large
from hdis_shared.tables.grid import CellValue, Row, slug
from hdis_shared.tables.numbers import decimal_mark, is_missing, parse_number
from hdis_shared.tables.periods import date_order, parse_when, period_of

T = TypeVar("T")
MAX_VALUES = 300_000
NATIONAL = ("policy_rate", *MORTGAGE_RATES)
LARGE = (*PRICES, "sales", "new_listings", "active_listings", "rent", "median_income", "median_price", "average_price")
FORMULA = re.compile(r"'*[=+\-@\t\r]")  # text a spreadsheet would run; exports put an apostrophe first
_TOTAL = re.compile(r"\W*(?:grand\W+)?totals?\W*", re.IGNORECASE)
_DIGIT = re.compile(r"\d")


def read_table(rows: Iterable[Row], *, sheet: str = "", comma_separated: bool = False) -> Contents:
    rows = iter(rows)
    table = _Table(find_header(rows), list(rows), sheet, comma_separated)
    values = [reading for row in table.rows for reading in table.readings(row)]
    local = [reading for reading in values if _is_local(reading)]
    if local and len(local) == len(values):
        table.notes.append(
            "These count as local figures only. The call reads segments, in the GTA or one of its regions."
        )
    readings = [reading for reading in values if not _is_local(reading)]
    return Contents("table", readings, tuple(dict.fromkeys(table.notes)), local=local)


def _is_local(reading: Reading) -> bool:
    if reading.series == LIBRARY:
        return False
    return reading.series not in SERIES or reading.area not in AREAS or reading.segment not in (*SEGMENTS, "")


def _by_segment(series: str) -> bool:
    return SERIES[series].by_segment if series in SERIES else series != LIBRARY


def _whole(cell: CellValue) -> str:
    return f"{cell:g}" if isinstance(cell, float) else str(cell)


class _Table:
    def __init__(self, header: Row, rows: Sequence[Row], sheet: str, comma_separated: bool) -> None:
        self._sheet, self._header = sheet, header
        self._width = max(index for index, cell in enumerate(header.cells) if cell) + 1
        self._columns, self._places, self.notes = find_columns(header, rows, self._place(header))
        self._series = [name for name in self._columns if name in headings.VALUES]
        if sum(self._cell(row, name) != "" for row in rows for name in self._series) > MAX_VALUES:
            raise too_large(f"it has over {MAX_VALUES:,} values")
        self.rows = [row for row in rows if self._holds_values(row)]
        file_mark = decimal_mark(cell for name in self._series for cell in self._column(name))
        file_mark = file_mark or ("." if comma_separated else None)
        self._marks = {name: decimal_mark(self._column(name)) or file_mark for name in self._series}
        order = date_order(self._column("date"), daily=any(step_of(name) == "day" for name in self._series))
        self._release_order = date_order(self._column("released"), daily=True) or order
        # Most cells repeat, so each is parsed once.
        self._period = cache(lambda series, cell: period_of(series, parse_when(cell, order)))
        self._number = lru_cache(2**16)(
            lambda series, cell: parse_number(cell, self._marks[series], large=series in LARGE)
        )
        self._home_kind, self._named, self._day = cache(headings.home_kind), cache(headings.place), cache(self._release)
        if "segment" not in self._columns and any(map(_by_segment, self._series)):
            self.notes.append("There is no segment column, so these count as 'all' homes, not as condos.")

    def readings(self, row: Row) -> Iterator[Reading]:
        self._check_width(row)
        released = self._parse(row, "released", self._day) if self._cell(row, "released") else None
        vintage, source, place = (self._text(row, name) for name in ("vintage", "source", "source_place"))
        place = place if source and place else self._place(row)
        for series in self._series:
            if not is_missing(self._cell(row, series)):
                reading = Reading(series, *self._fact(row, series), place, released, vintage, source)
                if not _is_local(reading) or self._fits_local(row, reading):
                    yield reading

    def _fact(self, row: Row, series: str) -> tuple[str, str, date, float]:
        segment = "all" if _by_segment(series) else ""
        return (
            self._parse(row, "segment", self._home_kind) if segment and "segment" in self._columns else segment,
            self._area(row, series),
            self._parse(row, "date", lambda cell: self._period(series, cell), self._date(row)),
            self._parse(row, series, lambda cell: self._number(series, cell)),
        )

    def _area(self, row: Row, series: str) -> str:
        if series == LIBRARY:
            cell = next((row.cells[index] for index in self._places if index < len(row.cells)), "")
            return self._parse(row, "area", headings.country, cell)
        return "gta" if series in NATIONAL else self._where(row).id

    def _fits_local(self, row: Row, reading: Reading) -> bool:
        series, kind = reading.series, reading.segment
        if series not in FIGURES:
            raise self._refusal(
                row,
                f"{series} is kept only by segment ({', '.join(SEGMENTS)}) and area ({', '.join(AREAS)}), "
                f"not for {kind or 'homes'} in {PLACES[reading.area].name}. Correct the row, or remove it.",
            )
        if kind in HOME_TYPES:
            return True
        choices = " and ".join(f"'{name}'" for name in types_of(kind))
        if reading.area not in AREAS:
            raise self._refusal(row, f"local figures go by home type. Give {choices} their own rows, not '{kind}'.")
        self.notes.append(f"The {series} of '{kind}' was left out: it is kept for {choices} apart.")
        return False

    def _where(self, row: Row) -> Place:
        """Of a region and a municipality side by side, the smaller."""
        cells = [row.cells[index] for index in self._places if index < len(row.cells) and row.cells[index] != ""]
        if not self._places:
            return PLACES["gta"]
        named = [self._parse(row, "area", self._named, cell) for cell in cells or [""]]
        if len(named) == 1:
            return named[0]
        smallest = max(named, key=lambda place: len(place.lineage))
        if other := next((place for place in named if place not in smallest.lineage), None):
            raise self._refusal(row, f"{smallest.name} is not in {other.name}. Correct one of them.")
        return smallest

    def _date(self, row: Row) -> CellValue:
        """With a column for the year, the other may hold only the month or the quarter."""
        cell = self._cell(row, "date")
        if "year" not in self._columns or isinstance(cell, date) or re.search(r"\d{4}|\d\D+\d", _whole(cell)):
            return cell
        year = self._parse(row, "year", _whole)
        quarter = slug(self._header.cells[self._columns["date"]]) == "quarter" and _whole(cell).isdecimal()
        return cell and f"{year} {'Q' if quarter else ''}{_whole(cell)}"

    def _holds_values(self, row: Row) -> bool:
        """False for a footnote, a comment, a row of totals or units, or the header again."""
        if row.cells == self._header.cells or all(is_missing(self._cell(row, name)) for name in self._series):
            if sum(map(bool, row.cells)) == 1 and re.match(r"\d{4}\S*[,;\t|]", str(row.cells[0])):
                raise self._refusal(row, "its separator is not the header's. Use one separator throughout.")
            return False
        summary = any(_TOTAL.fullmatch(str(self._cell(row, name))) for name in ("date", "year"))
        if summary or str(row.cells[0]).startswith("#") or not any(_DIGIT.search(str(cell)) for cell in row.cells):
            self.notes.append(f"Row {row.number} is a comment, a total or a list of units, and was left out.")
            return False
        return True

    def _check_width(self, row: Row) -> None:
        """An unquoted 1,238 moves every later value one column along."""
        if not self._sheet and any(row.cells[self._width :]):
            problem = f"there are more cells than the {self._width} headings"
            raise self._refusal(row, f"{problem}. Write numbers without commas, or in quotes.")

    def _release(self, cell: CellValue) -> date:
        when = parse_when(cell, self._release_order)
        if when.step != "day":
            raise ValueError("is not a day. Write it like 2024-06-05, or leave the cell empty")
        return when.start

    def _parse(self, row: Row, column: str, parse: Callable[[CellValue], T], cell: CellValue | None = None) -> T:
        cell = self._cell(row, column) if cell is None else cell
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

    def _cell(self, row: Row, column: str) -> CellValue:
        index = self._columns.get(column, len(row.cells))
        return row.cells[index] if index < len(row.cells) else ""

    def _column(self, name: str) -> list[CellValue]:
        return [self._cell(row, name) for row in self.rows]

    def _place(self, row: Row) -> str:
        return f"{self._sheet} row {row.number}".strip()

    def _refusal(self, row: Row, problem: str) -> UnreadableError:
        return UnreadableError(problem, self._place(row))
