"""Ontario's business days."""

from datetime import date, timedelta
from functools import cache

_SATURDAY = 5


@cache
def _holidays(year: int) -> dict[date, str]:
    """Beyond the statutory ones, the days on which the land registry or the banks close."""
    import holidays

    kinds = ("public", "government", "optional")
    return dict(holidays.country_holidays("CA", subdiv="ON", years=year, categories=kinds, language="en_CA"))


def closed_for(day: date) -> str | None:
    """Why no business is done on this day: "a Sunday", or the holiday's name."""
    return f"a {day:%A}" if day.weekday() >= _SATURDAY else _holidays(day.year).get(day)


def business_day(start: date, count: int) -> date:
    """`count` business days after `start`, which is day 0, or before it if `count` is negative."""
    step = timedelta(days=1 if count > 0 else -1)
    for _ in range(abs(count)):
        start += step
        while closed_for(start):
            start += step
    return start


def holidays_between(first: date, last: date) -> tuple[str, ...]:
    """Those that fall on a weekday after `first`."""
    days = (first + timedelta(days=number + 1) for number in range((last - first).days))
    return tuple(name for day in days if day.weekday() < _SATURDAY and (name := closed_for(day)))
