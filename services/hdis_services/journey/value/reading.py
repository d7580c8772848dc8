"""A file of sold homes, in any of the shapes that people save."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from hdis_services.journey.value import cells, headings
from hdis_shared.base.formats import counted, dollars, listed
from hdis_shared.base.text import printable
from hdis_shared.property.sales import Sale
from hdis_shared.tables.errors import UnreadableError
from hdis_shared.tables.grid import HEADER_WITHIN, Cell, Row
from hdis_shared.tables.numbers import decimal_mark, is_missing, parse_number
from hdis_shared.tables.periods import Order, date_order
from hdis_shared.tables.sheets import Sheet, sheets

MOST_SALES = 50_000
LEAST_PRICE = 20_000  # anything less is a month's rent
_LONGEST_TEXT = 200
_LEASE = re.compile(r"\b(?:(?:sub-?)?leased?|lsd|rent(?:al|ed)?)\b|^l$", re.I)
_UNSOLD = re.compile(r"active|expired|terminated|suspended|withdrawn|cancel|fell through|^(?:ter|exp|sus|dft)$", re.I)
_NO_CLASS = re.compile(r"(?:for )?sale|residential|all", re.I)
_SUMMARY = re.compile(r"(?:sub|grand )?totals?\b|(?:sum|average|avg|mean|median|min|max|count|source|notes?)\b", re.I)
_DIGIT = re.compile(r"\d")
_plain = partial(parse_number, large=False)
# How each column of numbers is read, and its limits.
_NUMBERS: dict[str, tuple[Callable[[Cell, str | None], float], float, float]] = {
    "price": (cells.money, 0, 1e9),
    "list_price": (cells.money, 0, 1e9),
    "condo_fee": (cells.money, 0, 1e5),
    "floor_area": (cells.area, 100, 1e5),
    "lot_area": (cells.area, 100, 1e9),
    "frontage": (_plain, 0, 1e5),
    "depth": (_plain, 0, 1e5),
    "bedrooms": (cells.rooms, 0, 50),
    "dens": (_plain, 0, 50),
    "bathrooms": (cells.rooms, 0, 50),
    "parking": (_plain, 0, 50),
    "year_built": (cells.year_or_age, 0, 2100),
    "latitude": (_plain, -90, 90),
    "longitude": (_plain, -180, 180),
}
_ZERO_IS_UNKNOWN = {"price", "list_price", "floor_area", "lot_area", "latitude", "longitude"}


class SalesFile(NamedTuple):
    sales: list[Sale]
    notes: list[str]  # what was left out, and why


def read_sales(
    data: bytes, name: str, mapping: Mapping[str, str] | None = None, order: Order | None = None
) -> SalesFile:
    """`mapping` gives the file's heading for any of our columns. Raises UserError, with the row."""
    mapping = mapping or {}
    headings.check_mapping(mapping)
    try:
        tables = sheets(data, lambda row: {"date", "price"} <= headings.positions(row, mapping).keys())
        if sum(len(sheet.rows) for sheet in tables) > MOST_SALES + HEADER_WITHIN:
            raise UnreadableError(f"it has over {MOST_SALES:,} rows. Keep the recent sales near the home.")
        readers = [_Reader(sheet, mapping, order) for sheet in tables]
        found = [each for reader in readers for each in reader.read()]
    except UnreadableError as error:
        raise error.naming(name) from error
    sales = without_repeats([each for each in found if isinstance(each, Sale)])
    skipped = Counter(each for each in found if isinstance(each, str))
    skipped["a repeat of another"] = len(found) - skipped.total() - len(sales)
    notes = [f"Left out {counted(count, 'row')}: {why}." for why, count in skipped.most_common(8) if count]
    if not sales:
        raise UnreadableError(" ".join(["it holds no sale. Add a row for each home sold.", *notes])).naming(name)
    unread = list(dict.fromkeys(heading for reader in readers for heading in reader.unread))[:12]
    return SalesFile(sales, [*notes, *([f"Columns not read: {listed(unread)}."] if unread else [])])


def without_repeats(sales: list[Sale]) -> list[Sale]:
    """Two rows are one sale only if they name the same home: twin units can sell on one day for one price."""
    keys = [(s.id, s.address, s.date, s.price) if s.id or s.address else n for n, s in enumerate(sales)]
    return list(dict(zip(keys, sales, strict=True)).values())


def _text(cell: Cell) -> str:
    return re.sub(r"^(\d+)\.0+$", r"\1", _as_typed(cell))  # a spreadsheet makes 498 into 498.0


def _as_typed(cell: Cell) -> str:
    return " ".join(printable(unicodedata.normalize("NFKC", str(cell)[:_LONGEST_TEXT])).split())


class _Reader:
    """One sheet. Each distinct cell is read once."""

    def __init__(self, sheet: Sheet, mapping: Mapping[str, str], order: Order | None) -> None:
        self.sheet = sheet
        start, self.at = _header(sheet.rows[:HEADER_WITHIN], mapping)
        self.header = sheet.rows[start].cells
        self.unread = [_text(cell)[:40] for at, cell in enumerate(self.header) if cell and at not in self.at.values()]
        self.rows = [row for row in sheet.rows[start + 1 :] if self._is_data(row)]
        self.mark = decimal_mark(cell for name in _NUMBERS for cell in self._column(name))
        self.mark = self.mark or ("." if sheet.comma_separated else None)
        self.order = order or date_order(self._column("date"), daily=True)
        self.readers = {name: cache(partial(self._value, name)) for name in self.at}

    def _column(self, name: str) -> set[Cell]:
        at = self.at.get(name)
        return set() if at is None else {row.cells[at] for row in self.rows if at < len(row.cells)}

    def _is_data(self, row: Row) -> bool:
        """Not a repeated header, a note, a total, a rule or a row of units."""
        filled = [cell for cell in row.cells if cell != ""]
        if row.cells[: len(self.header)] == self.header or len(filled) < 2:
            return False
        first, dated = str(filled[0]), any(row.cells[self.at["date"] : self.at["date"] + 1])
        if _SUMMARY.match(first) and (not dated or row.cells[self.at["date"]] == first):
            return False
        return any(_DIGIT.search(str(cell)) for cell in filled)

    def read(self) -> list[Sale | str]:
        """For each row its sale, or why it is left out."""
        return [self._sale(row) for row in self.rows]

    def _sale(self, row: Row) -> Sale | str:
        where = f"{self.sheet.name} row {row.number}".strip()
        if any(row.cells[len(self.header) :]):
            raise UnreadableError("it has more cells than the header. Put quotes around a value with a comma.", where)
        values: dict[str, Any] = {}
        for name, at in self.at.items():
            cell = row.cells[at] if at < len(row.cells) else ""
            try:
                values[name] = self.readers[name](cell)
            except ValueError as error:
                cure = ", or say whether the day or the month comes first" * (name == "date" and not self.order)
                raise UnreadableError(f"{_text(self.header[at])} '{_as_typed(cell)}' {error}{cure}.", where) from None
        return _left_out(values) or _assembled(values)

    def _value(self, name: str, cell: Cell) -> object:
        if is_missing(cell):
            return None
        if name == "date":
            return cells.day(cell, self.order)
        if name not in _NUMBERS:
            return _text(cell)
        read, least, most = _NUMBERS[name]
        number = read(re.sub(r"\s*(?:/|per )\s*mo\w*$", "", cell) if isinstance(cell, str) else cell, self.mark)
        if read is cells.area:
            number *= headings.square_feet(self.header[self.at[name]])
        if number == 0 and (name in _ZERO_IS_UNKNOWN or (name == "year_built" and self._holds_years())):
            return None
        if not least <= number <= most:
            unit = " square feet" * (read is cells.area)
            raise ValueError(f"is not from {least:,.0f} to {most:,.0f}{unit}. Correct it, or leave the cell empty")
        return number

    def _holds_years(self) -> bool:
        return any(re.match(r"\d{4}", str(cell)) for cell in self._column("year_built"))


def _header(rows: list[Row], mapping: Mapping[str, str]) -> tuple[int, dict[str, int]]:
    found = [headings.positions(row.cells, mapping) for row in rows] or [{}]
    best = max(range(len(found)), key=lambda n: (len({"date", "price"} & found[n].keys()), len(found[n])))
    header = rows[best].cells if rows else []
    if missing := [name for name in dict.fromkeys(("date", "price", *mapping)) if name not in found[best]]:
        seen = ", ".join(_text(cell)[:30] for cell in header[:15] if cell)
        raise UnreadableError(
            f"no column gives the {listed(missing)}. Its headings are: {seen}. Start with a row of headings, "
            f"or say which column is which, like {missing[0]}=Your heading."
        )
    for name, places in found[best].items():
        if len(places) > 1:
            raise UnreadableError(f"two columns give the {name.replace('_', ' ')}. Rename or remove one.")
    return best, {name: places[0] for name, places in found[best].items()}


def _left_out(values: dict[str, Any]) -> str | None:
    kind = values.get("segment")
    if any(_LEASE.search(values.get(name) or "") for name in ("transaction", "status", "segment")):
        return "a lease"
    if _UNSOLD.search(values.get("status") or ""):
        return "listed, but not sold"
    if not (values["price"] and values["date"]):
        return "no price or no date"
    if values["price"] < LEAST_PRICE:
        return f"a price under {dollars(LEAST_PRICE)}, taken for a lease"
    if kind and not _class_of(kind) and not _NO_CLASS.fullmatch(kind):
        return f"'{kind[:40]}' is not a kind of home that we know"
    return None


_class_of = lru_cache(256)(cells.home_class)


def _assembled(values: dict[str, Any]) -> Sale:
    values["segment"] = _class_of(values.get("segment") or "")
    if values.get("unit") and values.get("address"):
        values["address"] += f" #{values['unit']}"
    if values.get("dens") and values.get("bedrooms") is not None:
        values["bedrooms"] += values["dens"] / 2
    if not values.get("lot_area") and values.get("frontage") and values.get("depth"):
        values["lot_area"] = values["frontage"] * values["depth"]
    if (built := values.get("year_built")) is not None:
        values["year_built"] = round(built if built > 1000 else values["date"].year - built)
    return Sale(**values)
