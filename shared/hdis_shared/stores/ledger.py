"""The append-only record of decisions, and the events that wait to be sent."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from hdis_shared.base import clock
from hdis_shared.base.database import Database, append_only
from hdis_shared.base.dates import week_ending
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import digest
from hdis_shared.buyers.identity import is_removed
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.data.health import SnapshotRef
from hdis_shared.events import BY_SUBJECT, BuyerEvent, Call, DecisionMade, Event, Recorded
from hdis_shared.events.announce import Announced, C, announce, staleness, without_finances
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Action, Guard
from hdis_shared.model.purchase import Purchase
from hdis_shared.model.week import WEEKS_CARRIED, Week
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook.alerts import AlertState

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
    ],
    [
        "ALTER TABLE entries ADD COLUMN inputs TEXT",
        "CREATE INDEX entries_inputs ON entries (buyer, id, inputs)",
        """CREATE TABLE held (
            id INTEGER PRIMARY KEY AUTOINCREMENT, event_id TEXT NOT NULL UNIQUE, subject TEXT NOT NULL,
            event TEXT NOT NULL)""",
    ],
    [
        # The number of an erased entry is not given again.
        "CREATE TABLE erased (highest INTEGER NOT NULL)",
        "INSERT INTO erased VALUES (0)",
        "CREATE TRIGGER entries_erased AFTER DELETE ON entries "
        "BEGIN UPDATE erased SET highest = max(highest, old.id); END",
    ],
]
BUYERS_ROWS = {
    "departures": "entry IN (SELECT id FROM entries WHERE buyer = :buyer)",
    "entries": "buyer = :buyer",
    "outbox": ":buyer IN (json_extract(event, '$.buyer'), json_extract(event, '$.assessment.buyer.id'))",
    "held": "json_extract(event, '$.buyer') = :buyer",
}
_NEWEST = "id IN (SELECT max(id) FROM entries GROUP BY buyer)"
_NEXT_ID = "(SELECT max(highest, (SELECT coalesce(max(id), 0) FROM entries)) + 1 FROM erased)"
_GUARDS = TypeAdapter(list[Guard], config={"defer_build": True})


class Entry(NamedTuple):
    """A decision in brief. `Ledger.record_of` has the whole of it."""

    id: int
    changed: bool
    call: Call
    week: Week
    alert_state: AlertState | None


class Record(NamedTuple):
    """A decision with everything it was computed from. The profile is `assessment.buyer`."""

    store: str
    snapshot: SnapshotRef
    policy: Policy
    assessment: Assessment


class BriefDecision(NamedTuple):
    """As little of a decision as shows what has changed."""

    buyer: str
    as_of: date
    action: Action
    financed: bool


class NewestDecision(NamedTuple):
    """Where a buyer's newest decision left them."""

    as_of: date
    action: Action
    numbers_hash: str
    purchase: Purchase


class Departure(NamedTuple):
    """The buyer acted against the advice in `entry`."""

    entry: int
    day: date
    did: str
    why: str


class Ledger:
    def __init__(self, path: Path, *, create: bool = True) -> None:
        self._db = Database(path, MIGRATIONS, create=create)
        self._buyers = Settings(path.parent).buyers

    def record(self, decided: BuyerEvent) -> Sequence[Event]:
        """Store a decision and its events in one transaction. A run no newer than the buyer's last is ignored."""
        state, policy = decided.assessment, decided.policy
        buyer = state.buyer.id
        with self._db.write() as db:
            newer = "SELECT 1 FROM entries WHERE buyer = ? AND store = ? AND run >= ?"
            if db.execute(newer, (buyer, decided.store, decided.run)).fetchone() or is_removed(self._buyers, buyer):
                return []
            last = _standing(db, buyer)
            (call, alert_state), events = announce(decided, last, _weeks(db, buyer, state.as_of))
            events = [_stamped(event, clock.now()) for event in (*staleness(decided, _was_stale(db, buyer)), *events)]
            db.execute("INSERT OR IGNORE INTO policies VALUES (?, ?)", (state.policy_hash, policy.model_dump_json()))
            db.execute(
                f"INSERT INTO entries VALUES ({_NEXT_ID}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    buyer,
                    decided.store,
                    decided.run,
                    week_ending(state.as_of).isoformat(),
                    last is None or last.call.action != call.action,
                    call.model_dump_json(),
                    alert_state.model_dump_json() if alert_state else None,
                    Week.of(state).model_dump_json(),
                    decided.snapshot.rows,
                    decided.snapshot.sha256,
                    state.policy_hash,
                    state.model_dump_json(),
                    _inputs(decided.market_mark, state.buyer) if decided.market_mark else None,
                ),
            )
            outgoing = [(event.subject, event.model_dump_json()) for event in events]
            db.executemany("INSERT INTO outbox (subject, event) VALUES (?, ?)", outgoing)
        return events

    def due(self, market_mark: str, buyers: Sequence[Buyer]) -> list[Buyer]:
        """The one rule for when to decide: those with no decision, or whose last was made from anything else."""
        last = "SELECT inputs FROM entries WHERE buyer = ? ORDER BY id DESC LIMIT 1"
        with self._db.read() as db:
            return [each for each in buyers if db.execute(last, (each.id,)).fetchone() != (_inputs(market_mark, each),)]

    def entries(self, buyer: str | None = None) -> list[Entry]:
        """Oldest first."""
        return self._entries("TRUE") if buyer is None else self._entries("buyer = ?", buyer)

    def latest(self, buyer: str | None = None) -> list[Entry]:
        """The newest entry of one buyer, or of each."""
        if buyer is None:
            return self._entries(_NEWEST)
        return self._entries("id = (SELECT max(id) FROM entries WHERE buyer = ?)", buyer)

    def public_calls(self, buyer: str | None = None) -> list[Call]:
        """Those of `latest`, as anyone may see them."""
        with self._db.read() as db:
            db.execute("BEGIN")
            rows = db.execute(
                f"SELECT call FROM entries WHERE {_NEWEST} AND buyer = coalesce(?, buyer) ORDER BY id", (buyer,)
            )
            return [_public(db, Call.model_validate_json(call)) for (call,) in rows.fetchall()]

    def positions(self, buyers: Iterable[str]) -> dict[str, NewestDecision]:
        """By buyer."""
        query = (
            "SELECT buyer, json_extract(call, '$.as_of'), json_extract(call, '$.action'), "
            "coalesce(json_extract(week, '$.numbers_hash'), json_extract(week, '$.profile_hash')), "
            "json_extract(assessment, '$.purchase') FROM entries "
            "WHERE id IN (SELECT (SELECT max(id) FROM entries WHERE buyer = value) FROM json_each(?))"
        )
        with self._db.read() as db:
            return {
                buyer: NewestDecision(date.fromisoformat(day), action, numbers, Purchase.model_validate_json(purchase))
                for buyer, day, action, numbers, purchase in db.execute(query, (json.dumps([*buyers]),))
            }

    def outcomes(self, since: date) -> list[BriefDecision]:
        """Oldest first, from each buyer's last decision of an earlier week than that day's."""
        query = (
            "SELECT buyer, json_extract(call, '$.as_of'), json_extract(call, '$.action'), "
            "json_extract(call, '$.failed_guards') NOT LIKE '%financing%' FROM entries WHERE week_ending >= ?1 "
            "OR id IN (SELECT max(id) FROM entries WHERE week_ending < ?1 GROUP BY buyer) ORDER BY id"
        )
        with self._db.read() as db:
            rows = db.execute(query, (week_ending(since).isoformat(),))
            return [BriefDecision(buyer, date.fromisoformat(day), action, bool(ok)) for buyer, day, action, ok in rows]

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
        return Record(row[0], snapshot, Policy.model_validate_json(row[3]), _read_assessment(row[4]))

    def weeks(self, buyer: str, as_of: date) -> list[Week]:
        with self._db.read() as db:
            return _weeks(db, buyer, as_of)

    def add_departure(self, departure: Departure) -> None:
        entry, day, did, why = departure
        with self._db.write() as db:
            query = "INSERT INTO departures SELECT NULL, id, ?, ?, ? FROM entries WHERE id = ?"  # unless just erased
            db.execute(query, (day.isoformat(), did, why, entry))

    def departures(self) -> list[Departure]:
        with self._db.read() as db:
            rows = db.execute("SELECT entry, day, did, why FROM departures ORDER BY id")
            return [Departure(entry, date.fromisoformat(day), did, why) for entry, day, did, why in rows]

    def unsent(self, limit: int = 50) -> list[tuple[int, Event]]:
        with self._db.read() as db:
            db.execute("BEGIN")  # an event and its entry are erased together
            rows = db.execute("SELECT id, subject, event FROM outbox ORDER BY id LIMIT ?", (limit,))
            return [(number, _outgoing(db, subject, event)) for number, subject, event in rows.fetchall()]

    def mark_sent(self, through: int) -> None:
        with self._db.write() as db:
            db.execute("DELETE FROM outbox WHERE id <= ?", (through,))

    def made(self, entry: Entry) -> DecisionMade:
        """The event that was sent for it."""
        call, record = entry.call, need(self.record_of(entry.id))
        weeks = tuple(self.weeks(call.buyer, call.as_of))
        return DecisionMade(**record._asdict(), run=call.run, sample=call.sample, weeks=weeks)

    def hold(self, event: Event) -> None:
        """Keep a public event that was handled with no broker, for the subscribers of the next one."""
        with self._db.write() as db:
            if not is_removed(self._buyers, getattr(event, "buyer", "")):
                row = event.id, event.subject, event.model_dump_json()
                db.execute("INSERT OR IGNORE INTO held VALUES (NULL, ?, ?, ?)", row)

    def held(self, limit: int = 50) -> list[tuple[int, Event]]:
        with self._db.read() as db:
            rows = db.execute("SELECT id, subject, event FROM held ORDER BY id LIMIT ?", (limit,))
            return [(number, BY_SUBJECT[subject].model_validate_json(event)) for number, subject, event in rows]

    def release(self, through: int) -> None:
        with self._db.write() as db:
            db.execute("DELETE FROM held WHERE id <= ?", (through,))

    def _entries(self, where: str, *values: str) -> list[Entry]:
        with self._db.read() as db:
            rows = db.execute(f"SELECT id, changed, call, week, lamps FROM entries WHERE {where} ORDER BY id", values)
            return [
                Entry(
                    number,
                    bool(changed),
                    Call.model_validate_json(call),
                    Week.model_validate_json(week),
                    _alert_state(alert_state),
                )
                for number, changed, call, week, alert_state in rows
            ]


def _inputs(market_mark: str, buyer: Buyer) -> str:
    return digest(f"{market_mark} {buyer.model_dump_json(exclude_defaults=True)}".encode())[:32]


def _standing(db: sqlite3.Connection, buyer: str) -> Announced | None:
    row = db.execute("SELECT call, lamps FROM entries WHERE buyer = ? ORDER BY id DESC LIMIT 1", (buyer,)).fetchone()
    if row is None:
        return None
    return Announced(Call.model_validate_json(row[0]), _alert_state(row[1]))


def _was_stale(db: sqlite3.Connection, buyer: str) -> bool:
    last = "SELECT json_array_length(week, '$.stale') FROM entries WHERE buyer = ? ORDER BY id DESC LIMIT 1"
    return any(stale for (stale,) in db.execute(last, (buyer,)))


def _stamped(event: Event, moment: datetime) -> Event:
    return event.model_copy(update={"recorded_at": moment}) if isinstance(event, Recorded) else event


def _outgoing(db: sqlite3.Connection, subject: str, stored: str) -> Event:
    """Release 1 did not stamp its events. Their decision's day keeps old news from passing for new."""
    event = BY_SUBJECT[subject].model_validate_json(stored)
    event = _public(db, event) if isinstance(event, Call) else event
    if isinstance(event, Recorded) and event.recorded_at is None:
        day = "SELECT json_extract(call, '$.as_of') FROM entries WHERE buyer = ? AND store = ? AND run = ?"
        [as_of] = db.execute(day, (event.buyer, event.store, event.run)).fetchone()
        return _stamped(event, datetime.fromisoformat(as_of).replace(tzinfo=clock.TORONTO))
    return event


def _public(db: sqlite3.Connection, call: C) -> C:
    if "financing" not in call.failed_guards:
        return call
    query = (
        "SELECT json_extract(assessment, '$.decision.guards') FROM entries WHERE buyer = ? AND store = ? AND run = ?"
    )
    [guards] = db.execute(query, (call.buyer, call.store, call.run)).fetchone()
    return without_finances(call, _GUARDS.validate_json(guards))


def _alert_state(stored: str | None) -> AlertState | None:
    return AlertState.model_validate_json(stored) if stored else None


def _weeks(db: sqlite3.Connection, buyer: str, as_of: date) -> list[Week]:
    """The last weeks on record, each as its memo told it: by its first decision, or the last that reissued it."""
    rows = db.execute(
        "SELECT week_ending, changed, week FROM entries WHERE buyer = ?1 AND week_ending IN (SELECT DISTINCT "
        "week_ending FROM entries WHERE buyer = ?1 AND week_ending < ?2 ORDER BY week_ending DESC LIMIT ?3) "
        "ORDER BY id",
        (buyer, week_ending(as_of).isoformat(), WEEKS_CARRIED),
    )
    told: dict[str, Week] = {}
    no_numbers = Profile().hash
    for ending, changed, stored in rows:
        if changed or ending not in told:
            told[ending] = Week.model_validate_json(stored)
        elif told[ending].numbers_hash == no_numbers != (week := Week.model_validate_json(stored)).numbers_hash:
            told[ending] = week
    return [told[ending] for ending in sorted(told)]


def _read_assessment(stored: str) -> Assessment:
    """Releases without precedents wrote "baseline" for a buyer who chose no model, and left it out of the hash."""
    state = Assessment.model_validate_json(stored)
    older = state.montecarlo is not None and "precedents" not in state.montecarlo.model_fields_set
    return _with_default_model(state) if older and state.buyer.profile.risk_model == "baseline" else state


def _with_default_model(state: Assessment) -> Assessment:
    default = {"risk_model": Profile().risk_model}
    buyer = state.buyer.model_copy(update={"profile": state.buyer.profile.model_copy(update=default)})
    last_month = state.last_month and _with_default_model(state.last_month)
    return state.model_copy(update={"buyer": buyer, "last_month": last_month})
