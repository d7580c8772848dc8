"""The Bank of Canada's Valet service, as JSON or CSV, and the downloads of its look-up pages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Any

from hdis_services.ingest.readings import Contents, Reading
from hdis_shared.base.dates import month_end, month_of
from hdis_shared.tables.errors import ForeignError, UnreadableError
from hdis_shared.tables.grid import CellValue, Row, slug
from hdis_shared.tables.numbers import is_missing, parse_number
from hdis_shared.tables.periods import Order, date_order, parse_when, period_of

CODES = {"V39079": "policy_rate", "V80691335": "posted_rate", "V122667786": "mortgage_rate"}
# V39079 begins in 2009. Before that, and since February 1996, the monthly bank rate was a quarter point above it.
BANK_RATE, _BANK_RATE_MARGIN = "V122530", 0.25
_MARGIN_FROM, POLICY_RATE_FROM = date(1996, 2, 1), date(2009, 4, 21)
READ = (*CODES, BANK_RATE)
_PREAMBLE_ROWS = 1_000  # a group of series describes each one first
_DATED = re.compile(r"(?:[^\W\d]{3,9}[ .,-]+){0,2}\d")
_RATE = re.compile(r"[\d.,]+$")
_NO_RATE = re.compile(r"bank_holiday|jour_ferie|n_?d|s_o")
_Entry = tuple[str, CellValue, CellValue, str]  # code, date, value, place


def read_valet_json(reply: Any) -> Contents:
    if "observations" not in reply:
        raise UnreadableError(f"this is an error reply, not data: '{str(reply['message'])[:200]}'. Download it again.")
    try:
        entries = [
            (code, str(row["d"]), "" if cell.get("v") is None else str(cell["v"]).strip(), f"{code} at {row['d']}")
            for row in reply["observations"]
            for code, cell in row.items()
            if code.upper() in READ and cell
        ]
    except (AttributeError, KeyError, TypeError):
        raise UnreadableError("its observations are not laid out as Valet's are. Download it again.") from None
    return _contents(entries)


def is_header(cells: Sequence[CellValue]) -> bool:
    return slug(cells[0]) == "date" and any(re.fullmatch(r"v\d{4,}", slug(cell)) for cell in cells[1:])


def is_valet(rows: Sequence[Row]) -> bool:
    return any(row.cells[0] == "OBSERVATIONS" or is_header(row.cells) for row in rows[:_PREAMBLE_ROWS])


def read_valet_rows(rows: Iterable[Row]) -> Contents:
    return _contents(list(_entries(rows)))


def _entries(rows: Iterable[Row]) -> Iterator[_Entry]:
    """A table runs from its header to the next row with no date or rate, such as a summary or another section."""
    codes: list[str] = []
    for row in rows:
        rated = any(code in READ and _RATE.match(str(cell)) for code, cell in zip(codes, row.cells, strict=False))
        if not (codes and (rated or _DATED.match(str(row.cells[0])))):
            codes = [slug(cell).upper() for cell in row.cells] if is_header(row.cells) else []
        elif any(codes[len(row.cells) :]) or any(row.cells[len(codes) :]):
            raise UnreadableError("the row is cut off, or has too many cells. Download it again.", f"row {row.number}")
        else:
            pairs = zip(codes, row.cells, strict=False)
            yield from ((code, row.cells[0], cell, f"row {row.number}") for code, cell in pairs if code in READ)


def _contents(entries: Sequence[_Entry]) -> Contents:
    readings, order = [], date_order((entry[1] for entry in entries), daily=True)
    for code, day, value, place in entries:
        if is_missing(value) or _NO_RATE.fullmatch(slug(value)):
            continue
        if code.upper() == BANK_RATE:
            # A month's value is its last Wednesday's, so it is dated at the month's end.
            period = month_end(month_of(_period("policy_rate", day, order, place)))
            if _MARGIN_FROM <= period < POLICY_RATE_FROM:
                rate = round(_rate(value, place) - _BANK_RATE_MARGIN, 4)
                readings.append(Reading("policy_rate", "", "gta", period, rate, f"{place}, less a quarter point"))
        else:
            series = CODES[code.upper()]
            readings.append(Reading(series, "", "gta", _period(series, day, order, place), _rate(value, place), place))
    if not readings:
        raise ForeignError(f"this Bank of Canada file has no values for {', '.join(CODES)}. Download one of those.")
    return Contents("Bank of Canada rates", readings)


def _period(series: str, cell: CellValue, order: Order | None, place: str) -> date:
    try:
        return period_of(series, parse_when(cell, order))
    except ValueError as error:
        raise UnreadableError(f"'{str(cell)[:40]}' {error}.", place) from None


def _rate(cell: CellValue, place: str) -> float:
    try:
        return parse_number(cell, ".", large=False)
    except ValueError as error:
        raise UnreadableError(f"'{str(cell)[:40]}' {error}.", place) from None
