"""What a reader hands to the store: values as a file states them, before they have release dates."""

from datetime import date
from typing import NamedTuple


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
