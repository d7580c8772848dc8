"""Small pieces that several phrases are made of."""

from datetime import date

from hdis_shared.base.formats import capital, day_name, month_name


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


_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def months(count: int) -> str:
    """A small count is a word, so that it never runs into a figure beside it."""
    return f"{_NUMBERS[count - 1] if 0 < count <= len(_NUMBERS) else count} month{'s' * (count != 1)}"
