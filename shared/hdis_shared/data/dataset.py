"""Observations indexed to answer one question fast: what was known on a given day?"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hdis_shared.base.dates import month_of
from hdis_shared.data.library import Library, LibraryEditions
from hdis_shared.data.observations import Observation, Vintage
from hdis_shared.data.series import ACTIVITY, LIBRARY, PRICES, SERIES

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
SeriesKey = tuple[str, str, str]  # series, segment, area
_STRAY_MONTHS = 6  # a longer run after a gap is no slip of the date


class View(NamedTuple):
    """A series as read for one judgement: the last value of each month that has one."""

    months: Ints
    values: Floats
    positions: Ints  # in the track's rows
    track: "Track"

    @property
    def last(self) -> Observation:
        return self.track.rows[int(self.positions[-1])]

    @property
    def rows(self) -> list[Observation]:
        return [self.track.rows[i] for i in self.positions]

    @property
    def newest_release(self) -> date:
        return date.fromordinal(int(self.track.released[self.positions].max()))

    def carried(self, months: Ints) -> Floats:
        """The value in force in each month; NaN before the first."""
        at = np.searchsorted(self.months, months, side="right") - 1
        return np.where(at >= 0, self.values[at], np.nan)

    def unbroken(self) -> "View":
        """The part after the last gap."""
        gaps = np.flatnonzero(np.diff(self.months) > 1)
        start = int(gaps[-1]) + 1 if gaps.size else 0
        return View(self.months[start:], self.values[start:], self.positions[start:], self.track)


class Track:
    """Every version of every value of one series, by period and then release."""

    def __init__(self, rows: Iterable[Observation]) -> None:
        self.rows = sorted(rows, key=lambda row: (row.period, row.released))
        self.first_out: dict[date, date] = {}
        for row in self.rows:
            self.first_out.setdefault(row.period, row.released)
        self.first_release = min(self.first_out.values())
        self._months = np.array([month_of(row.period) for row in self.rows])
        self._values = np.array([row.value for row in self.rows])
        self.released = np.array([row.released.toordinal() for row in self.rows])
        self._first = np.array([self.first_out[row.period].toordinal() for row in self.rows])

    def view(self, through: int, known_by: date, corrected_by: date) -> View | None:
        """Values up to month `through` that were out on `known_by`, as corrected up to `corrected_by`."""
        index = np.flatnonzero(
            (self._months <= through)
            & (self._first <= known_by.toordinal())
            & (self.released <= corrected_by.toordinal())
        )
        if not index.size:
            return None
        months = self._months[index]
        index = index[np.append(months[1:] != months[:-1], True)]
        return View(self._months[index], self._values[index], index, self)

    def latest(self, day: date, count: int = 1) -> list[Observation]:
        """The last `count` rows out on `day`, oldest first."""
        return [self.rows[i] for i in np.flatnonzero(self.released <= day.toordinal())[-count:]]


class PriceEdition(NamedTuple):
    vintage: Vintage
    series: str
    track: Track


def _without_strays(editions: Sequence[list[Observation]]) -> Iterator[list[Observation]]:
    """A price dated far beyond the rest would stop every decision, so a history stored later overrules it."""
    for index, rows in enumerate(editions):
        periods = sorted({row.period for row in rows})[-_STRAY_MONTHS:]
        end = next((a for a, b in pairwise(periods) if month_of(b) - month_of(a) > 1), None)
        cured = end and any(max(row.period for row in later) >= end for later in editions[index + 1 :])
        yield [row for row in rows if row.period <= end] if end and cured else rows


class Prices:
    """All vintages of one segment's price."""

    def __init__(self, rows: Sequence[Observation]) -> None:
        self._rows = rows
        self.area = rows[0].area

    @cached_property
    def calendar(self) -> Track:
        """Each month's release, from the vintage that had it first: a later one only guesses at the day."""
        dated = [(max(row.released, e.vintage.released), row) for e in self.editions for row in e.track.rows]
        first: dict[date, Observation] = {}
        for _, row in sorted(dated, key=lambda pair: (pair[0], pair[1].released)):
            first.setdefault(row.period, row)
        return Track(first.values())

    @cached_property
    def editions(self) -> list[PriceEdition]:
        """Oldest first. Where both series come out together, the adjusted one is last."""
        groups: dict[tuple[str, str], list[Observation]] = defaultdict(list)
        for row in self._rows:
            groups[row.vintage, row.series].append(row)
        kept = zip(groups, _without_strays(list(groups.values())), strict=True)
        editions = [PriceEdition(Vintage.parse(v), series, Track(rows)) for (v, series), rows in kept]
        return sorted(editions, key=lambda e: (*e.vintage[:2], e.series == PRICES[0], e.vintage.serial))

    def edition(self, period: date, day: date, corrected_by: date) -> PriceEdition:
        """The newest vintage out on `day` that holds the month, else the oldest later one.

        A reissue of the same months corrects it, and the adjusted series wins over its unadjusted twin.
        """
        holding = [
            e for e in self.editions if period in e.track.first_out and e.track.first_out[period] <= corrected_by
        ]
        out = [e for e in holding if e.vintage.released <= day]
        chosen = out[-1] if out else holding[0]
        limit = max(corrected_by, chosen.vintage.released)
        twins = [e for e in holding if e.vintage.through == chosen.vintage.through and e.vintage.released <= limit]
        return max(twins, key=lambda e: (e.series == PRICES[0], e.vintage))


class Dataset:
    def __init__(self, observations: Sequence[Observation]) -> None:
        self.observations = observations
        self._rows: dict[SeriesKey, list[Observation]] = defaultdict(list)
        self._library_rows: list[Observation] = []
        for row in observations:
            if row.series == LIBRARY:
                self._library_rows.append(row)
            else:
                self._rows[PRICES[0] if row.series in PRICES else row.series, row.segment, row.area].append(row)
        self._tracks: dict[SeriesKey, Track] = {}
        self._prices: dict[SeriesKey, Prices] = {}

    def keys(self) -> list[SeriesKey]:
        """What is stored of our own market. Both price series go by the adjusted one's name."""
        return sorted(self._rows)

    @cached_property
    def library_editions(self) -> LibraryEditions:
        return LibraryEditions(self._library_rows)

    def library(self, day: date) -> Library:
        return self.library_editions.on(day)

    def prices(self, segment: str, area: str) -> Prices | None:
        key = next(self._candidates(PRICES[0], segment, area), None)
        if key and key not in self._prices:
            self._prices[key] = Prices(self._rows[key])
        return self._prices[key] if key else None

    def track(self, series: str, segment: str, area: str, day: date = date.max) -> Track | None:
        """The area's own series if any of it was out on `day`, or a later import would change an earlier decision.

        For a price, its release calendar: the values to use come from `prices`.
        """
        if series in PRICES:
            prices = self.prices(segment, area)
            return prices.calendar if prices else None
        for key in self._candidates(series, segment, area):
            if key not in self._tracks:
                self._tracks[key] = Track(self._rows[key])
            if self._tracks[key].first_release <= day:
                return self._tracks[key]
        return None

    def _candidates(self, series: str, segment: str, area: str) -> Iterator[SeriesKey]:
        """An area's activity must be its own. Prices, rates, rent and income fall back to the GTA's."""
        segment = segment if SERIES[series].by_segment else ""
        local = series in (*ACTIVITY, "new_listings", "sale_to_list_pct", "price_cut_pct")
        keys = ((series, segment, place) for place in ((area,) if local else (area, "gta")))
        return (key for key in keys if key in self._rows)
