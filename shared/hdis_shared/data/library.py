"""The library of precedents: other countries' real house prices by the quarter, as they were known on a day."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hdis_shared.base.dates import month_of, month_start
from hdis_shared.data.observations import Observation, Vintage
from hdis_shared.data.series import LIBRARY, period_label

CREDIT = "Bank for International Settlements, residential property price statistics"
FIRST_QUARTER = date(1970, 1, 1)
COUNTRIES = {
    "AT": "Austria",
    "AU": "Australia",
    "BE": "Belgium",
    "CA": "Canada",
    "CH": "Switzerland",
    "CY": "Cyprus",
    "CZ": "Czechia",
    "DE": "Germany",
    "DK": "Denmark",
    "EE": "Estonia",
    "ES": "Spain",
    "FI": "Finland",
    "FR": "France",
    "GB": "United Kingdom",
    "GR": "Greece",
    "HK": "Hong Kong",
    "IE": "Ireland",
    "IL": "Israel",
    "IS": "Iceland",
    "IT": "Italy",
    "JP": "Japan",
    "KR": "South Korea",
    "LT": "Lithuania",
    "LU": "Luxembourg",
    "LV": "Latvia",
    "MT": "Malta",
    "NL": "Netherlands",
    "NO": "Norway",
    "NZ": "New Zealand",
    "PT": "Portugal",
    "SE": "Sweden",
    "SG": "Singapore",
    "SI": "Slovenia",
    "SK": "Slovakia",
    "US": "United States",
}
_SYNTHETIC = re.compile(r"synthetic-(\d{1,3})")


def is_synthetic(country: str) -> bool:
    return bool(_SYNTHETIC.fullmatch(country))


def country_name(country: str) -> str:
    return COUNTRIES.get(country) or _SYNTHETIC.sub(r"Synthetic market \1", country)


class CountryHistory(NamedTuple):
    """A run of quarters with no gap. A country whose figures have a gap has two."""

    country: str
    first: int  # the month in which its first quarter begins
    prices: NDArray[np.float64]  # the real index, not adjusted for season

    @property
    def last(self) -> int:
        return self.first + 3 * (self.prices.size - 1)


@dataclass(frozen=True, eq=False)
class Library:
    """Days that know the same figures share one, so what is derived from it can be cached by it."""

    histories: tuple[CountryHistory, ...] = ()

    @property
    def synthetic(self) -> bool:
        return any(is_synthetic(history.country) for history in self.histories)

    @property
    def through(self) -> str | None:
        """Its newest quarter, like 2023-Q3."""
        last = max((history.last for history in self.histories), default=None)
        return None if last is None else period_label(LIBRARY, month_start(last))


class _Edition:
    """One country's history as one file gave it."""

    def __init__(self, vintage: Vintage, rows: Sequence[Observation]) -> None:
        self.vintage = vintage
        self.rows = sorted(rows, key=lambda row: (row.period, row.released))
        self.last = self.rows[-1].period

    @cached_property
    def _columns(self) -> tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.int64]]:
        return (
            np.array([month_of(row.period) for row in self.rows]),
            np.array([row.value for row in self.rows]),
            np.array([row.released.toordinal() for row in self.rows]),
        )

    def count_out(self, day: date) -> int:
        return int(np.count_nonzero(self._columns[2] <= day.toordinal()))

    def histories(self, day: date) -> Iterator[CountryHistory]:
        months, values, released = self._columns
        out = np.flatnonzero(released <= day.toordinal())
        if out.size:
            out = out[np.append(np.diff(months[out]) > 0, True)]  # a corrected quarter counts once
            for run in np.split(out, np.flatnonzero(np.diff(months[out]) > 3) + 1):
                yield CountryHistory(self.rows[0].area, int(months[run[0]]), values[run])


def _in_force(editions: Sequence[_Edition], day: date) -> _Edition:
    """The newest that was out on `day`. A later one stands in if it was the first to hold a quarter then due."""
    chosen, reach = editions[0], editions[0].last
    for edition in editions[1:]:
        if edition.last < reach:
            continue
        if edition.vintage.released <= day or any(row.period > reach and row.released <= day for row in edition.rows):
            chosen = edition
        reach = edition.last
    return chosen


class LibraryEditions:
    """Every stored edition of every country. Synthetic markets count only while no real one is stored."""

    def __init__(self, rows: Iterable[Observation]) -> None:
        groups: dict[tuple[str, str], list[Observation]] = defaultdict(list)
        for row in rows:
            groups[row.area, row.vintage].append(row)
        real = any(country in COUNTRIES for country, _ in groups)
        self._countries: dict[str, list[_Edition]] = defaultdict(list)
        for country, label in sorted(groups, key=lambda key: (key[0], Vintage.parse(key[1]))):
            if country in COUNTRIES or not real:
                self._countries[country].append(_Edition(Vintage.parse(label), groups[country, label]))
        self._known: dict[tuple[tuple[Vintage, int], ...], Library] = {}

    @property
    def count(self) -> int:
        """The most editions of one country."""
        return max(map(len, self._countries.values()), default=0)

    def newest_rows(self) -> list[Observation]:
        return [row for editions in self._countries.values() for row in _in_force(editions, date.max).rows]

    def on(self, day: date) -> Library:
        editions = [_in_force(editions, day) for editions in self._countries.values()]
        key = tuple((edition.vintage, edition.count_out(day)) for edition in editions)
        if key not in self._known:
            self._known[key] = Library(tuple(history for edition in editions for history in edition.histories(day)))
        return self._known[key]
