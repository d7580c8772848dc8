"""One stored value, and the bytes by which a set of them is named."""

import json
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from hdis_shared.base.text import digest
from hdis_shared.data.health import SnapshotRef


class Observation(NamedTuple):
    """A value with two dates: the period it describes and the day it was first known."""

    series: str
    segment: str  # empty for a series that is not split by segment
    area: str
    period: date  # the first day of its month, quarter or year; a daily or weekly rate's own day
    value: float
    released: date
    vintage: str  # prices: a `Vintage` label. Other series: "original", "revision 1", ...
    source: str  # the file it came from
    place: str = ""  # where in that file


class Vintage(NamedTuple):
    """One edition of a price history, labelled like 2026-03/2026-04-18. Later editions sort later."""

    released: date
    through: str  # its last month when it was released
    serial: int = 1  # tells apart editions of one day

    @property
    def label(self) -> str:
        return f"{self.through}/{self.released}" + (f"/{self.serial}" if self.serial > 1 else "")

    @classmethod
    def parse(cls, label: str) -> "Vintage":
        """Raises ValueError for anything but a label."""
        through, released, *serial = label.split("/")
        date.fromisoformat(f"{through}-01")
        return cls(date.fromisoformat(released), through, int(serial[0]) if serial else 1)


def encode(observations: Sequence[Observation]) -> bytes:
    """The canonical bytes. Ledger entries name their hash, so this form must not change."""
    rows = [(*o[:3], o.period.isoformat(), o.value, o.released.isoformat(), *o[6:]) for o in observations]
    return json.dumps(rows, separators=(",", ":")).encode()


def from_row(row: Sequence[str | float]) -> Observation:
    series, segment, area, period, value, released, vintage, source, place = row
    return Observation(
        str(series),
        str(segment),
        str(area),
        date.fromisoformat(str(period)),
        float(value),
        date.fromisoformat(str(released)),
        str(vintage),
        str(source),
        str(place),
    )


def decode(data: bytes) -> list[Observation]:
    return [from_row(row) for row in json.loads(data)]


def snapshot_of(observations: Sequence[Observation]) -> SnapshotRef:
    return SnapshotRef(rows=len(observations), sha256=digest(encode(observations)))


class Ingredient(NamedTuple):
    """A value that is no series of ours, kept because nominal income is made from it."""

    name: str  # "cpi" or "constant_income"
    period: date
    value: float
    base_year: int = 0  # whose dollars the income is in
