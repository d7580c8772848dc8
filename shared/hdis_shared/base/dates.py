"""Calendar arithmetic. A month is an integer, so that months subtract."""

from datetime import date, timedelta

FRIDAY = 4


def month_of(day: date) -> int:
    return day.year * 12 + day.month - 1


def month_start(month: int) -> date:
    return date(month // 12, month % 12 + 1, 1)


def month_end(month: int) -> date:
    return month_start(month + 1) - timedelta(days=1)


def month_label(month: int) -> str:
    return f"{month // 12:04d}-{month % 12 + 1:02d}"


def parse_month(label: str) -> int:
    return int(label[:4]) * 12 + int(label[5:7]) - 1


def next_business_day(day: date) -> date:
    return day + timedelta(days=1 if day.weekday() < FRIDAY else 7 - day.weekday())


def week_ending(day: date) -> date:
    """The Friday on or before `day`: the week whose memo is current."""
    return day - timedelta(days=(day.weekday() - FRIDAY) % 7)
