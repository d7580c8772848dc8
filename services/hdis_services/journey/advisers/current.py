"""Which of the quotes entered still stand."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def same_name(one: str | None, other: str | None) -> bool:
    return bool(one and other and one.casefold() == other.casefold())


def current_and_earlier(quotes: Sequence[T], source: Callable[[T], object]) -> tuple[list[T], list[T]]:
    """The newest from each source, and those that they replaced."""
    newest = {source(quote): number for number, quote in enumerate(quotes)}.values()
    return [quotes[number] for number in newest], [q for number, q in enumerate(quotes) if number not in newest]
