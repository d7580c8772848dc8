"""What a reader hands to the store: values as a file states them, before they have release dates."""

import json
import zlib
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import NamedTuple

from hdis_shared.data.boards import Board
from hdis_shared.data.observations import Ingredient, Observation
from hdis_shared.data.series import period_label
from hdis_shared.tables.errors import UnreadableError


class Reading(NamedTuple):
    series: str
    segment: str  # empty for a series that is not split by segment
    area: str
    period: date  # as in `Observation`
    value: float
    place: str = ""  # "row 12", "page 7": for messages and the audit trail
    released: date | None = None  # only when the file says so
    vintage: str = ""  # only from `hdis export --all`
    source: str = ""  # likewise; otherwise the file's name


class Contents(NamedTuple):
    kind: str  # what the file turned out to be
    readings: list[Reading]
    notes: tuple[str, ...] = ()  # what was assumed or passed over, as sentences
    ingredients: tuple[Ingredient, ...] = ()
    verified: bool = False  # the file's own totals vouch for it, so a jump in it is real
    local: Sequence[Reading] = ()  # local figures: `segment` is a home type, and `area` any place
    boards: Callable[[], list[Board]] = list  # slow to read, and wanted from only one workbook of a zip


def pack(readings: Iterable[Reading]) -> bytes:
    return zlib.compress(json.dumps(list(readings), default=str).encode())


def unpack(packed: bytes) -> list[Reading]:
    day = date.fromisoformat
    return [
        Reading(series, segment, area, day(period), value, place, released and day(released), vintage, source)
        for series, segment, area, period, value, place, released, vintage, source in json.loads(
            zlib.decompress(packed)
        )
    ]


class UnverifiedError(UnreadableError):
    """A whole Market Watch issue whose figures could not be confirmed. Downloading it again will not help."""


class ValueRefusedError(UnreadableError):
    """A file refused for one of its values. A form shows `problem` beside that value's field."""

    def __init__(self, row: Reading | Observation, problem: str, cure: str, *, forceable: bool = False) -> None:
        what = " ".join(filter(None, (row.area if row.area != "gta" else "", row.segment, row.series)))
        super().__init__(f"{what} for {period_label(row.series, row.period)} {problem}. {cure}.", row.place)
        self.series, self.period = row.series, row.period
        self.problem, self.cure, self.forceable = problem, cure, forceable


def refusal(row: Reading | Observation, problem_and_cure: str) -> ValueRefusedError:
    problem, _, cure = problem_and_cure.partition(". ")
    return ValueRefusedError(row, problem, cure)
