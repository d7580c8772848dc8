"""How each column of a file of sales is read. A reader raises ValueError with why its cell is left out."""

import re
import unicodedata
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from hdis_services.journey.value import cells, headings
from hdis_shared.base.text import printable
from hdis_shared.tables.grid import CellValue
from hdis_shared.tables.numbers import is_missing, parse_number

_LONGEST_TEXT = 200
_ROUGHLY = re.compile(r"^(?:[~\u2248]|approx\w*\.?|apx\.?|about|est\.?)\s*")
_REMARK = re.compile(r"\s*(?:\(.*|\b(?:incl|irr|est|approx|apx)\w*\b.*|\*+|/\s*(?:19|20)\d\d)$")
_PERIOD = re.compile(r"\s*(?:/|\bper\b|\ba\b)?\s*\b(?:(mo|mth)|y(?:ea)?r|ann)\w*\.?$")
_BARE_UNIT = re.compile(r"-?\s*(?:feet\u00b2?|garage|bedroom|bathroom)", re.I)  # a site's way to say nothing
_PIECES = re.compile(r"(\d+)\s*x\s*\d")


class NumberColumn(NamedTuple):
    read: Callable[[CellValue, str | None], float]
    least: float
    most: float
    zero_is_unknown: bool = True


def _plain(cell: CellValue, mark: str | None) -> float:
    return parse_number(cell, mark, large=False)


def _payment(months: int, cell: CellValue, mark: str | None) -> float:
    """Over so many months, whatever period the cell names."""
    if not (isinstance(cell, str) and (period := _PERIOD.search(cell))):
        return cells.money(cell, mark)
    return round(cells.money(cell[: period.start()], mark) * months / (1 if period[1] else 12), 2)


def _lot(cell: CellValue, mark: str | None) -> float:
    if re.fullmatch(r"[\d.,]+ ?(?:feet|ft\.?)", str(cell)):
        raise ValueError("gives only one side of the lot")
    return cells.area(cell, mark)


def _length(cell: CellValue, mark: str | None) -> float:
    return _plain(re.sub(r"\s*(?:feet|ft\.?)$", "", cell) if isinstance(cell, str) else cell, mark)


def _bathrooms(cell: CellValue, mark: str | None) -> float:
    """In "1x4, 1x2" there is one of four pieces and one of two."""
    return float(sum(map(int, _PIECES.findall(str(cell))))) or cells.rooms(cell, mark)


def _count(cell: CellValue, mark: str | None) -> float:
    if not isinstance(cell, str):
        return _plain(cell, mark)
    said = {"owned": "1", "exclusive": "1", "yes": "1", "y": "1", "no": "0", "n": "0"}.get(cell, cell)
    return _plain(re.sub(r"\s*(?:garage|car|space|spot|parking)s?\b", "", said), mark)


NUMBERS = {
    "price": NumberColumn(cells.money, 0, 1e9),
    "list_price": NumberColumn(cells.money, 20_000, 1e9),
    "property_tax": NumberColumn(partial(_payment, 12), 100, 1e6),
    "condo_fee": NumberColumn(partial(_payment, 1), 0, 1e5, zero_is_unknown=False),
    "floor_area": NumberColumn(cells.area, 100, 1e5),
    "lot_area": NumberColumn(_lot, 100, 1e9),
    "frontage": NumberColumn(_length, 0, 1e5),
    "depth": NumberColumn(_length, 0, 1e5),
    "bedrooms": NumberColumn(cells.rooms, 0, 50, zero_is_unknown=False),
    "dens": NumberColumn(_count, 0, 50, zero_is_unknown=False),
    "bathrooms": NumberColumn(_bathrooms, 0, 50),
    "parking": NumberColumn(_count, 0, 50, zero_is_unknown=False),
    "year_built": NumberColumn(cells.year_or_age, 0, 2100, zero_is_unknown=False),
    "latitude": NumberColumn(_plain, -90, 90),
    "longitude": NumberColumn(_plain, -180, 180),
}


def as_typed(cell: CellValue) -> str:
    return " ".join(printable(unicodedata.normalize("NFKC", str(cell)[:_LONGEST_TEXT])).split())


def text(cell: CellValue) -> str:
    return re.sub(r"^(\d+)\.0+$", r"\1", as_typed(cell))  # a spreadsheet makes 498 into 498.0


def text_or_none(cell: CellValue) -> str | None:
    return None if is_missing(cell) else text(cell)


def number_reader(
    meaning: str, heading: str, column: Collection[CellValue], mark: str | None
) -> Callable[[CellValue], float | None]:
    read, least, most, zero_is_unknown = NUMBERS[meaning]
    if meaning == "year_built":  # 0 is an age, but no year
        zero_is_unknown = any(re.match(r"\d{4}", str(cell)) for cell in column)
    is_area = meaning.endswith("_area")
    scale = headings.square_feet(heading) if is_area else 1

    def number(cell: CellValue) -> float | None:
        if meaning == "parking" and str(cell).lower() == "none":
            return 0.0
        if is_missing(cell) or _BARE_UNIT.fullmatch(str(cell)):
            return None
        bare = _REMARK.sub("", _ROUGHLY.sub("", as_typed(cell).lower())) if isinstance(cell, str) else cell
        value = read(bare, mark) * scale
        if value == 0 and zero_is_unknown:
            return None
        if not least <= value <= most:
            raise ValueError(f"is not from {least:,.0f} to {most:,.0f}{' square feet' if is_area else ''}")
        if meaning == "year_built" and 300 < value < 1700:
            raise ValueError("is neither a year nor an age")
        return value

    return number
