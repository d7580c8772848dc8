"""What a reader hands to the store: values as a file states them, before they have release dates."""

from datetime import date
from typing import NamedTuple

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


class UnverifiedError(UnreadableError):
    """A whole Market Watch issue whose figures could not be confirmed. Downloading it again will not help."""


def refusal(row: Reading | Observation, problem: str) -> UnreadableError:
    what = " ".join(filter(None, (row.area if row.area != "gta" else "", row.segment, row.series)))
    return UnreadableError(f"{what} for {period_label(row.series, row.period)} {problem}.", row.place)
