"""What became of a file that was imported."""

from datetime import date
from typing import NamedTuple

from hdis_shared.base.frozen import Frozen


class Shape(Frozen):
    """How a refused file is laid out. It is safe to share."""

    kind: str
    size: int  # bytes
    lines: tuple[str, ...]  # its pages, sheets, members or keys, and their first rows, masked
    expected: str  # of a file of this kind


class Imported(NamedTuple):
    name: str
    kind: str = ""
    added: int = 0
    revised: int = 0  # of those added
    known: bool = False  # these very bytes were imported before
    notes: tuple[str, ...] = ()
    error: str | None = None
    local: int = 0  # rows of local figures that are new or changed
    boards: int = 0  # other markets kept for the evidence
    forceable: bool = False  # the refused figure is only unlikely


class ImportEntry(NamedTuple):
    """An import as the store lists it."""

    number: int
    name: str
    kind: str  # empty for an import by the first release
    got: date
    values: int  # the observations that it accounts for
    local: int  # rows of local figures
    boards: int
    withdrawn: date | None
