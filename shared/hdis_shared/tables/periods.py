"""Dates as people write them: 2024-05, May 2024, 15/05/2024, Q2 2024."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import date, timedelta
from typing import Literal, NamedTuple

from hdis_shared.base.dates import month_end, month_of
from hdis_shared.data.series import MONTHS_IN, Step, step_of
from hdis_shared.tables.grid import CellValue, slug
from hdis_shared.tables.numbers import TwoMeaningsError

Order = Literal["day first", "month first", "year first"]
ORDERS: tuple[Order, ...] = ("day first", "month first")  # with two digits for the year, it may come first too
_NAMES = (
    "january february march april may june july august september october november december",
    "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
)
MONTHS = {
    name[:length]: number
    for names in _NAMES
    for number, name in enumerate(names.split(), 1)
    for length in (3, 4, len(name))
    if name[:length] != "jui"
}
_TIME = re.compile(r"(?:T|,?\s+)\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?\s*(?:[ap]\.?m\.?)?\s*(?:Z|UTC|[+-]\d\d:?\d\d)?$", re.I)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*_")
_EXCEL_EPOCH = date(1899, 12, 30)
_CENTURY_PIVOT = 70
# Tried in order on the slug of a cell. a and b are a day and a month, in the column's order.
_FORMS = [
    re.compile(form)
    for form in (
        r"(?P<y>\d{4})(?:_m?(?P<m>\d\d?)(?:_(?P<d>\d\d?))?)?",
        r"(?P<y>\d{4})m?(?P<m>\d\d)(?P<d>\d\d)?",
        r"(?P<y>\d{4})_?[qt](?P<q>[1-4])",
        r"[qt](?P<q>[1-4])_?(?P<y>\d{4})",
        r"(?P<m>\d\d?)_(?P<y>\d{4})",
        r"(?P<a>\d\d?)_(?P<b>\d\d?)_(?P<y>\d{4}|\d\d)",
        r"(?P<name>[a-z]+)_?(?P<y>\d{4}|\d\d)",
        r"(?P<y>\d{4})_(?P<name>[a-z]+)(?:_(?P<d>\d\d?))?",
        r"(?P<name>[a-z]+)_(?P<d>\d\d?)(?:st|nd|rd|th)?_(?P<y>\d{4})",
        r"(?P<d>\d\d?)(?:st|nd|rd|th|er)?_?(?P<name>[a-z]+)_?(?P<y>\d{4}|\d\d)",
    )
]


class When(NamedTuple):
    start: date
    step: Step  # how precisely the cell gave it


def parse_when(cell: CellValue, order: Order | None = None) -> When:
    """Raises ValueError, with the cure."""
    if isinstance(cell, date):
        return When(cell, "day")
    text = f"{cell:.0f}" if isinstance(cell, float) and cell.is_integer() else str(cell)
    if re.fullmatch(r"[2-5]\d{4}", text):  # a spreadsheet's day number
        return When(_EXCEL_EPOCH + timedelta(days=int(text)), "day")
    if isinstance(cell, float) and not cell.is_integer():  # 2024.1 may have been October
        raise ValueError("is not a date. Write it like 2024-05")
    text = _WEEKDAY.sub("", slug(_TIME.sub("", re.sub("[\u2010-\u2015]", "-", text))))
    parts = next((match.groupdict() for form in _FORMS if (match := form.fullmatch(text))), None)
    meanings = set()
    for candidate in (order,) if order else _orders([text], "_"):
        with suppress(ValueError, KeyError):
            meanings.add(_assemble(parts or {}, candidate))
    if len(meanings) > 1:
        either = " or ".join(str(when.start) for when in sorted(meanings))
        raise TwoMeaningsError(f"could be {either}. Write dates like 2024-05-15")
    if not meanings:
        raise ValueError("is not a date. Write it like 2024-05, 2024-05-15, 2024-Q2 or 2024")
    return meanings.pop()


def _orders(texts: Collection[str], mark: str) -> tuple[Order, ...]:
    short = texts and all(re.fullmatch(rf"\d\d{mark}\d\d{mark}\d\d", text) for text in texts)
    return (*ORDERS, "year first") if short else ORDERS


def _assemble(parts: dict[str, str], order: Order) -> When:
    if "a" in parts and order == "year first":
        parts = {"y": parts["a"].zfill(2), "m": parts["b"], "d": parts["y"]}
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        year += 2000 if year < _CENTURY_PIVOT else 1900
    if "q" in parts:
        return When(date(year, int(parts["q"]) * 3 - 2, 1), "quarter")
    if "a" in parts:
        first, second = int(parts["a"]), int(parts["b"])
        return When(date(year, second, first) if order == "day first" else date(year, first, second), "day")
    month = MONTHS[parts["name"]] if "name" in parts else parts["m"]
    if month is None:
        return When(date(year, 1, 1), "year")
    day = parts.get("d")
    return When(date(year, int(month), int(day or 1)), "day" if day else "month")


def date_order(cells: Iterable[CellValue], *, daily: bool) -> Order | None:
    """Whether 01/05/2024 is in May or January, if the rest of its column settles that."""
    slashed = {cell for cell in cells if isinstance(cell, str) and re.match(r"\d\d?\D\d\d?\D\d\d", cell)}
    possible: dict[Order, list[date]] = {}
    for order in _orders(slashed, "-"):
        with suppress(ValueError):
            possible[order] = [parse_when(cell, order).start for cell in slashed]
    if len(possible) > 1 and not daily:  # a monthly series cannot have two dates in one month
        possible = {order: days for order, days in possible.items() if len(set(map(month_of, days))) == len(set(days))}
    return next(iter(possible)) if len(possible) == 1 else None


def period_of(series: str, when: When) -> date:
    """The period a date names in this series. Raises ValueError if the date is too coarse."""
    step = step_of(series)
    if step == "day" and when.step == "day":
        return when.start
    if step == "day" and when.step == "month":  # at its end, so that it is never known too early
        return month_end(month_of(when.start))
    if step == "day" or MONTHS_IN.get(when.step, 0) > MONTHS_IN[step]:
        raise ValueError(f"is a whole {when.step}, but {series} is by the {step}. Give each {step} its own row")
    return date(when.start.year, when.start.month - (when.start.month - 1) % MONTHS_IN[step], 1)
