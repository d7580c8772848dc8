"""Local figures in the observation store. Each import's rows are kept whole, and are merged as they are read."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import product

from hdis_shared.base.dates import month_of
from hdis_shared.data.place_months import FIGURES, LocalMonth
from hdis_shared.data.places import HomeType
from hdis_shared.data.series import AREAS, SERIES

_Key = tuple[str, HomeType, int]
_ALSO_SEGMENTS: tuple[HomeType, ...] = ("condo", "all")
_ALSO_SERIES = [name for name in FIGURES if name in SERIES]


def insert_local(db: sqlite3.Connection, file: int, rows: Iterable[LocalMonth]) -> None:
    marks = ", ".join("?" * (len(LocalMonth._fields) + 1))
    db.executemany(f"INSERT INTO local VALUES ({marks})", ((file, *r[:-1], r.released.isoformat()) for r in rows))


def read_local(
    db: sqlite3.Connection, places: Sequence[str], home_types: Sequence[HomeType], months: range, day: date
) -> list[LocalMonth]:
    """As known on `day`. A later import corrects the figures that it gives, from the day we got it."""
    known: dict[_Key, LocalMonth] = {}
    query = f"""SELECT local.*, got FROM local JOIN imports_in_force ON id = file
        WHERE home_type IN ({_marks(home_types)}) AND place IN ({_marks(places)}) AND month BETWEEN ? AND ?
        ORDER BY file"""
    for _, place, kind, month, *figures, released, got in db.execute(
        query, (*home_types, *places, months.start, months.stop - 1)
    ):
        old = known.get((place, kind, month))
        out = max(date.fromisoformat(got), old.released) if old else date.fromisoformat(released)
        if out <= day:
            given = {name: value for name, value in zip(FIGURES, figures, strict=True) if value is not None}
            _merge(known, (place, kind, month), given, out)
    for key, figure, value, out in _observed(db, places, home_types, day):
        if key[2] in months:
            _merge(known, key, {figure: value}, out)
    return [known[key] for key in sorted(known)]


def _merge(known: dict[_Key, LocalMonth], key: _Key, figures: dict[str, float], released: date) -> None:
    old = known.get(key) or LocalMonth(*key)
    if any(getattr(old, name) != value for name, value in figures.items()):
        known[key] = old.updated(figures, released)


def _observed(
    db: sqlite3.Connection, places: Sequence[str], home_types: Sequence[HomeType], day: date
) -> Iterator[tuple[_Key, str, float, date]]:
    """An area's condos and total are observations too, and what a decision reads is what is shown."""
    query = f"""SELECT period, series, value, released FROM observations_in_force
        WHERE series IN ({_marks(_ALSO_SERIES)}) AND segment = ? AND area = ? AND released <= ? ORDER BY released, id"""
    for area, kind in product(set(places) & set(AREAS), set(home_types) & set(_ALSO_SEGMENTS)):
        newest = {row[:2]: row[2:] for row in db.execute(query, (*_ALSO_SERIES, kind, area, day.isoformat()))}
        for (period, series), (value, released) in newest.items():
            yield (area, kind, month_of(date.fromisoformat(period))), series, value, date.fromisoformat(released)


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))
