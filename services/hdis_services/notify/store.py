"""What each channel has been sent or is still to be sent, and how it is faring. It holds no URL."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from hdis_services.notify.channels import FOLDER
from hdis_services.notify.models import Failure, Health, Sender
from hdis_shared.base import clock
from hdis_shared.base.database import Database
from hdis_shared.base.settings import Settings
from hdis_shared.buyers.identity import is_removed
from hdis_shared.events import BY_SUBJECT, Event

# Times are seconds since 1970. A finished message stays, so that its event is not taken for new if it comes again.
MIGRATIONS = [
    [
        """CREATE TABLE messages (
            id INTEGER PRIMARY KEY AUTOINCREMENT, channel TEXT NOT NULL, event_id TEXT NOT NULL, subject TEXT NOT NULL,
            event TEXT NOT NULL, queued_at REAL NOT NULL, next_try REAL NOT NULL, outcome TEXT,
            UNIQUE (channel, event_id))""",
        "CREATE INDEX waiting ON messages (channel, next_try) WHERE outcome IS NULL",
        """CREATE TABLE health (
            channel TEXT PRIMARY KEY, last_sent REAL, failures INTEGER NOT NULL, failing_since REAL, failure TEXT)""",
    ]
]
# A sent message keeps only its event's id, which ends with the buyer or starts with their property.
_SCOPE = "substr(event_id, instr(event_id, ':' || subject || ':') + length(subject) + 2) || '/'"
_OWN_CHANNEL = "channel IN (SELECT value FROM json_each(:channels))"
BUYERS_ROWS = {
    "messages": f"""{_OWN_CHANNEL} OR json_extract(nullif(event, ''), '$.buyer') = :buyer OR CASE
        WHEN subject GLOB 'deadline.*' THEN substr(event_id, 1, instr(event_id, ':') - 1) IN
            (SELECT value FROM json_each(:properties))
        ELSE subject NOT GLOB 'feed.*' AND instr({_SCOPE}, :quoted || '/') = 1 END""",
    "health": _OWN_CHANNEL,
}
LONGEST_WAIT = timedelta(minutes=15)
_ALIVE_SECONDS = 30
DeliveryOutcome = Literal["sent", "expired"]


class QueuedMessage(NamedTuple):
    id: int
    event: Event


class NotificationStore:
    """Reading a home with no channel creates nothing in it."""

    def __init__(self, settings: Settings) -> None:
        self.folder = settings.home / FOLDER
        self.path = self.folder / "notifications.sqlite"
        self._buyers = settings.buyers

    def add(self, event: Event, channels: Iterable[str]) -> None:
        """Once for each channel, however often the event comes."""
        now, body = clock.now().timestamp(), event.model_dump_json()
        with self._write() as db:
            if is_removed(self._buyers, getattr(event, "buyer", "")):
                return
            db.executemany(
                "INSERT OR IGNORE INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL)",
                [(channel, event.id, event.subject, body, now, now) for channel in channels],
            )

    def due(self) -> set[str]:
        """The channels to try now. A time further off than any wait means that the clock was put back."""
        now = clock.now().timestamp()
        with self._read() as db:
            query = "SELECT DISTINCT channel FROM messages WHERE outcome IS NULL AND next_try NOT BETWEEN ? AND ?"
            return {channel for (channel,) in db.execute(query, (now + 0.001, now + 2 * LONGEST_WAIT.total_seconds()))}

    def waiting(self, channel: str) -> list[QueuedMessage]:
        """Oldest first."""
        with self._read() as db:
            query = "SELECT id, subject, event FROM messages WHERE channel = ? AND outcome IS NULL ORDER BY id"
            rows = db.execute(query, (channel,))
            return [
                QueuedMessage(number, BY_SUBJECT[subject].model_validate_json(event)) for number, subject, event in rows
            ]

    def finish(self, messages: Sequence[int], outcome: DeliveryOutcome) -> None:
        with self._write() as db:
            db.executemany("UPDATE messages SET outcome = ?, event = '' WHERE id = ?", [(outcome, n) for n in messages])

    def try_again(self, channel: str, after: timedelta) -> None:
        moment = clock.now().timestamp() + min(after, LONGEST_WAIT).total_seconds()
        with self._write() as db:
            db.execute("UPDATE messages SET next_try = ? WHERE channel = ? AND outcome IS NULL", (moment, channel))

    def note(self, channel: str, failure: Failure | None) -> int:
        """How a try went. Returns the failures in a row."""
        now = clock.now().timestamp()
        with self._write() as db:
            if failure is None:
                db.execute("INSERT OR REPLACE INTO health VALUES (?, ?, 0, NULL, NULL)", (channel, now))
                return 0
            [(failures,)] = db.execute(
                "INSERT INTO health VALUES (?1, NULL, 1, ?2, ?3) ON CONFLICT (channel) DO UPDATE SET failures = "
                "failures + 1, failing_since = coalesce(failing_since, ?2), failure = ?3 RETURNING failures",
                (channel, now, failure.model_dump_json()),
            )
            return int(failures)

    def health(self) -> dict[str, Health]:
        """Of each channel that has been tried, or has something waiting."""
        with self._read() as db:
            found = {
                channel: Health(
                    last_sent=_moment(sent),
                    failures=failures,
                    failing_since=_moment(since),
                    failure=failure and Failure.model_validate_json(failure),
                )
                for channel, sent, failures, since, failure in db.execute("SELECT * FROM health")
            }
            for channel, count, oldest, soonest in db.execute(
                "SELECT channel, count(*), min(queued_at), min(next_try) FROM messages WHERE outcome IS NULL GROUP BY 1"
            ):
                queue = {"waiting": count, "waiting_since": _moment(oldest), "next_try": _moment(soonest)}
                found[channel] = found.get(channel, Health()).model_copy(update=queue)
        return found

    def forget(self, channel: str) -> None:
        with self._write() as db:
            db.execute("DELETE FROM messages WHERE channel = ?", (channel,))
            db.execute("DELETE FROM health WHERE channel = ?", (channel,))

    def beat(self, sender: Sender) -> None:
        """Says that it is at work. Call it every few seconds."""
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        self._pulse(sender).touch()

    def rest(self, sender: Sender) -> None:
        self._pulse(sender).unlink(missing_ok=True)

    def is_alive(self, sender: Sender) -> bool:
        with suppress(OSError):
            return abs(time.time() - self._pulse(sender).stat().st_mtime) < _ALIVE_SECONDS
        return False

    def _pulse(self, sender: Sender) -> Path:
        return self.folder / f"{sender}-alive.tmp"

    @contextmanager
    def _read(self) -> Iterator[sqlite3.Connection]:
        with Database(self.path, MIGRATIONS, create=False).read() as db:
            yield db

    @contextmanager
    def _write(self) -> Iterator[sqlite3.Connection]:
        with Database(self.path, MIGRATIONS).write() as db:
            yield db


def _moment(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, clock.TORONTO)
