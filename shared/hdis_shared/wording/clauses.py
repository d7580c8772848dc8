"""Small pieces that several phrases are made of."""

from collections.abc import Iterable
from datetime import date
from itertools import groupby

from hdis_shared.base.dates import parse_month
from hdis_shared.base.formats import capital, day_name, listed, month_name


def sentence(clause: str) -> str:
    return f"{capital(clause)}."


def period_name(period: str) -> str:
    """Of a period as it is stored: 2024-05-15, 2024-05, 2024-Q2 or 2024."""
    year, *rest = period.split("-")
    if not rest:
        return year
    if rest[0].startswith("Q"):
        return f"{rest[0]} {year}"
    return month_name(period) if len(rest) == 1 else day_name(date.fromisoformat(period))


def months_between(first: str, last: str) -> str:
    """Like "October to December 2025"."""
    if first == last:
        return month_name(last)
    start = month_name(first)
    return f"{start.split()[0] if first[:4] == last[:4] else start} to {month_name(last)}"


def month_spans(labels: Iterable[str]) -> str:
    """Like "January to March 2025 and February 2026"."""
    numbered = groupby(enumerate(sorted(labels)), lambda pair: parse_month(pair[1]) - pair[0])
    runs = [[label for _, label in run] for _, run in numbered]
    return listed(months_between(run[0], run[-1]) for run in runs)


_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def months(count: int) -> str:
    return _count(count, "month")


def years(count: int) -> str:
    return _count(count, "year")


def _count(count: int, noun: str) -> str:
    """A small count is a word, so that it never runs into a figure beside it."""
    return f"{_NUMBERS[count - 1] if 0 < count <= len(_NUMBERS) else count} {noun}{'' if count == 1 else 's'}"
