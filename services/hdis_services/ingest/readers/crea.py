"""CREA's MLS Home Price Index workbooks: the Greater Toronto sheet, and every board's composite price."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

from hdis_services.ingest.readers.lookalikes import CREA_DOWNLOAD
from hdis_services.ingest.readers.table import read_table
from hdis_services.ingest.readings import Contents
from hdis_shared.base.dates import month_of
from hdis_shared.data.boards import Board
from hdis_shared.data.series import PRICES
from hdis_shared.tables.errors import ForeignError, UnreadableError
from hdis_shared.tables.grid import CellValue, Row, slug
from hdis_shared.tables.periods import parse_when

SHEET = "greater_toronto"
KIND = "CREA home price index"
_SEGMENTS = {"apartment": "condo", "townhouse": "townhouse", "single_family": "freehold", "composite": "all"}
_BENCHMARK = re.compile(rf"({'|'.join(_SEGMENTS)})_benchmark(_sa)?")
# Sheets that sum up others: the country, the provinces, and the two boards of the Lower Mainland.
_NOT_BOARDS = {
    *("aggregate", "national", "canada", "lower_mainland", "british_columbia", "alberta", "saskatchewan", "manitoba"),
    *("ontario", "quebec", "new_brunswick", "nova_scotia", "prince_edward_island", "newfoundland_and_labrador"),
}
_SPELLINGS = {word.lower(): word for word in ("and", "du", "BC", "NB", "NL", "CMA", "St", "Ste")}


def has_benchmarks(cells: list[CellValue]) -> bool:
    return any(_BENCHMARK.fullmatch(slug(cell)) for cell in cells)


def read_crea(sheet: str, rows: Sequence[Row]) -> Contents:
    """Each benchmark column is recast in our own form, so that one reader judges every date and number."""
    start = next((index for index, row in enumerate(rows) if has_benchmarks(row.cells)), None)
    if start is None:
        raise UnreadableError(f"{sheet} has no column such as Apartment_Benchmark_SA. {CREA_DOWNLOAD}")
    header, body = rows[start], rows[start + 1 :]
    if any(re.fullmatch(r"\d{4}(?:\.0| ?Q\d)?", str(row.cells[0])) for row in body[:1]):
        raise ForeignError("this CREA workbook is by the quarter or year. Import 'Seasonally Adjusted (M).xlsx'.")
    readings = []
    for index, cell in enumerate(header.cells):
        if match := _BENCHMARK.fullmatch(slug(cell)):
            segment = _SEGMENTS[match[1]]
            recast = [Row(row.number, [row.cells[0], segment, *row.cells[index : index + 1]]) for row in body]
            names = Row(header.number, ["date", "segment", PRICES[0] if match[2] else PRICES[1]])
            readings += read_table([names, *recast], sheet=sheet).readings
    months = sorted({month_of(reading.period) for reading in readings})
    if not any(b - a == 1 for a, b in pairwise(months)):
        raise ForeignError("this CREA workbook has no monthly prices. Import 'Seasonally Adjusted (M).xlsx'.")
    return Contents(KIND, readings)


def read_board(sheet: str, rows: Iterable[Row]) -> Board | None:
    """The months after its last gap. No decision reads a board, so one that cannot be read is only passed over."""
    if slug(sheet) in _NOT_BOARDS:
        return None
    rows = iter(rows)
    names = [slug(cell) for cell in next((row.cells for row in rows if has_benchmarks(row.cells)), [])]
    name = next((name for name in ("composite_benchmark_sa", "composite_benchmark") if name in names), None)
    if name is None:
        return None
    prices, column = {}, names.index(name)
    for row in rows:
        price = row.cells[column] if column < len(row.cells) else ""
        with suppress(ValueError):
            if isinstance(price, float) and price > 0:
                prices[month_of(parse_when(row.cells[0]).start)] = price
    if not prices:
        return None
    first = max(month for month in prices if month - 1 not in prices)
    label = " ".join(_SPELLINGS.get(word, word.title()) for word in slug(sheet).split("_"))
    return Board(label, first, [prices[month] for month in range(first, max(prices) + 1)], name.endswith("_sa"))
