"""The append-only observation store, which also numbers runs."""

import sqlite3
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from hdis_shared.base.database import Database, append_only
from hdis_shared.data.observations import Ingredient, Observation, from_row

_COLUMNS = ", ".join(Observation._fields)
MIGRATIONS = [
    [
        "CREATE TABLE identity (id TEXT NOT NULL)",
        "INSERT INTO identity VALUES (lower(hex(randomblob(6))))",
        "CREATE TABLE files (id INTEGER PRIMARY KEY, sha256 TEXT NOT NULL, name TEXT NOT NULL, got TEXT NOT NULL)",
        "CREATE INDEX files_by_hash ON files (sha256)",
        """CREATE TABLE observations (
            id INTEGER PRIMARY KEY, file INTEGER NOT NULL REFERENCES files,
            series TEXT NOT NULL, segment TEXT NOT NULL, area TEXT NOT NULL, period TEXT NOT NULL,
            value REAL NOT NULL, released TEXT NOT NULL, vintage TEXT NOT NULL,
            source TEXT NOT NULL, place TEXT NOT NULL)""",
        "CREATE INDEX observations_by_key ON observations (series, segment, area, period)",
        "CREATE TABLE runs (number INTEGER PRIMARY KEY, as_of TEXT NOT NULL, fingerprint TEXT)",
        """CREATE TABLE ingredients (
            id INTEGER PRIMARY KEY, file INTEGER NOT NULL REFERENCES files,
            name TEXT NOT NULL, period TEXT NOT NULL, value REAL NOT NULL, base_year INTEGER NOT NULL)""",
        *append_only("files"),
        *append_only("observations"),
        *append_only("runs"),
        *append_only("ingredients"),
    ],
]


class Run(NamedTuple):
    number: int
    as_of: date


class ObservationStore:
    def __init__(self, path: Path, *, create: bool = True) -> None:
        self._db = Database(path, MIGRATIONS, create=create)
        with self._db.read() as db:
            self.id: str = "" if self._db.absent else db.execute("SELECT id FROM identity").fetchone()[0]

    def observations(self, first: int | None = None) -> list[Observation]:
        """In the order stored. Rows are only ever added, so the `first` n are the store as it once was."""
        with self._db.read() as db:
            limit = -1 if first is None else first
            rows = db.execute(f"SELECT {_COLUMNS} FROM observations ORDER BY id LIMIT ?", (limit,))
            return [from_row(row) for row in rows]

    def size(self) -> int:
        with self._db.read() as db:
            return int(db.execute("SELECT coalesce(max(id), 0) FROM observations").fetchone()[0])

    def has_file(self, sha256: str) -> bool:
        with self._db.read() as db:
            return db.execute("SELECT 1 FROM files WHERE sha256 = ?", (sha256,)).fetchone() is not None

    def periods(self, series: str, segment: str = "", area: str = "gta") -> list[date]:
        """Those with a value, oldest first."""
        with self._db.read() as db:
            rows = db.execute(
                "SELECT DISTINCT period FROM observations WHERE (series, segment, area) = (?, ?, ?) ORDER BY period",
                (series, segment, area),
            )
            return [date.fromisoformat(period) for (period,) in rows]

    def ingredients(self) -> list[Ingredient]:
        """In the order stored."""
        with self._db.read() as db:
            rows = db.execute("SELECT name, period, value, base_year FROM ingredients ORDER BY id")
            return [Ingredient(name, date.fromisoformat(period), *rest) for name, period, *rest in rows]

    def add_file(
        self,
        name: str,
        sha256: str,
        got: date,
        series: Sequence[str],
        choose: Callable[[list[Observation]], Sequence[Observation]],
        ingredients: Sequence[Ingredient] = (),
        since: date = date.min,
    ) -> Sequence[Observation]:
        """Store what `choose` picks, given the rows of `series` stored `since`. All or nothing: it may raise."""
        with self._db.write() as db:
            added = choose(self._of_series(db, series, since))
            file = db.execute(
                "INSERT INTO files (sha256, name, got) VALUES (?, ?, ?)", (sha256, name, got.isoformat())
            ).lastrowid
            db.executemany(
                f"INSERT INTO observations (file, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                ((file, *o[:3], o.period.isoformat(), o.value, o.released.isoformat(), *o[6:]) for o in added),
            )
            db.executemany(
                "INSERT INTO ingredients (file, name, period, value, base_year) VALUES (?, ?, ?, ?, ?)",
                ((file, i.name, i.period.isoformat(), i.value, i.base_year) for i in ingredients),
            )
        return added

    def last_run(self) -> int:
        with self._db.read() as db:
            return int(db.execute("SELECT coalesce(max(number), 0) FROM runs").fetchone()[0])

    def start_run(self, as_of: date, fingerprint: str | None = None, *, at_least: int = 0) -> Run:
        """The next run, or the last one again if it has this fingerprint.

        A command's run has none, so the services always look again after it. `at_least` is the last run on the bus or
        in the ledger: a store restored from a backup must not reuse its number, which would be dropped as a repeat.
        """
        with self._db.write() as db:
            last = db.execute("SELECT number, as_of, fingerprint FROM runs ORDER BY number DESC LIMIT 1").fetchone()
            if fingerprint and last and last[2] == fingerprint and last[0] >= at_least:
                return Run(last[0], date.fromisoformat(last[1]))
            number = max(last[0] if last else 0, at_least) + 1
            db.execute("INSERT INTO runs VALUES (?, ?, ?)", (number, as_of.isoformat(), fingerprint))
            return Run(number, as_of)

    @staticmethod
    def _of_series(db: sqlite3.Connection, series: Sequence[str], since: date) -> list[Observation]:
        marks = ", ".join("?" * len(series))
        query = f"SELECT {_COLUMNS} FROM observations WHERE series IN ({marks}) AND period >= ? ORDER BY id"
        rows = db.execute(query, (*series, since.isoformat()))
        return [from_row(row) for row in rows]
