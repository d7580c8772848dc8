"""The Greater Toronto sheet of CREA's MLS Home Price Index workbooks."""

import re
from collections.abc import Sequence
from itertools import pairwise

from hdis_services.ingest.readers.table import read_table
from hdis_services.ingest.readings import Contents
from hdis_shared.base.dates import month_of
from hdis_shared.data.series import PRICES
from hdis_shared.tables.errors import ForeignError, UnreadableError
from hdis_shared.tables.grid import Cell, Row, slug

SHEET = "greater_toronto"
KIND = "CREA home price index"
_SEGMENTS = {"apartment": "condo", "townhouse": "townhouse", "single_family": "freehold", "composite": "all"}
_BENCHMARK = re.compile(rf"({'|'.join(_SEGMENTS)})_benchmark(_sa)?")


def has_benchmarks(cells: list[Cell]) -> bool:
    return any(_BENCHMARK.fullmatch(slug(cell)) for cell in cells)


def read_crea(sheet: str, rows: Sequence[Row]) -> Contents:
    """Each benchmark column is recast in our own form, so that one reader judges every date and number."""
    start = next((index for index, row in enumerate(rows) if has_benchmarks(row.cells)), None)
    if start is None:
        raise UnreadableError(f"{sheet} has no column such as Apartment_Benchmark_SA. Use CREA's workbook unedited.")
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
