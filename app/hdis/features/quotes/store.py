"""Each buyer's loan quotes, which all their properties use, and the loan that they are compared on."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from typing import NamedTuple

from hdis_shared.base import clock
from hdis_shared.base.database import Database
from hdis_shared.base.errors import NotFoundError, UserError, nearest
from hdis_shared.base.settings import Settings
from hdis_shared.buyers.identity import is_removed
from hdis_shared.forms.common import PRIME
from hdis_shared.mortgage.quote_parsing import show_quote
from hdis_shared.mortgage.quotes import MAX_QUOTES, LoanQuote
from hdis_shared.property.loan_quotes import DatedQuote, LoanQuotes, product_of
from hdis_shared.property.state import NOTHING_TO_PUT_BACK, REMOVALS_KEPT
from hdis_shared.property.store import PropertyStore

MIGRATIONS = [
    [
        # A number is never used twice, so a page left open cannot change a quote that it did not show.
        """CREATE TABLE quotes (
            number INTEGER PRIMARY KEY AUTOINCREMENT, buyer TEXT NOT NULL, typed TEXT NOT NULL, quote TEXT NOT NULL)""",
        "CREATE TABLE loans (buyer TEXT PRIMARY KEY, typed TEXT NOT NULL)",
    ],
    [
        "ALTER TABLE quotes ADD COLUMN entered TEXT",
        "ALTER TABLE quotes ADD COLUMN replaced INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE quotes ADD COLUMN removal INTEGER",  # shared by those removed together, and rising
        "CREATE INDEX quotes_by_buyer ON quotes (buyer)",
    ],
]
FILE_NAME = "quotes.sqlite"
BUYERS_ROWS = dict.fromkeys(("quotes", "loans"), "buyer = :buyer")
_GONE = "That quote is no longer here. It may have been removed in another tab."


class Kept(NamedTuple):
    number: int
    typed: dict[str, str]  # by field, to be shown again for correcting
    quote: LoanQuote
    entered: date | None
    replaced: bool


class QuoteRemoval(NamedTuple):
    number: int  # the newest quote's
    newest: LoanQuote
    size: int


class QuoteBook:
    """Reading a home with no quotes creates nothing in it."""

    def __init__(self, settings: Settings) -> None:
        self.path = settings.home / FILE_NAME
        self._buyers = settings.buyers
        if (properties := PropertyStore(settings)).quotes_to_move():
            self._take_over(properties)

    def quotes(self, buyer: str) -> list[Kept]:
        """Those that stand, oldest first."""
        with self._read() as db:
            return [kept for kept in _all(db, buyer) if not kept.replaced]

    def expiring(self, first: date, last: date) -> list[tuple[str, LoanQuote]]:
        """Everyone's standing quotes whose rate is held until one of these days, each with its buyer."""
        query = """SELECT buyer, quote FROM quotes
            WHERE NOT replaced AND removal IS NULL AND json_extract(quote, '$.expires') BETWEEN ? AND ?"""
        with self._read() as db:
            rows = db.execute(query, (first.isoformat(), last.isoformat()))
            return [(buyer, LoanQuote.model_validate_json(quote)) for buyer, quote in rows]

    def for_properties(self, buyer: str) -> LoanQuotes:
        with self._read() as db:
            return _for_properties(db, buyer)

    def quote(self, buyer: str, number: int) -> Kept:
        for kept in self.quotes(buyer):
            if kept.number == number:
                return kept
        raise NotFoundError(_GONE)

    def loan(self, buyer: str) -> dict[str, str]:
        with self._read() as db:
            return _loan(db, buyer)

    def keep(
        self,
        buyer: str,
        typed: Mapping[str, str],
        quote: LoanQuote,
        number: int | None = None,
        prime: float | None = None,
    ) -> None:
        """A new quote, or a correction of the one with this number."""
        with self._write(buyer) as db:
            update = "UPDATE quotes SET typed = ?, quote = ? WHERE buyer = ? AND number = ? AND removal IS NULL"
            if number is None:
                _insert(db, buyer, DatedQuote(quote=quote, entered=clock.today()), typed)
                _check_room(db, buyer)
            elif not db.execute(update, (json.dumps(typed), quote.model_dump_json(), buyer, number)).rowcount:
                raise NotFoundError(_GONE)
            _keep_prime(db, buyer, prime)

    def requote(
        self,
        buyer: str,
        quotes: Sequence[DatedQuote],
        prime: float | None = None,
        check: Callable[[LoanQuotes], object] | None = None,
    ) -> None:
        """Each replaces its lender's last for the same product. If `check` raises, nothing is kept."""
        with self._write(buyer) as db:
            for dated in quotes:
                standing = [kept for kept in _all(db, buyer) if not kept.replaced]
                if all(kept.quote != dated.quote for kept in standing):
                    older = [(kept.number,) for kept in standing if product_of(kept.quote) == product_of(dated.quote)]
                    db.executemany("UPDATE quotes SET replaced = 1 WHERE number = ?", older)
                    _insert(db, buyer, dated)
            _check_room(db, buyer)
            _keep_prime(db, buyer, prime)
            if check:
                check(_for_properties(db, buyer))

    def remove_lender(self, buyer: str, lender: str) -> None:
        with self._write() as db:
            held = _all(db, buyer)
            if not (theirs := [kept.number for kept in held if kept.quote.lender.casefold() == lender.casefold()]):
                cure = nearest(lender, {kept.quote.lender for kept in held}) if held else "Add one first."
                raise UserError(f"There is no quote from {lender}. {cure}")
            _set_aside(db, buyer, theirs)

    def remove(self, buyer: str, number: int) -> None:
        with self._write() as db:
            if all(kept.number != number for kept in _all(db, buyer)):
                raise NotFoundError(_GONE)
            _set_aside(db, buyer, [number])

    def removals(self, buyer: str) -> list[QuoteRemoval]:
        """Those that can be put back, latest first."""
        query = """SELECT max(number), quote, count(*) FROM quotes
            WHERE buyer = ? AND removal IS NOT NULL GROUP BY removal ORDER BY removal DESC"""
        with self._read() as db:
            rows = db.execute(query, (buyer,))
            return [QuoteRemoval(number, LoanQuote.model_validate_json(quote), count) for number, quote, count in rows]

    def put_back(self, buyer: str, number: int | None = None) -> QuoteRemoval:
        """The removal with this number; with none named, the latest."""
        update = """UPDATE quotes SET removal = NULL
            WHERE buyer = ? AND removal = (SELECT removal FROM quotes WHERE number = ?)"""
        with self._write(buyer) as db:
            if not (back := next((each for each in self.removals(buyer) if number in (None, each.number)), None)):
                raise UserError(NOTHING_TO_PUT_BACK)
            db.execute(update, (buyer, back.number))
            _check_room(db, buyer)
        return back

    def keep_loan(self, buyer: str, typed: Mapping[str, str]) -> None:
        with self._write(buyer) as db:
            db.execute("INSERT OR REPLACE INTO loans VALUES (?, ?)", (buyer, json.dumps(typed)))

    def _take_over(self, properties: PropertyStore) -> None:
        """Those that version 2 kept on properties. Cut short, it runs again, and passes over what it has."""
        with self._write() as db:
            for buyer, quotes, prime in properties.quotes_to_move():
                newest = {product_of(dated.quote): dated.quote for dated in quotes}
                for dated in quotes:
                    held = {kept.quote: kept.number for kept in _all(db, buyer)}
                    replaced = dated.quote != newest[product_of(dated.quote)]
                    if dated.quote not in held:
                        _insert(db, buyer, dated, replaced=replaced)
                    elif not replaced:
                        db.execute("UPDATE quotes SET replaced = 0 WHERE number = ?", (held[dated.quote],))
                if "prime" not in _loan(db, buyer):
                    _keep_prime(db, buyer, prime)
        properties.mark_quotes_moved()

    @contextmanager
    def _read(self) -> Iterator[sqlite3.Connection]:
        with Database(self.path, MIGRATIONS, create=False).read() as db:
            yield db

    @contextmanager
    def _write(self, buyer: str = "") -> Iterator[sqlite3.Connection]:
        with Database(self.path, MIGRATIONS).write() as db:
            if is_removed(self._buyers, buyer):
                raise NotFoundError("This buyer has been removed.")
            yield db


def _all(db: sqlite3.Connection, buyer: str) -> list[Kept]:
    query = """SELECT number, typed, quote, entered, replaced FROM quotes
        WHERE buyer = ? AND removal IS NULL ORDER BY number"""
    return [
        Kept(number, json.loads(typed), LoanQuote.model_validate_json(quote), day and date.fromisoformat(day), replaced)
        for number, typed, quote, day, replaced in db.execute(query, (buyer,))
    ]


def _loan(db: sqlite3.Connection, buyer: str) -> dict[str, str]:
    row = db.execute("SELECT typed FROM loans WHERE buyer = ?", (buyer,)).fetchone()
    return dict(json.loads(row[0])) if row else {}


def _for_properties(db: sqlite3.Connection, buyer: str) -> LoanQuotes:
    held, prime = _all(db, buyer), None
    with suppress(KeyError, UserError):  # version 2 kept it unchecked while there was no quote
        prime = PRIME.read(_loan(db, buyer)["prime"])
    return LoanQuotes(
        current=[DatedQuote(quote=kept.quote, entered=kept.entered) for kept in held if not kept.replaced],
        earlier=[DatedQuote(quote=kept.quote, entered=kept.entered) for kept in held if kept.replaced],
        prime=prime,
    )


def _insert(
    db: sqlite3.Connection,
    buyer: str,
    dated: DatedQuote,
    typed: Mapping[str, str] | None = None,
    *,
    replaced: bool = False,
) -> None:
    entered = dated.entered and dated.entered.isoformat()
    db.execute(
        "INSERT INTO quotes (buyer, typed, quote, entered, replaced) VALUES (?, ?, ?, ?, ?)",
        (buyer, json.dumps(typed or show_quote(dated.quote)), dated.quote.model_dump_json(), entered, replaced),
    )


def _set_aside(db: sqlite3.Connection, buyer: str, numbers: Sequence[int]) -> None:
    [(removal,)] = db.execute("SELECT coalesce(max(removal), 0) + 1 FROM quotes WHERE buyer = ?", (buyer,))
    db.executemany("UPDATE quotes SET removal = ? WHERE number = ?", [(removal, number) for number in numbers])
    latest = "SELECT DISTINCT removal FROM quotes WHERE buyer = ?1 AND removal IS NOT NULL ORDER BY 1 DESC LIMIT ?2"
    db.execute(f"DELETE FROM quotes WHERE buyer = ?1 AND removal NOT IN ({latest})", (buyer, REMOVALS_KEPT))


def _check_room(db: sqlite3.Connection, buyer: str) -> None:
    if sum(not kept.replaced for kept in _all(db, buyer)) > MAX_QUOTES:
        raise UserError(f"You can keep at most {MAX_QUOTES} quotes. Remove one first.")


def _keep_prime(db: sqlite3.Connection, buyer: str, prime: float | None) -> None:
    if prime is not None:
        loan = _loan(db, buyer) | {"prime": f"{prime:g}"}
        db.execute("INSERT OR REPLACE INTO loans VALUES (?, ?)", (buyer, json.dumps(loan)))
