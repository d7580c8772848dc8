"""What a reader hands to the store: values as a file states them, before they have release dates."""

from datetime import date
from typing import NamedTuple

from hdis_shared.errors import UserError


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


class UnreadableError(UserError):
    """A file we refuse. Whoever knows the file's name puts it in front."""

    def __init__(self, problem: str, place: str = "") -> None:
        super().__init__(problem)
        self.place = place

    def naming(self, name: str) -> UserError:
        return UserError(f"{', '.join(filter(None, (name, self.place)))}: {self}")
