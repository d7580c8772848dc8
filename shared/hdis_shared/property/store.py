"""The homes that buyers are looking at, their comparables, the reminders sent, and the learned likeness weights."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from pydantic import TypeAdapter

from hdis_shared.base.database import Database
from hdis_shared.base.erasing import erase_rows, kept_homes, with_earlier_formats
from hdis_shared.base.errors import FieldError, NotFoundError, StoreError
from hdis_shared.base.settings import Settings
from hdis_shared.buyers.identity import is_removed
from hdis_shared.property.deadlines import Reminder
from hdis_shared.property.loan_quotes import DatedQuote
from hdis_shared.property.sales import Lesson, Sale
from hdis_shared.property.state import Property

FILE_NAME = "properties.sqlite"
GONE = "There is no such property. It may have been removed."
MIGRATIONS = [
    [
        """CREATE TABLE properties (
            token TEXT PRIMARY KEY, buyer TEXT NOT NULL, id TEXT NOT NULL, state TEXT NOT NULL, sales TEXT NOT NULL,
            UNIQUE (buyer, id))""",
        "CREATE TABLE reminders (key TEXT PRIMARY KEY, token TEXT NOT NULL)",
        "CREATE TABLE lessons (id INTEGER PRIMARY KEY, lesson TEXT NOT NULL)",
        "CREATE TABLE changes (count INTEGER NOT NULL)",
        "INSERT INTO changes VALUES (0)",
    ],
    [
        # Loan quotes are the buyer's. They wait here until the buyer's own store has them.
        """CREATE TABLE quotes_to_move AS
            SELECT buyer, json_extract(state, '$.loan_quotes') AS quotes,
                json_extract(state, '$.details.prime') AS prime
            FROM properties WHERE json_array_length(state, '$.loan_quotes') ORDER BY rowid""",
        "UPDATE properties SET state = json_remove(state, '$.loan_quotes')",
    ],
]
BUYERS_ROWS = {
    "reminders": "token IN (SELECT token FROM properties WHERE buyer = :buyer)",
    "properties": "buyer = :buyer",
    "quotes_to_move": "buyer = :buyer",
}
_OWN_ROWS = dict.fromkeys(("reminders", "properties"), "token = :token")


class Dossier(NamedTuple):
    """A property with its comparables, which are kept apart since they can run to thousands."""

    property: Property
    sales: Sequence[Sale] = ()


@cache
def _sales() -> TypeAdapter[Sequence[Sale]]:
    return TypeAdapter(Sequence[Sale])


def _check_name(db: sqlite3.Connection, state: Property) -> None:
    query = "SELECT 1 FROM properties WHERE buyer = ? AND id = ? AND token != ?"
    if db.execute(query, (state.buyer, state.id, state.token)).fetchone():
        raise FieldError({"name": f"There is already a property named '{state.id}'. Pick another name."})


def _row(dossier: Dossier) -> tuple[str, str]:
    return dossier.property.model_dump_json(), _sales().dump_json(dossier.sales, exclude_none=True).decode()


class PropertyStore:
    """Reading a home with no property creates nothing in it."""

    def __init__(self, settings: Settings) -> None:
        self.path = settings.home / FILE_NAME
        self._buyers = settings.buyers

    def changes(self) -> int:
        """Rises with every write that a page could show. It is cheap."""
        with self._read() as db:
            return int(db.execute("SELECT count FROM changes").fetchone()[0])

    def properties(self, buyer: str | None = None) -> list[Property]:
        """Oldest first. With no buyer named, everyone's."""
        with self._read() as db:
            rows = db.execute("SELECT state FROM properties WHERE ?1 IS NULL OR buyer = ?1 ORDER BY rowid", (buyer,))
            return [Property.model_validate_json(state) for (state,) in rows]

    def dossier(self, token: str) -> Dossier:
        with self._read() as db:
            return self._get(db, token)

    def add(self, *dossiers: Dossier) -> None:
        with self._write() as db:
            for dossier in dossiers:
                new = dossier.property
                if is_removed(self._buyers, new.buyer):
                    raise NotFoundError("This buyer has been removed.")
                _check_name(db, new)
                db.execute(
                    "INSERT INTO properties VALUES (?, ?, ?, ?, ?)", (new.token, new.buyer, new.id, *_row(dossier))
                )

    def update(self, token: str, change: Callable[[Dossier], Dossier]) -> Dossier:
        """Read, change and write in one transaction, so that two writers lose nothing and an error changes nothing."""
        with self._write() as db:
            changed = change(self._get(db, token))
            _check_name(db, changed.property)
            update = "UPDATE properties SET id = ?, state = ?, sales = ? WHERE token = ?"
            db.execute(update, (changed.property.id, *_row(changed), token))
        return changed

    def remove(self, token: str) -> None:
        """No byte of it stays, here or in the copies that upgrades and restores have kept."""
        with self._write() as db:
            for table, condition in _OWN_ROWS.items():
                db.execute(f"DELETE FROM {table} WHERE {condition}", {"token": token})
        for home in (self.path.parent, *kept_homes(self.path.parent)):
            for path in with_earlier_formats(home / FILE_NAME):
                try:
                    erase_rows(path, _OWN_ROWS, {"token": token})
                except StoreError as error:
                    raise StoreError(f"The property is removed, but traces of it may stay. {error.cause}") from error

    def quotes_to_move(self) -> list[tuple[str, list[DatedQuote], float | None]]:
        """Each property that version 2 kept loan quotes on: its buyer, the quotes and the prime rate."""
        with self._read() as db:
            return [
                (buyer, [DatedQuote.model_validate(each) for each in json.loads(quotes)], prime)
                for buyer, quotes, prime in db.execute("SELECT buyer, quotes, prime FROM quotes_to_move ORDER BY rowid")
            ]

    def mark_quotes_moved(self) -> None:
        with self._write() as db:
            db.execute("DELETE FROM quotes_to_move")

    def reminded(self) -> set[str]:
        with self._read() as db:
            return {key for (key,) in db.execute("SELECT key FROM reminders")}

    def mark_reminded(self, reminder: Reminder) -> None:
        with Database(self.path, MIGRATIONS).write() as db:  # selecting, in case the property has just been removed
            query = "INSERT OR IGNORE INTO reminders SELECT ?, token FROM properties WHERE token = ?"
            db.execute(query, (reminder.key(), reminder.property))

    def lessons(self) -> list[Lesson]:
        """Oldest first, kept or not."""
        with self._read() as db:
            return [Lesson.model_validate_json(row[0]) for row in db.execute("SELECT lesson FROM lessons ORDER BY id")]

    def add_lesson(self, lesson: Lesson) -> None:
        with self._write() as db:
            db.execute("INSERT INTO lessons (lesson) VALUES (?)", (lesson.model_dump_json(),))

    @contextmanager
    def _read(self) -> Iterator[sqlite3.Connection]:
        with Database(self.path, MIGRATIONS, create=False).read() as db:
            yield db

    @contextmanager
    def _write(self) -> Iterator[sqlite3.Connection]:
        with Database(self.path, MIGRATIONS).write() as db:
            yield db
            db.execute("UPDATE changes SET count = count + 1")

    @staticmethod
    def _get(db: sqlite3.Connection, token: str) -> Dossier:
        row = db.execute("SELECT state, sales FROM properties WHERE token = ?", (token,)).fetchone()
        if not row:
            raise NotFoundError(GONE)
        return Dossier(Property.model_validate_json(row[0]), _sales().validate_json(row[1]))
