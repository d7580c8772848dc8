"""What outlives a fetch: each feed's circuit breaker, the events it owes, and when each thing was last asked for."""

import sqlite3
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal, NamedTuple

from hdis_shared.base import clock
from hdis_shared.base.database import Database, append_only
from hdis_shared.base.settings import Settings
from hdis_shared.data.health import FeedHealth
from hdis_shared.data.imports import Shape

FAILURES_TO_OPEN = 3
OPEN_FOR = timedelta(minutes=15)
LONGEST_PAUSE = timedelta(days=7)  # a slip of the publisher's, or of our clock, must not silence a feed for good
PUBLISHERS = {
    "trreb": "TRREB",
    "crea": "CREA",
    "valet": "Bank of Canada",
    "statcan": "Statistics Canada",
    "bis": "BIS",
}
MIGRATIONS = [
    [
        "CREATE TABLE feeds (feed TEXT PRIMARY KEY, health TEXT NOT NULL, quiet_until TEXT)",
        """CREATE TABLE events (
            id INTEGER PRIMARY KEY, subject TEXT NOT NULL, health TEXT NOT NULL, sent INTEGER NOT NULL DEFAULT 0)""",
        """CREATE TABLE asks (
            store TEXT NOT NULL, feed TEXT NOT NULL, item TEXT NOT NULL, at TEXT NOT NULL, outcome TEXT NOT NULL,
            problem TEXT, PRIMARY KEY (store, feed, item))""",
        "CREATE TABLE downloads (id INTEGER PRIMARY KEY, feed TEXT, url TEXT, sha256 TEXT, at TEXT)",
        *append_only("downloads"),
    ],
    [
        "CREATE TABLE terms (accepted TEXT NOT NULL)",
        # A home that fetched before terms were asked for carries on.
        "INSERT INTO terms SELECT 'before format 2' WHERE EXISTS (SELECT 1 FROM feeds)",
        "CREATE TABLE unreadable (source TEXT PRIMARY KEY, item TEXT NOT NULL, at TEXT NOT NULL, shape TEXT NOT NULL)",
    ],
]
Subject = Literal["feed.degraded", "feed.recovered"]
AskOutcome = Literal["stored", "absent", "refused", "failed"]


class UnsentEvent(NamedTuple):
    id: int
    subject: Subject
    health: FeedHealth


class Ask(NamedTuple):
    at: datetime
    outcome: AskOutcome
    problem: str | None = None


class Unreadable(NamedTuple):
    """A file that was refused for its layout. None of this is personal."""

    source: str  # a feed, or "import"
    item: str
    at: datetime
    shape: Shape


class FeedBook:
    """Reading a home that never fetched creates nothing in it."""

    def __init__(self, settings: Settings) -> None:
        self._path = settings.home / "feeds.sqlite"

    @cached_property
    def _db(self) -> Database:
        return Database(self._path, MIGRATIONS)

    def health(self, now: datetime | None = None) -> list[FeedHealth]:
        """An open breaker whose time is up is half open: the next request is its probe."""
        now = now or clock.now()
        states = [
            FeedHealth.model_validate_json(row[0]) for row in self._rows("SELECT health FROM feeds ORDER BY feed")
        ]
        return [
            state.model_copy(update={"breaker": "half_open"})
            if state.breaker == "open" and state.retry_at and state.retry_at <= now
            else state
            for state in states
        ]

    def unsent(self) -> list[UnsentEvent]:
        rows = self._rows("SELECT id, subject, health FROM events WHERE NOT sent ORDER BY id")
        return [
            UnsentEvent(number, subject, FeedHealth.model_validate_json(health)) for number, subject, health in rows
        ]

    def mark_sent(self, event_id: int) -> None:
        with self._db.write() as db:
            db.execute("UPDATE events SET sent = 1 WHERE id = ?", (event_id,))

    def paused(self, feed: str, now: datetime, *, insist: bool = False) -> FeedHealth | None:
        """The feed's health if it must be left alone. Insisting overrides our breaker, never the publisher's word."""
        for health, quiet_until in self._rows("SELECT health, quiet_until FROM feeds WHERE feed = ?", feed):
            state = FeedHealth.model_validate_json(health)
            until = (quiet_until and datetime.fromisoformat(quiet_until)) if insist else state.retry_at
            if until and now < until <= now + LONGEST_PAUSE:
                return state
        return None

    def succeeded(self, feed: str, now: datetime) -> None:
        with self._db.write() as db:
            state = FeedHealth(feed=feed, breaker="closed", last_success=now)
            self._put(db, state, None, "feed.recovered" if self._get(db, feed).breaker == "open" else None)

    def failed(self, feed: str, now: datetime, error: str, quiet_until: datetime | None = None) -> FeedHealth:
        """`error` goes into a public event, so it names no file or address."""
        with self._db.write() as db:
            old = self._get(db, feed)
            opens = old.failures + 1 >= FAILURES_TO_OPEN
            retry_at = max(now + OPEN_FOR, quiet_until or now) if opens else quiet_until
            changes = {"breaker": "open" if opens else "closed", "failures": old.failures + 1, "retry_at": retry_at}
            state = old.model_copy(update={**changes, "error": error})
            self._put(db, state, quiet_until, "feed.degraded" if state.breaker != old.breaker else None)
        return state

    def postpone(self, feed: str, until: datetime) -> None:
        """The publisher is closed, not broken: the breaker stays as it is."""
        with self._db.write() as db:
            self._put(db, self._get(db, feed).model_copy(update={"retry_at": until}), until, None)

    def asks(self, store: str, feed: str) -> dict[str, Ask]:
        """By store, so that a new store is filled afresh."""
        rows = self._rows("SELECT item, at, outcome, problem FROM asks WHERE (store, feed) = (?, ?)", store, feed)
        return {item: Ask(datetime.fromisoformat(at), outcome, problem) for item, at, outcome, problem in rows}

    def asked(self, store: str, feed: str, item: str, ask: Ask) -> None:
        with self._db.write() as db:
            row = (store, feed, item, ask.at.isoformat(), ask.outcome, ask.problem)
            db.execute("INSERT OR REPLACE INTO asks VALUES (?, ?, ?, ?, ?, ?)", row)

    def downloaded(self, feed: str, url: str, sha256: str, now: datetime) -> None:
        with self._db.write() as db:
            db.execute("INSERT INTO downloads VALUES (NULL, ?, ?, ?, ?)", (feed, url, sha256, now.isoformat()))

    def terms_accepted(self) -> bool:
        return bool(self._rows("SELECT 1 FROM terms"))

    def accept_terms(self, now: datetime) -> None:
        with self._db.write() as db:
            db.execute("INSERT INTO terms SELECT ? WHERE NOT EXISTS (SELECT 1 FROM terms)", (now.isoformat(),))

    def unreadable_files(self) -> list[Unreadable]:
        """The last from each source."""
        return [
            Unreadable(source, item, datetime.fromisoformat(at), Shape.model_validate_json(shape))
            for source, item, at, shape in self._rows("SELECT source, item, at, shape FROM unreadable ORDER BY source")
        ]

    def unreadable(self, file: Unreadable) -> None:
        with self._db.write() as db:
            row = (file.source, file.item, file.at.isoformat(), file.shape.model_dump_json())
            db.execute("INSERT OR REPLACE INTO unreadable VALUES (?, ?, ?, ?)", row)

    def _rows(self, query: str, *parameters: str) -> list[sqlite3.Row]:
        if not self._path.exists():
            return []
        with self._db.read() as db:
            return db.execute(query, parameters).fetchall()

    @staticmethod
    def _get(db: sqlite3.Connection, feed: str) -> FeedHealth:
        row = db.execute("SELECT health FROM feeds WHERE feed = ?", (feed,)).fetchone()
        return FeedHealth.model_validate_json(row[0]) if row else FeedHealth(feed=feed, breaker="closed")

    @staticmethod
    def _put(db: sqlite3.Connection, state: FeedHealth, quiet_until: datetime | None, event: Subject | None) -> None:
        health = state.model_dump_json()
        quiet = quiet_until and quiet_until.isoformat()
        db.execute("INSERT OR REPLACE INTO feeds VALUES (?, ?, ?)", (state.feed, health, quiet))
        if event:
            db.execute("INSERT INTO events (subject, health) VALUES (?, ?)", (event, health))
