"""Amounts, rates, dates, lists and yes or no, as people type them. Digits and dates are read as a table's cells are."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import Literal, TypeVar

from hdis_shared.base.errors import UserError, quoted
from hdis_shared.base.money import cents, exact
from hdis_shared.base.text import plain_words
from hdis_shared.tables import numbers, periods

T = TypeVar("T")
AmountPeriod = Literal["month", "year"]

LONGEST_NUMBER, LONGEST_LIST = 60, 10_000  # characters

_MONTHS = {"month": 1, "year": 12}
_YES, _NO = {"true", "yes", "y", "on", "1"}, {"false", "no", "n", "off", "0"}
_PERIOD_WORD = r"(?:(?P<month>monthly|months?|mths?|mos?)|(?P<year>yearly|annually|annum|years?|yrs?|y))\.?"
_PERIOD = re.compile(rf" ?(?:/|per |a |each |-)? ?{_PERIOD_WORD}$")
_MOST_WORDS = 7  # in one value of a list


def number(
    value: object, unit: numbers.UnitSign = "", period: AmountPeriod | None = None, *, large: bool = False
) -> float:
    """650000, $ 650,000, 1,2m, 4,25%, $2,400/month or 5 years.

    With a unit, `period` is what the amount is for; with none, it is what the number counts. A value typed in the
    other period is converted. 1,250 is in the thousands for dollars or if `large`, and is otherwise a decimal.
    """
    if isinstance(value, int | float) and not isinstance(value, bool):
        if not abs(value) < 1e15:
            raise UserError("That number is far too large.")
        return float(value)
    text, factor = _without_period(plain_words(str(value)[: LONGEST_NUMBER + 1]), unit, period)
    # 1900,2600 is two amounts sooner than one with four decimals.
    run_together = unit == "$" and re.search(r",\d{4}|\d{4},\d{3}", text)
    if len(str(value)) > LONGEST_NUMBER or run_together or numbers.unit_in(text) not in {"", unit}:
        raise UserError(f"{quoted(value)} is not a number that fits here.")
    try:
        read = numbers.parse_number(text, None, large=large or unit == "$")
    except numbers.TwoMeaningsError as error:
        raise UserError(f"{quoted(value)} {error}.") from None
    except ValueError:
        raise UserError(f"{quoted(value)} is not a number that fits here.") from None
    converted = exact(number(read)) * factor
    return float(cents(converted) if unit == "$" and factor != 1 else converted) + 0.0


def _without_period(text: str, unit: str, period: AmountPeriod | None) -> tuple[str, Decimal]:
    found = _PERIOD.search(text)
    if not (period and found):
        return text, Decimal(1)
    typed, wanted = Decimal(_MONTHS["month" if found["month"] else "year"]), _MONTHS[period]
    return text[: found.start()], wanted / typed if unit else typed / wanted


def is_percent(value: object) -> bool:
    return isinstance(value, str) and numbers.unit_in(plain_words(value)) == "%"


def fraction(value: object) -> float:
    """0.5, 50%, 1/2 or half."""
    text = plain_words(value) if isinstance(value, str) else ""
    if text in (words := {"none": 0.0, "half": 0.5, "all": 1.0}):
        return words[text]
    if parts := re.fullmatch(r"(\d{1,3}) ?[/\N{FRACTION SLASH}] ?([1-9]\d{0,2})", text):
        return int(parts[1]) / int(parts[2])
    return float(exact(number(text, "%")) / 100) if is_percent(text) else number(value)


def yes(value: object) -> bool:
    word = plain_words(str(value))
    if word not in _YES | _NO:
        raise UserError(f"{quoted(value)} is neither yes nor no. Write one of the two.")
    return word in _YES


def day(value: object, *, or_month: bool = False) -> date:
    """2027-03-15, 15/03/2027 or Sept 15, 2027. Never 03/04/2027, which Canadians read both ways."""
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    try:
        when = periods.parse_when(plain_words(str(value)[:LONGEST_NUMBER]))
    except numbers.TwoMeaningsError as error:
        raise UserError(f"{quoted(value)} {error}.") from None
    except ValueError:
        when = None
    # Only a spreadsheet writes a day as five digits.
    if when is None or re.fullmatch(r"\d{5}", str(value)) or when.step not in {"day", "month" if or_month else "day"}:
        raise UserError(f"{quoted(value)} is not a date. Write it like {'March 2027' if or_month else '2026-04-20'}.")
    return when.start


def several(text: str, read: Callable[[str], T]) -> Iterator[T]:
    """Spaces and commas both part values and occur inside them. Whatever reads as one value alone is one here too."""
    if len(text) > LONGEST_LIST:
        raise UserError(f"That is over the limit of {LONGEST_LIST:,} characters. Give fewer values.")
    for chunk in re.split(r";|, |,$|(?<=\D),| (?:and|or) ", plain_words(text)):
        words = chunk.split()
        while words:
            taken = _longest_value(words[:_MOST_WORDS], read)
            first, words = " ".join(words[: taken or 1]), words[taken or 1 :]
            if re.search(r"\d\d [1-9]\d\d(?! ?\d)", first):
                raise UserError(f"{quoted(first)} could be one amount or several. Write each like 600k or 600,700.")
            parts = [first] if taken or re.fullmatch(r"\D*\d{1,3}(,\d{3})*,000\D*", first) else first.split(",")
            yield from map(read, filter(None, parts))


def _longest_value(words: list[str], read: Callable[[str], object]) -> int:
    """How many of the first words make one value; 0 if none do."""
    for count in range(len(words), 0, -1):
        with suppress(UserError):
            read(" ".join(words[:count]))
            return count
    return 0
