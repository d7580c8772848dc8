"""The loan quotes that each buyer typed, and the loan they are compared on."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from hdis_shared.base.database import Database
from hdis_shared.base.errors import NotFoundError, UserError
from hdis_shared.base.settings import Settings
from hdis_shared.mortgage.quotes import MAX_QUOTES, LoanQuote

MIGRATIONS = [
    [
        # A number is never used twice, so a page left open cannot change a quote that it did not show.
        """CREATE TABLE quotes (
            number INTEGER PRIMARY KEY AUTOINCREMENT, buyer TEXT NOT NULL, typed TEXT NOT NULL, quote TEXT NOT NULL)""",
        "CREATE TABLE loans (buyer TEXT PRIMARY KEY, typed TEXT NOT NULL)",
    ]
]
_GONE = "That quote is no longer here. It may have been removed in another tab."


class Kept(NamedTuple):
    number: int
    typed: dict[str, str]  # by field, to be shown again for correcting
    quote: LoanQuote


class QuoteBook:
    """Reading a home with no quotes creates nothing in it."""

    def __init__(self, settings: Settings) -> None:
        self.path = settings.home / "quotes.sqlite"

    def quotes(self, buyer: str) -> list[Kept]:
        """Oldest first."""
        with self._read() as db:
            rows = db.execute("SELECT number, typed, quote FROM quotes WHERE buyer = ? ORDER BY number", (buyer,))
            return [Kept(n, json.loads(typed), LoanQuote.model_validate_json(quote)) for n, typed, quote in rows]

    def quote(self, buyer: str, number: int) -> Kept:
        for kept in self.quotes(buyer):
            if kept.number == number:
                return kept
        raise NotFoundError(_GONE)

    def loan(self, buyer: str) -> dict[str, str]:
        with self._read() as db:
            row = db.execute("SELECT typed FROM loans WHERE buyer = ?", (buyer,)).fetchone()
        return dict(json.loads(row[0])) if row else {}

    def keep(self, buyer: str, typed: Mapping[str, str], quote: LoanQuote, number: int | None = None) -> None:
        row = (json.dumps(typed), quote.model_dump_json(), buyer)
        with self._write() as db:
            if number is not None:
                update = "UPDATE quotes SET typed = ?, quote = ? WHERE buyer = ? AND number = ?"
                if not db.execute(update, (*row, number)).rowcount:
                    raise NotFoundError(_GONE)
            elif db.execute("SELECT count(*) FROM quotes WHERE buyer = ?", (buyer,)).fetchone()[0] >= MAX_QUOTES:
                raise UserError(f"You have {MAX_QUOTES} quotes, which is the limit. Remove one first.")
            else:
                db.execute("INSERT INTO quotes (typed, quote, buyer) VALUES (?, ?, ?)", row)

    def remove(self, buyer: str, number: int) -> None:
        with self._write() as db:
            if not db.execute("DELETE FROM quotes WHERE buyer = ? AND number = ?", (buyer, number)).rowcount:
                raise NotFoundError(_GONE)

    def keep_loan(self, buyer: str, typed: Mapping[str, str]) -> None:
        with self._write() as db:
            db.execute("INSERT OR REPLACE INTO loans VALUES (?, ?)", (buyer, json.dumps(typed)))

    @contextmanager
    def _read(self) -> Iterator[sqlite3.Connection]:
        with Database(self.path, MIGRATIONS, create=False).read() as db:
            yield db

    @contextmanager
    def _write(self) -> Iterator[sqlite3.Connection]:
        with Database(self.path, MIGRATIONS).write() as db:
            yield db
