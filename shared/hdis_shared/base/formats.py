"""Numbers, dates and lists as a buyer reads them."""

from collections.abc import Iterable
from datetime import date
from itertools import groupby

from hdis_shared.base.dates import month_label, month_start, parse_month


def dollars(amount: float) -> str:
    return f"{'-' if round(amount) < 0 else ''}${abs(amount):,.0f}"


def to_the_cent(amount: float) -> str:
    """For a column that must add up."""
    return f"{'-' if amount < 0 else ''}${abs(amount):,.2f}"


def percent(fraction: float, digits: int = 1) -> str:
    """Signed: -0.052 is -5.2%."""
    return f"{fraction * 100:+z.{digits}f}%"


def month_name(label: str) -> str:
    return f"{month_start(parse_month(label)):%B %Y}"


def day_name(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def counted(number: float, noun: str) -> str:
    return f"{number:,.10g} {noun}{'' if number == 1 else 's'}"


def listed(items: Iterable[str]) -> str:
    """a, b and c"""
    *most, last = list(items) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def capital(text: str) -> str:
    """Unlike `str.capitalize`, it leaves GTA and BUY alone."""
    return text[:1].upper() + text[1:]


_MAX_RANGES = 6


def month_ranges(months: Iterable[int]) -> str:
    """Like "2019-02 to 2019-06, 2020-01". Of many runs, the latest are named."""
    runs = [[month for _, month in run] for _, run in groupby(enumerate(sorted(months)), lambda p: p[1] - p[0])]
    named = [" to ".join(dict.fromkeys(map(month_label, (run[0], run[-1])))) for run in runs[-_MAX_RANGES:]]
    earlier = sum(map(len, runs[:-_MAX_RANGES]))
    return ", ".join(named) + (f" and {counted(earlier, 'earlier month')}" if earlier else "")
