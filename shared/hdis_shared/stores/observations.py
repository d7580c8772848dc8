"""The append-only observation store, which also numbers runs. Undoing an import adds a withdrawal to it."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from hdis_shared.base.database import Database
from hdis_shared.base.errors import NotFoundError, Remedy, UserError
from hdis_shared.data.boards import Board
from hdis_shared.data.health import SnapshotRef
from hdis_shared.data.imports import ImportEntry
from hdis_shared.data.observations import Ingredient, Observation, from_row, snapshot_of
from hdis_shared.data.place_months import EVERY_MONTH, LocalMonth
from hdis_shared.data.places import HomeType
from hdis_shared.stores.observations_schema import MIGRATIONS
from hdis_shared.stores.place_months import insert_local, read_local

_COLUMNS = ", ".join(Observation._fields)


class Run(NamedTuple):
    number: int
    as_of: date


class FileDetails(NamedTuple):
    """What is kept of a file beside the observations that it added."""

    kind: str
    readings: bytes  # all that it stated, new or not, so that it can be judged again if an earlier one is undone
    local: Sequence[LocalMonth] = ()
    boards: Sequence[Board] = ()


class Filed(NamedTuple):
    """An import that is in force, with what it holds."""

    number: int
    name: str
    got: date
    readings: bytes | None  # None for an import by the first release
    ingredients: list[Ingredient]
    rows: list[Observation]


class Restated(NamedTuple):
    """The rows that later imports hold, of some series, once an earlier import is gone."""

    series: Collection[str]
    rows: Mapping[int, Sequence[Observation]]  # by import


Restate = Callable[[Filed, Sequence[Filed]], Restated]  # given the import to withdraw, and all that are in force


class ObservationStore:
    def __init__(self, path: Path, *, create: bool = True) -> None:
        self._db = Database(path, MIGRATIONS, create=create)
        with self._db.read() as db:
            self.id: str = "" if self._db.absent else db.execute("SELECT id FROM identity").fetchone()[0]

    def observations(self, first: int | None = None) -> list[Observation]:
        """Those in force, in the order stored. Until something is undone, the `first` n stay the same."""
        with self._db.read() as db:
            limit = -1 if first is None else first
            rows = db.execute(f"SELECT {_COLUMNS} FROM observations_in_force ORDER BY id LIMIT ?", (limit,))
            return [from_row(row) for row in rows]

    def as_read(self, snapshot: SnapshotRef) -> list[Observation] | None:
        """The observations that a past decision read, whatever has been added or withdrawn since."""
        query = f"""SELECT {_COLUMNS} FROM observations
            WHERE id NOT IN (SELECT observation FROM withdrawn WHERE withdrawal <= ?) ORDER BY id LIMIT ?"""
        with self._db.read() as db:
            for undone in reversed(range(db.execute("SELECT count(*) FROM withdrawals").fetchone()[0] + 1)):
                rows = [from_row(row) for row in db.execute(query, (undone, snapshot.rows))]
                if snapshot_of(rows) == snapshot:
                    return rows
        return None

    def size(self) -> int:
        """How many observations are in force."""
        return self._count("SELECT (SELECT coalesce(max(id), 0) FROM observations) - (SELECT count(*) FROM withdrawn)")

    def version(self) -> int:
        """Grows with every import and every withdrawal."""
        return self._count("SELECT (SELECT count(*) FROM files) + (SELECT count(*) FROM withdrawals)")

    def has_file(self, sha256: str) -> bool:
        return bool(self._count("SELECT count(*) FROM imports_in_force WHERE sha256 = ?", sha256))

    def has_details(self, sha256: str) -> bool:
        """The first release kept none, so its files have more to give."""
        query = "SELECT count(*) FROM imports_in_force JOIN contents ON file = id WHERE sha256 = ?"
        return bool(self._count(query, sha256))

    def was_withdrawn(self, sha256: str) -> bool:
        query = "SELECT count(*) FROM files JOIN withdrawals ON file = files.id WHERE sha256 = ?"
        return bool(self._count(query, sha256))

    def periods(self, series: str, segment: str = "", area: str = "gta") -> list[date]:
        """Those with a value, oldest first."""
        query = "SELECT DISTINCT period FROM observations_in_force WHERE (series, segment, area) = (?, ?, ?) ORDER BY 1"
        with self._db.read() as db:
            return [date.fromisoformat(period) for (period,) in db.execute(query, (series, segment, area))]

    def ingredients(self) -> list[Ingredient]:
        """In the order stored."""
        with self._db.read() as db:
            return [item for _, item in _ingredients(db)]

    def local(
        self, places: Sequence[str], home_types: Sequence[HomeType], day: date = date.max, months: range = EVERY_MONTH
    ) -> list[LocalMonth]:
        """As known on `day`, by place, home type and month."""
        with self._db.read() as db:
            return read_local(db, places, home_types, months, day)

    def boards(self) -> list[Board]:
        """Those of one workbook: the seasonally adjusted one that reaches furthest, else the unadjusted one."""
        query = """SELECT name, first, prices, adjusted, released FROM boards WHERE file = (
            SELECT file FROM boards JOIN imports_in_force ON id = file
            ORDER BY adjusted DESC, first + json_array_length(prices) DESC, file DESC LIMIT 1) ORDER BY name"""
        with self._db.read() as db:
            return [
                Board(name, first, json.loads(prices), bool(adjusted), date.fromisoformat(released))
                for name, first, prices, adjusted, released in db.execute(query)
            ]

    def imports(self) -> list[ImportEntry]:
        """Oldest first, the withdrawn ones too."""
        with self._db.read() as db:
            # A withdrawn import still counts the rows that went with it.
            own = """observations LEFT JOIN withdrawn ON observation = observations.id
                LEFT JOIN withdrawals w ON w.id = withdrawal WHERE w.file IS NULL OR w.file = observations.file"""
            counts = [
                dict(db.execute(f"SELECT {table}.file, count(*) FROM {source} GROUP BY 1"))
                for table, source in (("observations", own), ("local", "local"), ("boards", "boards"))
            ]
            rows = db.execute(
                """SELECT files.id, name, coalesce(kind, ''), got, day FROM files
                LEFT JOIN contents ON contents.file = files.id LEFT JOIN withdrawals ON withdrawals.file = files.id
                ORDER BY files.id"""
            ).fetchall()
        values, local, boards = (defaultdict(int, count) for count in counts)
        day = date.fromisoformat
        return [
            ImportEntry(n, name, kind, day(got), values[n], local[n], boards[n], day(undone) if undone else None)
            for n, name, kind, got, undone in rows
        ]

    def add_file(
        self,
        name: str,
        sha256: str,
        got: date,
        series: Sequence[str],
        choose: Callable[[list[Observation]], Sequence[Observation]],
        ingredients: Sequence[Ingredient] = (),
        since: date = date.min,
        details: FileDetails | None = None,
    ) -> Sequence[Observation]:
        """Store what `choose` picks, given the rows of `series` stored `since`. All or nothing: it may raise."""
        with self._db.write() as db:
            added = choose(_of_series(db, series, since))
            (file,) = db.execute(
                "INSERT INTO files (sha256, name, got) VALUES (?, ?, ?) RETURNING id", (sha256, name, got.isoformat())
            ).fetchone()
            _insert(db, file, added)
            db.executemany(
                "INSERT INTO ingredients (file, name, period, value, base_year) VALUES (?, ?, ?, ?, ?)",
                ((file, i.name, i.period.isoformat(), i.value, i.base_year) for i in ingredients),
            )
            if details:
                db.execute("INSERT INTO contents VALUES (?, ?, ?)", (file, details.kind, details.readings))
                insert_local(db, file, details.local)
                db.executemany(
                    "INSERT INTO boards VALUES (?, ?, ?, ?, ?, ?)",
                    (
                        (file, b.name, b.first, json.dumps(b.prices), b.adjusted, str(b.released))
                        for b in details.boards
                    ),
                )
        return added

    def withdraw(self, number: int | None, day: date, restate: Restate) -> int:
        """Take an import out of force, by default the last that is in force. All or nothing: `restate` may raise."""
        with self._db.write() as db:
            filed = _in_force(db)
            if number is None and not filed:
                raise UserError("There is no import to undo.")
            number = max(filed) if number is None else number
            if number not in filed:
                if 0 < number <= db.execute("SELECT count(*) FROM files").fetchone()[0]:
                    raise UserError(f"Import {number} is already undone. To bring it back, import the file again.")
                raise NotFoundError(f"There is no import {number}.", Remedy("`hdis imports` lists them."))
            restated = restate(filed[number], list(filed.values()))
            withdrawal = db.execute("INSERT INTO withdrawals VALUES (NULL, ?, ?)", (number, day.isoformat())).lastrowid
            db.execute(
                """INSERT INTO withdrawn SELECT id, ? FROM observations_in_force
                WHERE file = ?
                OR (file IN (SELECT value FROM json_each(?)) AND series IN (SELECT value FROM json_each(?)))""",
                (withdrawal, number, json.dumps([*restated.rows]), json.dumps([*restated.series])),
            )
            for file, rows in restated.rows.items():
                _insert(db, file, rows)
        return number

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

    def _count(self, query: str, *parameters: str) -> int:
        with self._db.read() as db:
            return int(db.execute(query, parameters).fetchone()[0])


def _insert(db: sqlite3.Connection, file: int, rows: Iterable[Observation]) -> None:
    db.executemany(
        f"INSERT INTO observations (file, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ((file, *o[:3], o.period.isoformat(), o.value, o.released.isoformat(), *o[6:]) for o in rows),
    )


def _of_series(db: sqlite3.Connection, series: Sequence[str], since: date) -> list[Observation]:
    marks = ", ".join("?" * len(series))
    query = f"SELECT {_COLUMNS} FROM observations_in_force WHERE series IN ({marks}) AND period >= ? ORDER BY id"
    return [from_row(row) for row in db.execute(query, (*series, since.isoformat()))]


def _ingredients(db: sqlite3.Connection) -> list[tuple[int, Ingredient]]:
    rows = db.execute(
        "SELECT file, name, period, value, base_year FROM ingredients "
        "WHERE file IN (SELECT id FROM imports_in_force) ORDER BY id"
    )
    return [(file, Ingredient(name, date.fromisoformat(period), *rest)) for file, name, period, *rest in rows]


def _in_force(db: sqlite3.Connection) -> dict[int, Filed]:
    files = db.execute(
        "SELECT id, name, got, readings FROM imports_in_force LEFT JOIN contents ON file = id ORDER BY id"
    )
    filed = {n: Filed(n, name, date.fromisoformat(got), readings, [], []) for n, name, got, readings in files}
    for file, item in _ingredients(db):
        filed[file].ingredients.append(item)
    for file, *row in db.execute(f"SELECT file, {_COLUMNS} FROM observations_in_force ORDER BY id"):
        filed[file].rows.append(from_row(row))
    return filed
