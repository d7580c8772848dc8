"""A table of many markets, with a row for each market and month, or quarter."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from hdis_shared.base.dates import month_label, month_of
from hdis_shared.base.text import printable
from hdis_shared.data.series import PRICES
from hdis_shared.tables.errors import UnreadableError, too_large
from hdis_shared.tables.grid import HEADER_WITHIN, CellValue, Row, slug
from hdis_shared.tables.numbers import decimal_mark, is_missing, parse_number
from hdis_shared.tables.periods import Order, date_order, parse_when
from hdis_shared.tables.sheets import Sheet, sheets

T = TypeVar("T")
SeriesByMonth = dict[str, dict[int, float]]  # one market's: by series, then month

MOST_MARKETS = 1_000
LONGEST_NAME = 80
HEADER = "market,date,benchmark_price_sa,active_listings,policy_rate"
# What each series may hold. A price may be in dollars or an index.
_RANGES = dict.fromkeys(PRICES, (0.01, 1e12)) | dict.fromkeys(("active_listings", "sales"), (0, 1e9))
_RATES = dict.fromkeys(("policy_rate", "mortgage_rate"), (-10.0, 100.0))
_LIMITS = _RANGES | _RATES
_TOTALS = {"total", "totals", "grand total"}
_DIGIT = re.compile(r"\d")
_UNIT = re.compile(r"[(\[](?:\$|%|cad|usd|count)[)\]]\s*$", re.IGNORECASE)  # as in "Price ($)"
_HEADINGS = {
    slug(heading).replace("_", ""): name
    for name, others in {
        "market": ("markets", "market name", "city", "metro", "board"),
        "date": ("month", "period"),
        "segment": ("home type", "property type"),
        PRICES[0]: ("seasonally adjusted benchmark price", "price sa"),
        PRICES[1]: ("price", "price index"),
        "active_listings": ("listings",),
        "sales": (),
        "policy_rate": (),
        "mortgage_rate": (),
    }.items()
    for heading in (name, *others)
}


class MarketsTable(NamedTuple):
    markets: dict[str, SeriesByMonth]
    unread: list[str]  # headings


def read_table(data: bytes) -> MarketsTable:
    """A CSV file or a workbook. Raises UnreadableError."""
    table = MarketsTable({}, [])
    for sheet in sheets(data, _is_header):
        _Columns(sheet).add_to(table)
    if not table.markets:
        raise UnreadableError("there is a header but no figures. Add a row for each market and month.")
    return table


def _name(heading: CellValue) -> str | None:
    return _HEADINGS.get(slug(_UNIT.sub("", str(heading))).replace("_", ""))


def _is_header(cells: list[CellValue]) -> bool:
    return len({_name(cell) for cell in cells} - {None}) > 1


class _Columns:
    """A sheet is read by the column, and each distinct cell once: 200 markets repeat the same few hundred dates."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        top = self._header_place()
        self._header = sheet.rows[top]
        self._width = max(place for place, cell in enumerate(self._header.cells, 1) if cell)
        self._places = self._column_places()
        self._series = [name for name in self._places if name in _LIMITS]
        self._rows = [row for row in sheet.rows[top + 1 :] if self._holds_figures(row)]

    def add_to(self, table: MarketsTable) -> None:
        table.unread.extend(str(cell) for cell in self._header.cells if cell and not _name(cell))
        order = date_order(set(self._cells("date")), daily=False)
        whens = self._parsed("date", lambda cell: _when(cell, order))
        markets = [table.markets.setdefault(name, defaultdict(dict)) for name in self._market_names()]
        if len(table.markets) > MOST_MARKETS:
            raise too_large(f"it has over {MOST_MARKETS:,} markets")
        months = [month for month, _ in whens]
        by_quarter: dict[int, bool] = {}
        for row, market, (_, quarter) in zip(self._rows, markets, whens, strict=True):
            if by_quarter.setdefault(id(market), quarter) != quarter:
                raise self._refusal(row, "its market has rows for both months and whole quarters. Keep one kind.")
        marks = {series: decimal_mark(set(self._cells(series))) for series in self._series}
        proven = set(marks.values()) - {None}
        usual = proven.pop() if len(proven) == 1 else "." if self._sheet.comma_separated else None
        for series in self._series:
            values = self._parsed(series, _number(series, marks[series] or usual))
            for row, market, month, value in zip(self._rows, markets, months, values, strict=True):
                if value is not None and market[series].setdefault(month, value) != value:
                    problem = f"its market already has another {series} for {month_label(month)}"
                    raise self._refusal(row, f"{problem}. Keep one row for each market and month.")

    def _header_place(self) -> int:
        for place, row in enumerate(self._sheet.rows[:HEADER_WITHIN]):
            if _is_header(row.cells):
                return place
        raise UnreadableError(f"there is no header that we know. Add one such as '{HEADER}'.", self._sheet.name)

    def _column_places(self) -> dict[str, int]:
        places: dict[str, int] = {}
        for place, cell in enumerate(self._header.cells):
            if (name := _name(cell)) and places.setdefault(name, place) != place:
                first = self._header.cells[places[name]]
                raise self._refusal(self._header, f"'{first}' and '{cell}' are both the {name} column. Keep one.")
        for needed in (("market",), ("date",), PRICES):
            if places.keys().isdisjoint(needed):
                raise self._refusal(self._header, f"there is no '{needed[0]}' column. Add one, as in '{HEADER}'.")
        return places

    def _holds_figures(self, row: Row) -> bool:
        """False for a footnote, a comment, a row of totals or units, or the header again."""
        first, dated = str(row.cells[0]), str(_cell(row, self._places["date"]))
        if first.startswith("#") or first.lower() in _TOTALS or dated.lower() in _TOTALS:
            return False
        if all(is_missing(_cell(row, self._places[series])) for series in self._series):
            if not any(row.cells[1:]) and re.search(r"[,;\t|]\d{4}\S*[,;\t|]|^\d{4}\S*[,;\t|]", first):
                raise self._refusal(row, "its separator is not the header's. Use one separator throughout.")
            return False
        if not self._sheet.name and any(row.cells[self._width :]):
            problem = f"there are more cells than the {self._width} headings. Put quotes around any that has a comma."
            raise self._refusal(row, problem)
        return bool(_DIGIT.search(dated) or any(_DIGIT.search(str(cell)) for cell in row.cells))

    def _market_names(self) -> Iterator[str]:
        """Spellings that differ only in case or spacing are one market, under the first of them."""
        spelt: dict[str, str] = {}

        def name(cell: CellValue) -> str:
            text = f"{cell:.0f}" if isinstance(cell, float) else printable(unicodedata.normalize("NFC", str(cell)))
            if not (text := " ".join(text.split())) or len(text) > LONGEST_NAME:
                raise ValueError(f"is not a name of 1 to {LONGEST_NAME} letters. Give one on every row")
            return spelt.setdefault(text.casefold(), text)

        columns = [self._parsed(column, name) for column in ("market", "segment") if column in self._places]
        return map(", ".join, zip(*columns, strict=True))

    def _parsed(self, column: str, parse: Callable[[CellValue], T]) -> list[T]:
        cells, known = self._cells(column), {}
        for cell in dict.fromkeys(cells):
            try:
                known[cell] = parse(cell)
            except ValueError as error:
                raise self._refusal(self._rows[cells.index(cell)], f"{column} '{str(cell)[:40]}' {error}.") from None
        return [known[cell] for cell in cells]

    def _cells(self, column: str) -> list[CellValue]:
        place = self._places[column]
        return [_cell(row, place) for row in self._rows]

    def _refusal(self, row: Row, problem: str) -> UnreadableError:
        return UnreadableError(problem, f"{self._sheet.name} row {row.number}".strip())


def _when(cell: CellValue, order: Order | None) -> tuple[int, bool]:
    """Its month, and whether it names a whole quarter."""
    when = parse_when(cell, order)
    if when.step == "year":
        raise ValueError("is a whole year. Give each month or quarter its own row")
    return month_of(when.start), when.step == "quarter"


def _cell(row: Row, place: int) -> CellValue:
    return row.cells[place] if place < len(row.cells) else ""


def _number(series: str, mark: str | None) -> Callable[[CellValue], float | None]:
    least, most = _LIMITS[series]

    def parse(cell: CellValue) -> float | None:
        if is_missing(cell):
            return None
        plain = isinstance(cell, str) and cell.isdecimal()
        value = float(str(cell)) if plain else parse_number(cell, mark, large=series not in _RATES)
        if not least <= value <= most:
            raise ValueError("cannot be right. Correct it, or leave the cell empty")
        return value

    return parse
