"""A home's features as listings write them: "700-799", "25 x 120", "2+1". Each reader raises ValueError."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import get_args

from hdis_shared.forms.fields import Day
from hdis_shared.tables.grid import CellValue
from hdis_shared.tables.numbers import parse_number
from hdis_shared.tables.periods import Order, parse_when

OPEN_ENDED = 0.1  # "< 700" is taken as a tenth less, and "5000 +" as a tenth more
_ORDERS: tuple[Order, ...] = get_args(Order)
_USUAL_SPAN_DAYS = 3 * 365
_TIMESTAMP = re.compile(r"1\d{9}(?:\d{3})?")  # seconds or thousandths, from 1970
_PLAIN = re.compile(r"[\d.,]+(?:[eE][-+]?\d+)?")
_RANGE = re.compile(r"(?<=\d)\s*(?:[-\u2010-\u2015]|to)\s*(?=\d)")
_FEET = re.compile(r"sq\.?\s*f(?:ee)?t\.?|square feet|sf\b|f(?:ee)?t\.?[2\u00b2]?")
SQUARE_METRE, ACRE = 10.7639, 43_560.0  # in square feet
_OTHER_UNITS = {r"\s*(?:m[2\u00b2]|sq\.?\s*m\.?)$": SQUARE_METRE, r"\s*ac(?:res?)?$": ACRE}
_METRES = re.compile(r"(?<=[\d ])m(?:et(?:re|er)s)?\b")


def money(cell: CellValue, mark: str | None = None) -> float:
    return parse_number(cell, mark, large=True)


def area(cell: CellValue, mark: str | None = None) -> float:
    if not isinstance(cell, str) or _PLAIN.fullmatch(cell):
        return parse_number(cell, mark, large=True)
    text = _FEET.sub("", cell.lower()).strip()
    for unit, feet in _OTHER_UNITS.items():
        if re.search(unit, text):
            return round(parse_number(re.sub(unit, "", text), mark, large=False) * feet, 0)
    if len(sides := re.split(r"[x\u00d7]", _METRES.sub("", text))) == 2:
        front, depth = (parse_number(side, mark, large=False) for side in sides)
        return round(front * depth * (SQUARE_METRE if _METRES.search(text) else 1), 0)
    bare = text.strip("<>+ ")
    ends = [parse_number(end, mark, large=True) for end in _RANGE.split(bare, maxsplit=1)]
    if text.startswith("<") or ends[0] == 0:
        return round(ends[-1] * (1 - OPEN_ENDED), 0)
    return round(ends[0] * (1 + OPEN_ENDED) if bare != text else sum(ends) / len(ends), 0)


def rooms(cell: CellValue, mark: str | None = None) -> float:
    """In "2+1" the extra is a den or a basement room. However many there are, they count as half."""
    if not isinstance(cell, str) or _PLAIN.fullmatch(cell):
        return parse_number(cell, mark, large=False)
    text = re.sub(r"\s*(?:bed|bath|br)\w*", "", re.sub("studio|bachelor", "0", cell.lower()))
    main, _, extra = re.sub(r"\bd(?:en)?$", "1", text).partition("+")
    return parse_number(main, mark, large=False) + min(parse_number(extra.strip() or "0", mark, large=False), 1) / 2


def year_or_age(cell: CellValue, mark: str | None = None) -> float:
    """A year, or an age such as "New", "6-15" or "100+"."""
    if isinstance(cell, date):
        raise ValueError("is a date, which a spreadsheet may have made of an age such as 6-15")
    ends = _RANGE.split(str(cell).lower().replace("new", "0").strip("+ "), maxsplit=1)
    return sum(parse_number(end, mark, large=True) for end in ends) / len(ends)


def day(cell: CellValue, order: Order | None = None) -> date:
    if _TIMESTAMP.fullmatch(digits := f"{cell:.0f}" if isinstance(cell, float) else str(cell)):
        return datetime.fromtimestamp(int(digits[:10]), UTC).date()
    try:
        when = parse_when(cell, order)
    except ValueError:
        raise ValueError("is not a day") from None
    if when.step != "day" or when.start.year not in Day.years:
        raise ValueError(f"is not a day from {Day.years[0]} to {Day.years[-1]}")
    return when.start


def day_or_none(cell: CellValue, order: Order) -> date | None:
    try:
        return day(cell, order)
    except ValueError:
        return None


def is_day(cell: CellValue) -> bool:
    return any(day_or_none(cell, order) for order in _ORDERS)


def date_orders(column: Sequence[CellValue]) -> tuple[list[Order], CellValue]:
    """The ways to read a column, and a cell on which they differ if there are several.

    One that fails where another reads is ruled out, and so is one that scatters the sales over many years.
    """
    read = {order: [day_or_none(cell, order) for cell in column] for order in _ORDERS}
    readable = [any(days) for days in zip(*read.values(), strict=True)]
    spans = {order: (max(days) - min(days)).days for order in _ORDERS if (days := list(filter(None, read[order])))}
    whole = [order for order in spans if list(map(bool, read[order])) == readable]
    widest = max(min((spans[order] for order in whole), default=0), _USUAL_SPAN_DAYS)
    orders = [order for order in whole if spans[order] <= widest] or list(spans) or [_ORDERS[0]]
    differing = (cell for at, cell in enumerate(column) if len({read[order][at] for order in orders}) > 1)
    doubtful = next(differing, "")
    return orders if doubtful else orders[:1], doubtful
