"""Errors that a person can act on."""

from collections.abc import Container, Iterable, Mapping
from difflib import get_close_matches
from typing import NamedTuple


class Remedy(NamedTuple):
    """What to do about an error, where that differs between a terminal and the page."""

    in_terminal: str
    on_page: str = ""
    path: str = ""  # where `on_page` leads


GET_DATA = Remedy(
    "Run `hdis fetch`, or `hdis import` files that you have. To try a synthetic market, add --sample.",
    "See the Data page.",
    "/data",
)
RESTORE = Remedy(
    "Put back a backup with `hdis restore FILE --force`.", "Whoever set this page up can restore a backup."
)


class UserError(Exception):
    """A mistake in what the user gave us; commands exit 2. The message names the cause and what to do.

    A page shows `cause`, so a command or a flag goes in `remedy`.
    """

    def __init__(self, cause: str, remedy: Remedy | None = None) -> None:
        super().__init__(f"{cause} {remedy.in_terminal}" if remedy else cause)
        self.cause, self.remedy = cause, remedy


class NotEnoughDataError(UserError):
    """A needed series is absent or too short, so there is no decision."""

    def __init__(self, cause: str, remedy: Remedy | None = GET_DATA) -> None:
        super().__init__(cause, remedy)


def cause_of(error: Exception) -> str:
    """For a page that has no room for a link."""
    return error.cause if isinstance(error, UserError) else str(error)


class StoreError(UserError):
    """A store cannot be used just now. Unlike a bad input this can pass, so a service tries again."""


class NotFoundError(UserError):
    """A buyer, a memo or the like was asked for by name, and is not there."""


class FieldError(UserError):
    """Every mistake in a form or a file at once, each under its field."""

    def __init__(self, by_field: Mapping[str, str]) -> None:
        self.by_field = dict(by_field)
        super().__init__("\n".join(f"{field}: {why}" for field, why in by_field.items()))


def by_field(error: UserError, shown: Container[str]) -> dict[str, str]:
    """For a form: each mistake under its field, and under "all" whatever has no field there."""
    mistakes = error.by_field if isinstance(error, FieldError) else {"all": error.cause}
    placed = {field: why for field, why in mistakes.items() if field in shown}
    rest = " ".join(why for field, why in mistakes.items() if field not in placed)
    return placed | ({"all": rest} if rest else {})


def quoted(value: object) -> str:
    """What was typed, short enough to repeat in a message."""
    text = str(value)
    return f"'{text}'" if len(text) <= 60 else f"'{text[:20]}...'"


def nearest(word: str, choices: Iterable[str]) -> str:
    """A sentence that suggests the closest choice, or lists them all when none is close."""
    known = list(choices)
    close = get_close_matches(word.lower(), known, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Known: {', '.join(known)}."
