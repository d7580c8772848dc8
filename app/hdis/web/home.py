"""Reads what is in the home folder."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from hdis_services.ingest import inbox, sample
from hdis_services.memo.archive import MemoRecord, list_memos
from hdis_shared.base import clock
from hdis_shared.base.errors import UserError, nearest
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import digest
from hdis_shared.buyers.files import load_buyers
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.observations import Observation
from hdis_shared.model.data import FeedHealth
from hdis_shared.model.memo import Format
from hdis_shared.policy.loading import load_policy
from hdis_shared.policy.schema import Policy
from hdis_shared.stores.feeds import FeedBook
from hdis_shared.stores.ledger import Entry, Ledger, Record
from hdis_shared.stores.observations import ObservationStore

FAULTS = (UserError, OSError, sqlite3.OperationalError)  # what a faulty or unreadable home raises


class NotFoundError(UserError):
    """The address names a buyer or a memo that is not there."""


@dataclass(frozen=True)
class Edition:
    """All that a result depends on, apart from the buyer. Results are cached by it."""

    store: str
    rows: int
    day: date
    policy_hash: str
    policy: Policy = field(compare=False)


@dataclass(frozen=True)
class Home:
    settings: Settings

    def today(self) -> date:
        return sample.LAST_DATE if self.settings.sample else clock.today()

    def edition(self) -> Edition:
        policy, store = load_policy(self.settings.policy_file), self._store()
        return Edition(store.id if store else "", store.size() if store else 0, self.today(), policy.hash, policy)

    def observations(self, rows: int) -> list[Observation]:
        if self.settings.sample:
            return sample.sample_observations()
        store = self._store()
        return store.observations(rows) if store else []

    def profiles(self) -> tuple[list[Buyer], dict[str, str]]:
        return load_buyers(self.settings.buyers)

    def buyer_ids(self) -> list[str]:
        """Those with a faulty profile too. The first is shown when the address names none."""
        good, bad = self.profiles()
        return sorted([*(buyer.id for buyer in good), *bad], key=lambda name: (name != "default", name))

    def buyer_id(self, wanted: str | None) -> str:
        known = self.buyer_ids()
        if wanted and wanted not in known:
            raise NotFoundError(f"There is no profile '{wanted}' in {self.settings.buyers}. {nearest(wanted, known)}")
        return wanted or known[0]

    def buyer(self, wanted: str | None) -> Buyer:
        wanted = self.buyer_id(wanted)
        good, bad = self.profiles()
        for buyer in good:
            if buyer.id == wanted:
                return buyer
        raise UserError(bad.get(wanted, f"The profile '{wanted}' has just been removed. Reload the page."))

    def newest(self, buyer: str) -> Record | None:
        ledger = self._ledger()
        entries = ledger.latest(buyer) if ledger else []
        return ledger.record_of(entries[0].id) if ledger and entries else None

    def entries(self, buyer: str) -> list[Entry]:
        ledger = self._ledger()
        return ledger.entries(buyer) if ledger else []

    def memos(self, buyer: str) -> list[MemoRecord]:
        return list_memos(self.settings, buyer)

    def memo(self, buyer: str, week: date, issue: int, kind: Format) -> bytes:
        """Only a file that the archive lists: the address never becomes a path."""
        for record in list_memos(self.settings, buyer, week):
            if record.issue == issue and kind in record.paths:
                with suppress(OSError):
                    return (self.settings.memos / record.paths[kind]).read_bytes()
        raise NotFoundError(f"There is no such memo for the week ending {week}. The Memos page lists those there are.")

    def feeds(self) -> tuple[FeedHealth, ...]:
        return () if self.settings.sample else tuple(FeedBook(self.settings).health())

    def version(self) -> str:
        """Changes whenever a page would. It is cheap, as every open page asks every few seconds."""
        parts = (self._decisions, self._market, self.profiles, self._memos, self.feeds, self._refusals)
        return digest(ascii([_or_its_error(part) for part in parts]).encode())[:16]

    def _decisions(self) -> int:
        ledger = self._ledger()
        return ledger.size() if ledger else 0

    def _market(self) -> object:
        edition = self.edition()
        return edition.store, edition.rows, edition.day, edition.policy_hash

    def _refusals(self) -> object:
        return inbox.refused(self.settings)

    def _memos(self) -> object:
        """Each buyer has a folder, whose time changes when a memo is filed in it."""
        return sorted(folder.stat().st_mtime_ns for folder in self.settings.memos.glob("*"))

    def _store(self) -> ObservationStore | None:
        path = self.settings.observations_db
        return ObservationStore(path) if not self.settings.sample and path.exists() else None

    def _ledger(self) -> Ledger | None:
        return Ledger(self.settings.ledger_db) if self.settings.ledger_db.exists() else None


def _or_its_error(read: Callable[[], object]) -> object:
    try:
        return read()
    except FAULTS as error:
        return str(error)
