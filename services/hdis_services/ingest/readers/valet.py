"""The Bank of Canada's Valet service, as JSON or CSV."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import dropwhile, takewhile
from typing import Any

from hdis_services.ingest.readings import Contents, Reading
from hdis_shared.base.dates import month_end, month_of
from hdis_shared.tables.errors import ForeignError, UnreadableError
from hdis_shared.tables.grid import Cell, Row, text_rows
from hdis_shared.tables.numbers import is_missing, parse_number
from hdis_shared.tables.periods import parse_when, period_of

CODES = {"V39079": "policy_rate", "V80691335": "posted_rate", "V122667786": "mortgage_rate"}
# V39079 begins in 2009. Before that, and since February 1996, the monthly bank rate was a quarter point above it.
BANK_RATE, _BANK_RATE_MARGIN = "V122530", 0.25
_MARGIN_FROM, POLICY_RATE_FROM = date(1996, 2, 1), date(2009, 4, 21)
READ = (*CODES, BANK_RATE)
_Entry = tuple[str, Cell, Cell, str]  # code, date, value, place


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


def read_valet_csv(text: str) -> Contents:
    rows = dropwhile(lambda row: row.cells[0] != "OBSERVATIONS", text_rows(text))
    _, header = next(rows, None), next(rows, None)
    body = takewhile(lambda row: not str(row.cells[0]).isalpha(), rows)  # up to any further section
    return _contents(_entries(header, body) if header else [])


def _entries(header: Row, rows: Iterable[Row]) -> Iterator[_Entry]:
    for row in rows:
        if len(row.cells) != len(header.cells):
            raise UnreadableError("the row is cut off. Download the file again.", f"row {row.number}")
        for code, cell in zip(header.cells, row.cells, strict=True):
            if str(code).upper() in READ:
                yield str(code), row.cells[0], cell, f"row {row.number}"


def _contents(entries: Iterable[_Entry]) -> Contents:
    readings = []
    for code, day, value, place in entries:
        if is_missing(value):
            continue
        if code.upper() == BANK_RATE:
            # A month's value is its last Wednesday's, so it is dated at the month's end.
            period = month_end(month_of(_period("policy_rate", day, place)))
            if _MARGIN_FROM <= period < POLICY_RATE_FROM:
                rate = round(_rate(value, place) - _BANK_RATE_MARGIN, 4)
                readings.append(Reading("policy_rate", "", "gta", period, rate, f"{place}, less a quarter point"))
        else:
            series = CODES[code.upper()]
            readings.append(Reading(series, "", "gta", _period(series, day, place), _rate(value, place), place))
    if not readings:
        raise ForeignError(f"this Bank of Canada file has no values for {', '.join(CODES)}. Download one of those.")
    return Contents("Bank of Canada rates", readings)


def _period(series: str, cell: Cell, place: str) -> date:
    try:
        return period_of(series, parse_when(cell))
    except ValueError as error:
        raise UnreadableError(f"'{str(cell)[:40]}' {error}.", place) from None


def _rate(cell: Cell, place: str) -> float:
    try:
        return parse_number(cell, ".", large=False)
    except ValueError as error:
        raise UnreadableError(f"'{str(cell)[:40]}' {error}.", place) from None
