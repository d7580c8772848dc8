"""A progress bar for work that takes a while."""

from collections.abc import Collection, Iterable
from typing import TypeVar

T = TypeVar("T")


def progress(items: Collection[T], label: str) -> Iterable[T]:
    """Drawn on standard error, and only if that is a terminal."""
    from tqdm import tqdm

    return tqdm(items, desc=label, disable=None, leave=False, delay=1)
