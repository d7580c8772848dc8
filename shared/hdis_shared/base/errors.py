"""Errors that a person can act on."""

from collections.abc import Container, Iterable, Mapping
from difflib import get_close_matches


class UserError(Exception):
    """A mistake in what the user gave us. The message names the cause and the cure; commands exit 2."""


class NotEnoughDataError(UserError):
    """A needed series is absent or too short, so there is no decision."""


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
    mistakes = error.by_field if isinstance(error, FieldError) else {"all": str(error)}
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
