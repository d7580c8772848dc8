"""The one place that reads the time. Steps never call it."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

TORONTO = ZoneInfo("America/Toronto")


def now() -> datetime:
    return datetime.now(TORONTO)


def today() -> date:
    return now().date()
