"""Errors that a person can act on."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """A mistake in what the user gave us. The message names the cause and the cure; commands exit 2."""


class NotEnoughDataError(UserError):
    """A needed series is absent or too short, so there is no decision."""


class StoreError(UserError):
    """A store cannot be used just now. Unlike a bad input this can pass, so a service tries again."""


class NotFoundError(UserError):
    """A buyer, a memo or the like was asked for by name, and is not there."""


def nearest(word: str, choices: Iterable[str]) -> str:
    """A sentence that suggests the closest choice, or lists them all when none is close."""
    known = list(choices)
    close = get_close_matches(word.lower(), known, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Known: {', '.join(known)}."
