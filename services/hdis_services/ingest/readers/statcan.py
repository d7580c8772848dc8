"""Statistics Canada: replies of its Web Data Service, and full-table CSV files."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from hdis_services.ingest.income import CONSTANT_INCOME, CPI
from hdis_services.ingest.readers.lookalikes import STATCAN_DOWNLOAD, STATCAN_IN_FRENCH
from hdis_services.ingest.readers.valet import CODES
from hdis_services.ingest.readings import Contents, Reading
from hdis_shared.data.observations import Ingredient
from hdis_shared.tables.errors import ForeignError, UnreadableError
from hdis_shared.tables.numbers import is_missing
from hdis_shared.tables.periods import When, parse_when, period_of

# Toronto asking rents: a two-bedroom apartment, a two-bedroom house and a three-bedroom house.
RENT_VECTORS = {1675425048: ("condo", "all"), 1810299259: ("townhouse",), 1810299260: ("freehold",)}
INCOME_VECTOR, CPI_VECTOR = 96415771, 41690973
_RATE_VECTORS = {int(code[1:]): series for code, series in CODES.items()}  # the Bank's series keep their numbers here
_VECTORS = (*RENT_VECTORS, *_RATE_VECTORS, INCOME_VECTOR, CPI_VECTOR)
_OURS = re.compile(f"v(?:{'|'.join(map(str, _VECTORS))})\\b".encode())
_MALFORMED = (ArithmeticError, AttributeError, KeyError, TypeError, ValueError, csv.Error)


class _Point(NamedTuple):
    vector: int
    period: date
    value: float
    base_year: int | None = None


def is_full_table(head: bytes) -> bool:
    """Refuses one in French at once, since it may be too large to read as text."""
    first = head.partition(b"\n")[0]
    if b"VECTEUR" in first and b"VALEUR" in first:
        raise ForeignError(STATCAN_IN_FRENCH)
    return all(name in first for name in (b"REF_DATE", b"VECTOR", b"VALUE"))


def read_full_table(lines: Iterator[bytes]) -> Contents:
    """Tables run to millions of lines, so only those that name one of our vectors are parsed."""
    header = next(lines).decode("utf-8-sig", errors="replace")
    ours = [line.decode(errors="replace") for line in lines if _OURS.search(line)]
    try:
        rows = csv.DictReader([header, *ours], strict=True)
        return _contents([_row_point(row) for row in rows if not is_missing(row["VALUE"].strip())])
    except _MALFORMED:
        raise UnreadableError("a row of this Statistics Canada table is damaged. Download it again.") from None


def _row_point(row: dict[str, str]) -> _Point:
    base = re.search(r"\d{4}", row.get("UOM", ""))
    value = float(row["VALUE"]) * 10 ** min(int(row.get("SCALAR_ID", "0")), 9)
    return _Point(int(row["VECTOR"][1:]), parse_when(row["REF_DATE"]).start, value, int(base[0]) if base else None)


def read_reply(reply: Sequence[Any]) -> Contents:
    """A series that the service no longer knows costs only itself, unless there is no other."""
    try:
        errors = [error for item in reply if (error := _error(item))]
        points = [point for item in reply if not _error(item) for point in _reply_points(item["object"])]
        if errors and not points:
            raise UnreadableError(f"{errors[0]}. Ask again.")
        return _contents(points)._replace(notes=tuple(f"{error}, so it was left out." for error in errors))
    except _MALFORMED:
        raise UnreadableError("this is not laid out as Statistics Canada's replies are. Download it again.") from None


def _error(item: Any) -> str | None:
    body = item["object"] if isinstance(item["object"], dict) else {}
    if item["status"] == "SUCCESS" and not body.get("responseStatusCode"):
        return None
    vector, code = body.get("vectorId", "unknown"), body.get("responseStatusCode", "unknown")
    return f"Statistics Canada reports an error for vector {vector} (code {code})"


def _reply_points(body: Any) -> Iterator[_Point]:
    for point in body["vectorDataPoint"] if body["vectorId"] in _VECTORS else ():
        if point["value"] is not None:
            value = float(point["value"]) * 10 ** min(int(point.get("scalarFactorCode") or 0), 9)
            yield _Point(body["vectorId"], date.fromisoformat(point["refPer"]), value)


def _contents(points: Sequence[_Point]) -> Contents:
    if not points:
        raise ForeignError(
            "this Statistics Canada file has no Toronto rent or income, and none of the Bank of Canada's rates. Of "
            "consumer price indexes we read only the all-items one for the whole of Canada, not a province's. The "
            f"tables are 46-10-0092, 11-10-0190 and 18-10-0004. {STATCAN_DOWNLOAD}"
        )
    readings = [
        Reading("rent", segment, "gta", period_of("rent", When(p.period, "month")), p.value, f"v{p.vector}")
        for p in points
        for segment in RENT_VECTORS.get(p.vector, ())
    ]
    readings += [
        Reading(series, "", "gta", period_of(series, When(p.period, "day")), p.value, f"v{p.vector}")
        for p in points
        if (series := _RATE_VECTORS.get(p.vector))
    ]
    return Contents("Statistics Canada data", readings, ingredients=tuple(_ingredients(points)))


def _ingredients(points: Iterable[_Point]) -> Iterator[Ingredient]:
    points = [point for point in points if point.vector in {INCOME_VECTOR, CPI_VECTOR}]
    # A reply does not name its base year. The table is always in the dollars of its last year.
    last = max((point.period.year for point in points if point.vector == INCOME_VECTOR), default=0)
    for vector, period, value, base_year in points:
        if not (math.isfinite(value) and value > 0):
            raise UnreadableError(f"v{vector} for {period} cannot be {value:g}. Download it again.")
        if vector == CPI_VECTOR:
            yield Ingredient(CPI, period, value)
        else:
            yield Ingredient(CONSTANT_INCOME, date(period.year, 1, 1), value, base_year or last)
