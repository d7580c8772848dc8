"""The BIS's residential property prices: its API's row for each value, or its bulk file's column for each quarter."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from hdis_services.ingest.readings import Contents, Reading
from hdis_shared.data.library import COUNTRIES, FIRST_QUARTER
from hdis_shared.data.series import LIBRARY
from hdis_shared.tables.errors import ForeignError, UnreadableError
from hdis_shared.tables.grid import HEADER_WITHIN, CellValue, Row
from hdis_shared.tables.numbers import decimal_mark, is_missing, parse_number
from hdis_shared.tables.periods import parse_when

KIND = "BIS house prices"
_REAL_INDEX = {"VALUE": ("R", "REAL"), "UNIT_MEASURE": ("628", "628.0")}  # the bulk file labels VALUE in "Value"
_DOWNLOAD = "Download 'Selected residential property prices' as CSV from data.bis.org, with the real index in it."
_Entry = tuple[str, CellValue, CellValue, str]  # country, quarter, value, place


def _code(cell: CellValue) -> str:
    """Some downloads follow each code with its label, as in "CA: Canada"."""
    return str(cell).partition(":")[0].strip().upper()


def is_header(cells: Sequence[CellValue]) -> bool:
    return {"REF_AREA", *_REAL_INDEX} <= set(map(_code, cells))


def is_bis(rows: Sequence[Row]) -> bool:
    return any(is_header(row.cells) for row in rows[:HEADER_WITHIN])


def read_bis(rows: Sequence[Row], *, text: bool) -> Contents:
    """Only the real index of the library's countries is kept. A sheet's rows may end early, but a text's may not."""
    header, *body = rows[next(i for i, row in enumerate(rows) if is_header(row.cells)) :]
    width = max(i for i, cell in enumerate(header.cells) if cell) + 1
    for row in body:
        if text and (len(row.cells) < width or any(row.cells[width:])):
            raise UnreadableError("the row is cut off, or has too many cells. Download it again.", f"row {row.number}")
    entries = [entry for entry in _entries(header, body) if not is_missing(entry[2]) and entry[2] != "NaN"]
    mark, when = decimal_mark(entry[2] for entry in entries) or ".", cache(parse_when)
    readings = []
    for country, quarter, value, place in entries:
        cell = quarter
        try:
            period, step = when(cell)
            if step != "quarter":
                raise ValueError("is not a quarter, such as 2024-Q2")
            cell = value
            if period >= FIRST_QUARTER:
                readings.append(Reading(LIBRARY, "", country, period, parse_number(cell, mark, large=False), place))
        except ValueError as error:
            raise UnreadableError(f"'{str(cell)[:40]}' {error}.", place) from None
    if not readings:
        raise ForeignError(f"this BIS file has no real price index for a country that we use. {_DOWNLOAD}")
    return Contents(KIND, readings)


def _entries(header: Row, body: Sequence[Row]) -> Iterator[_Entry]:
    names = [_code(cell) for cell in header.cells]
    quarters = [name for name in names if name[:4].isdecimal()]
    for row in body:
        cells, place = dict(zip(names, row.cells, strict=False)), f"row {row.number}"
        country = _code(cells.get("REF_AREA", ""))
        if any(_code(cells.get(name, "")) not in codes for name, codes in _REAL_INDEX.items()):
            continue
        if not re.fullmatch("[0-9A-Z]{2}", country):
            raise UnreadableError(f"'{country[:40]}' is not a country's code, such as CA. Download it again.", place)
        if country not in COUNTRIES:
            continue
        if "TIME_PERIOD" in names:
            yield country, cells.get("TIME_PERIOD", ""), cells.get("OBS_VALUE", ""), place
        else:
            yield from ((country, quarter, cells.get(quarter, ""), place) for quarter in quarters)
