"""The append-only record of decisions, and the events that wait to be sent."""

import sqlite3
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from hdis_shared.base.database import Database, append_only
from hdis_shared.base.dates import week_ending
from hdis_shared.events import BY_SUBJECT, BuyerEvent, Call, Event
from hdis_shared.events.announce import Standing, announce
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.data import SnapshotRef
from hdis_shared.model.rules.alerts import AlertState
from hdis_shared.model.week import WEEKS_CARRIED, Week
from hdis_shared.policy.schema import Policy

MIGRATIONS = [
    [
        "CREATE TABLE policies (hash TEXT PRIMARY KEY, policy TEXT NOT NULL)",
        """CREATE TABLE entries (
            id INTEGER PRIMARY KEY, buyer TEXT NOT NULL, store TEXT NOT NULL, run INTEGER NOT NULL,
            week_ending TEXT NOT NULL, changed INTEGER NOT NULL, call TEXT NOT NULL, lamps TEXT, week TEXT NOT NULL,
            snapshot_rows INTEGER NOT NULL, snapshot_sha256 TEXT NOT NULL,
            policy_hash TEXT NOT NULL REFERENCES policies, assessment TEXT NOT NULL,
            UNIQUE (buyer, store, run))""",
        "CREATE INDEX entries_by_buyer ON entries (buyer, id)",
        """CREATE TABLE departures (
            id INTEGER PRIMARY KEY, entry INTEGER NOT NULL REFERENCES entries,
            day TEXT NOT NULL, did TEXT NOT NULL, why TEXT NOT NULL)""",
        "CREATE TABLE outbox (id INTEGER PRIMARY KEY AUTOINCREMENT, subject TEXT NOT NULL, event TEXT NOT NULL)",
        *append_only("policies"),
        *append_only("entries"),
        *append_only("departures"),
    ]
]
_LATEST = "id IN (SELECT max(id) FROM entries GROUP BY buyer)"


class Entry(NamedTuple):
    """A decision in brief. `Ledger.record_of` has the whole of it."""

    id: int
    changed: bool
    call: Call
    week: Week
    lamps: AlertState | None


class Record(NamedTuple):
    """A decision with everything it was computed from. The profile is `assessment.buyer`."""

    store: str
    snapshot: SnapshotRef
    policy: Policy
    assessment: Assessment


class Departure(NamedTuple):
    """The buyer acted against the advice in `entry`."""

    entry: int
    day: date
    did: str
    why: str


class Ledger:
    def __init__(self, path: Path, *, create: bool = True) -> None:
        self._db = Database(path, MIGRATIONS, create=create)

    def record(self, decided: BuyerEvent) -> Sequence[Event]:
        """Store a decision and its events in one transaction. A run no newer than the buyer's last is ignored."""
        state, policy = decided.assessment, decided.policy
        buyer = state.buyer.id
        with self._db.write() as db:
            newer = "SELECT 1 FROM entries WHERE buyer = ? AND store = ? AND run >= ?"
            if db.execute(newer, (buyer, decided.store, decided.run)).fetchone():
                return []
            last = _standing(db, buyer)
            (call, lamps), events = announce(decided, last, _weeks(db, buyer, state.as_of))
            db.execute("INSERT OR IGNORE INTO policies VALUES (?, ?)", (state.policy_hash, policy.model_dump_json()))
            db.execute(
                "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    buyer,
                    decided.store,
                    decided.run,
                    week_ending(state.as_of).isoformat(),
                    last is None or last.call.action != call.action,
                    call.model_dump_json(),
                    lamps.model_dump_json() if lamps else None,
                    Week.of(state).model_dump_json(),
                    decided.snapshot.rows,
                    decided.snapshot.sha256,
                    state.policy_hash,
                    state.model_dump_json(),
                ),
            )
            outgoing = [(event.subject, event.model_dump_json()) for event in events]
            db.executemany("INSERT INTO outbox (subject, event) VALUES (?, ?)", outgoing)
        return events

    def entries(self, buyer: str | None = None) -> list[Entry]:
        """Oldest first."""
        return self._entries("?1 IS NULL OR buyer = ?1", buyer)

    def latest(self, buyer: str | None = None) -> list[Entry]:
        """The newest entry of one buyer, or of each."""
        return self._entries(f"{_LATEST} AND (?1 IS NULL OR buyer = ?1)", buyer)

    def size(self) -> int:
        """The newest entry's id."""
        with self._db.read() as db:
            return int(db.execute("SELECT coalesce(max(id), 0) FROM entries").fetchone()[0])

    def last_run(self, store: str) -> int:
        with self._db.read() as db:
            return int(db.execute("SELECT coalesce(max(run), 0) FROM entries WHERE store = ?", (store,)).fetchone()[0])

    def newest(self, buyer: str) -> Record | None:
        entries = self.latest(buyer)
        return self.record_of(entries[0].id) if entries else None

    def record_of(self, entry: int) -> Record | None:
        with self._db.read() as db:
            row = db.execute(
                "SELECT store, snapshot_rows, snapshot_sha256, policy, assessment "
                "FROM entries JOIN policies ON hash = policy_hash WHERE id = ?",
                (entry,),
            ).fetchone()
        if row is None:
            return None
        snapshot = SnapshotRef(rows=row[1], sha256=row[2])
        return Record(row[0], snapshot, Policy.model_validate_json(row[3]), Assessment.model_validate_json(row[4]))

    def weeks(self, buyer: str, as_of: date) -> list[Week]:
        with self._db.read() as db:
            return _weeks(db, buyer, as_of)

    def add_departure(self, departure: Departure) -> None:
        entry, day, did, why = departure
        with self._db.write() as db:
            db.execute("INSERT INTO departures VALUES (NULL, ?, ?, ?, ?)", (entry, day.isoformat(), did, why))

    def departures(self) -> list[Departure]:
        with self._db.read() as db:
            rows = db.execute("SELECT entry, day, did, why FROM departures ORDER BY id")
            return [Departure(entry, date.fromisoformat(day), did, why) for entry, day, did, why in rows]

    def unsent(self, limit: int = 50) -> list[tuple[int, Event]]:
        with self._db.read() as db:
            rows = db.execute("SELECT id, subject, event FROM outbox ORDER BY id LIMIT ?", (limit,))
            return [(number, BY_SUBJECT[subject].model_validate_json(event)) for number, subject, event in rows]

    def mark_sent(self, through: int) -> None:
        with self._db.write() as db:
            db.execute("DELETE FROM outbox WHERE id <= ?", (through,))

    def _entries(self, where: str, buyer: str | None) -> list[Entry]:
        with self._db.read() as db:
            rows = db.execute(f"SELECT id, changed, call, week, lamps FROM entries WHERE {where} ORDER BY id", (buyer,))
            return [
                Entry(
                    number, bool(changed), Call.model_validate_json(call), Week.model_validate_json(week), _lamps(lamps)
                )
                for number, changed, call, week, lamps in rows
            ]


def _standing(db: sqlite3.Connection, buyer: str) -> Standing | None:
    row = db.execute("SELECT call, lamps FROM entries WHERE buyer = ? ORDER BY id DESC LIMIT 1", (buyer,)).fetchone()
    if row is None:
        return None
    return Standing(Call.model_validate_json(row[0]), _lamps(row[1]))


def _lamps(stored: str | None) -> AlertState | None:
    return AlertState.model_validate_json(stored) if stored else None


def _weeks(db: sqlite3.Connection, buyer: str, as_of: date) -> list[Week]:
    """Each earlier week as its memo told it: by its first decision, or its last change of action."""
    friday = week_ending(as_of)
    rows = db.execute(
        "SELECT week_ending, changed, week FROM entries WHERE buyer = ? AND week_ending >= ? AND week_ending < ? "
        "ORDER BY id",
        (buyer, (friday - timedelta(weeks=WEEKS_CARRIED)).isoformat(), friday.isoformat()),
    )
    told: dict[str, str] = {}
    for ending, changed, week in rows:
        if changed or ending not in told:
            told[ending] = week
    return [Week.model_validate_json(told[ending]) for ending in sorted(told)]
