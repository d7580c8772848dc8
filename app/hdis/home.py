"""The one wiring of a home's stores, policy, buyers and pipeline. Reading through it creates no file."""

import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import Self

from hdis.pipeline import Pipeline
from hdis_services.ingest import inbox, local_source, sample
from hdis_shared.base import clock
from hdis_shared.base.errors import NotFoundError, Remedy, UserError, nearest, quoted
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import digest
from hdis_shared.buyers.files import DEFAULT, ProfileFile, Roster, absent_buyers, load_buyers, profile_files
from hdis_shared.buyers.placing import with_local
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.health import FeedHealth
from hdis_shared.data.observations import Observation
from hdis_shared.policy.loading import load_policy
from hdis_shared.policy.schema import Policy
from hdis_shared.property.store import PropertyStore
from hdis_shared.stores.enrolling import enrol
from hdis_shared.stores.feeds import FeedBook
from hdis_shared.stores.ledger import Ledger
from hdis_shared.stores.memos import buyer_folder
from hdis_shared.stores.observations import ObservationStore

FAULTS = (UserError, OSError, sqlite3.OperationalError)  # what a faulty or unreadable home raises


@dataclass(frozen=True)
class Basis:
    """All that a result depends on, apart from the buyer. It is cheap to read, so results are cached by it."""

    store: str
    rows: int
    version: int  # grows with every import and undo
    day: date
    feeds: tuple[FeedHealth, ...]
    policy_hash: str
    policy: Policy = field(compare=False)


@dataclass(frozen=True)
class Home:
    settings: Settings
    # The one buyer that an invited buyer's request can see. Results for the market are still shared with everyone.
    only: str | None = field(default=None, compare=False)

    @classmethod
    def from_env(cls, *, sample: bool = False) -> Self:
        return cls(Settings.from_env(sample=sample))

    def today(self) -> date:
        return sample.LAST_DATE if self.settings.sample else clock.today()

    def policy(self) -> Policy:
        return load_policy(self.settings.policy_file)

    def store(self, *, create: bool = False) -> ObservationStore:
        return ObservationStore(self.settings.observations_db, create=create)

    def ledger(self, *, create: bool = False) -> Ledger:
        return Ledger(self.settings.ledger_db, create=create)

    def feeds(self) -> tuple[FeedHealth, ...]:
        return () if self.settings.sample else tuple(FeedBook(self.settings).health())

    def observations(self, rows: int | None = None) -> list[Observation]:
        return sample.sample_observations() if self.settings.sample else self.store().observations(rows)

    def basis(self, *, as_of: date | None = None, policy: Policy | None = None) -> Basis:
        """Today's by default. How the feeds are doing says nothing about another day."""
        policy = policy or self.policy()
        store = None if self.settings.sample else self.store()
        held = (store.id, store.size(), store.version()) if store else ("", 0, 0)
        return Basis(*held, as_of or self.today(), () if as_of else self.feeds(), policy.hash, policy)

    def pipeline(self, basis: Basis) -> Pipeline:
        dataset = Dataset(self.observations(basis.rows))
        place = partial(with_local, local_source(self.settings))
        return Pipeline(dataset, basis.policy, sample=self.settings.sample, feeds=basis.feeds, place=place)

    def profiles(self) -> tuple[list[Buyer], dict[str, str]]:
        """The good profiles, and what is wrong with each of the others."""
        return load_buyers(self.settings.buyers)

    def roster(self) -> Roster:
        """Every buyer, those with a faulty profile too. `default` comes first."""
        files = profile_files(self.settings.buyers)
        if self.only is None:
            return files
        if not (own := Roster(file for file in files if file.id == self.only)):
            raise NotFoundError("Your numbers are no longer kept here.")
        return own

    def buyer_ids(self) -> list[str]:
        return [file.id for file in self.roster()]

    def id_of(self, typed: str) -> str:
        """People name a buyer by the profile's file, or by a name that only they have. All else takes ids."""
        with suppress(UserError):
            files = self.roster()
            if known := ({file.id: file for file in files} | {file.name: file for file in files}).get(typed):
                return known.id
            named = [file.id for file in files if (file.profile.name or "").casefold() == typed.casefold()]
            if typed and len(named) == 1 and typed not in absent_buyers(self.settings.buyers):
                return named[0]
        return typed

    def profile_file(self, wanted: str | None) -> ProfileFile:
        """By id. With none named, the only buyer or `default`."""
        files = self.roster()
        names = [file.name for file in files]
        if wanted is None and len(files) > 1 and DEFAULT not in names:
            raise UserError(
                "There are several profiles.",
                Remedy(f"Choose one with --buyer: {', '.join(names)}."),
            )
        if not wanted:
            return files[0]
        if file := ({file.name: file for file in files} | {file.id: file for file in files}).get(wanted):
            return file
        raise NotFoundError(
            f"There is no profile {quoted(wanted)}. It may have been removed. {nearest(wanted, names)}",
            Remedy(f"Profiles are in {self.settings.buyers}."),
        )

    def buyer_id(self, wanted: str | None) -> str:
        return self.profile_file(wanted).id

    def buyer(self, wanted: str | None) -> Buyer:
        return self.profile_file(wanted).buyer()

    def enrol(self) -> None:
        """Call it once before storing anything under a buyer's id."""
        enrol(self.settings)

    def version(self, roster: Roster | None = None) -> str:
        """Changes whenever a page would. It is cheap, as every open page asks every few seconds."""

        def buyers() -> str:
            return (roster or self.roster()).version

        if (only := self.only) is not None:  # what others do must not show
            return _version_of((self._market, buyers, partial(self._own_records, only)))
        return _version_of((self._decisions, self._market, buyers, self._memos, self._refusals, self._properties))

    def data_version(self) -> str:
        """Changes with the market's data, and with the files that were refused."""
        return _version_of((self._market, self._refusals))

    def _decisions(self) -> int:
        return self.ledger().size()

    def _own_records(self, buyer: str) -> object:
        memos, properties = buyer_folder(self.settings, buyer), PropertyStore(self.settings).properties(buyer)
        edits = [(each.token, len(each.history)) for each in properties]
        return [entry.id for entry in self.ledger().latest(buyer)], memos.exists() and memos.stat().st_mtime_ns, edits

    def _market(self) -> object:
        basis = self.basis()
        return basis.store, basis.rows, basis.version, basis.day, basis.feeds, basis.policy_hash

    def _properties(self) -> int:
        return PropertyStore(self.settings).changes()

    def _refusals(self) -> object:
        return inbox.refused(self.settings)

    def _memos(self) -> object:
        """The archive touches its folder whenever it files one."""
        return self.settings.memos.stat().st_mtime_ns


def _version_of(parts: Iterable[Callable[[], object]]) -> str:
    return digest(ascii([_or_its_error(part) for part in parts]).encode())[:16]


def _or_its_error(read: Callable[[], object]) -> object:
    try:
        return read()
    except FAULTS as error:
        return str(error)
