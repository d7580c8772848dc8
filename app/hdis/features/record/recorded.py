"""Finds a ledger entry, and rebuilds the pipeline that made it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hdis.pipeline import Pipeline
from hdis_shared.base.errors import UserError, nearest
from hdis_shared.base.settings import Settings
from hdis_shared.data.dataset import Dataset
from hdis_shared.stores.ledger import Entry, Ledger, Record
from hdis_shared.stores.observations import ObservationStore


class AlteredError(UserError):
    """What is stored is not what a decision was made from."""


def nothing_recorded(settings: Settings) -> str:
    return f"The ledger is empty. `hdis {'up --sample' if settings.sample else 'decide'}` records a decision."


@contextmanager
def _intact(what: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:  # pydantic's too
        problem = str(error).splitlines()[0]
        raise AlteredError(f"{what} cannot be read ({problem}). Restore the home from a backup.") from error


def entries_of(ledger: Ledger, buyer: str | None) -> list[Entry]:
    """Oldest first. A buyer who is not in a ledger that has others is a mistake."""
    with _intact("The ledger"):
        entries = ledger.entries()
    theirs = [entry for entry in entries if buyer in {None, entry.call.buyer}]
    if buyer is not None and entries and not theirs:
        known = sorted({entry.call.buyer for entry in entries})
        raise UserError(f"The ledger has no decision for '{buyer}'. {nearest(buyer, known)}")
    return theirs


def find(entries: Sequence[Entry], number: int) -> Entry:
    for entry in entries:
        if entry.id == number:
            return entry
    raise UserError(f"There is no entry {number}. `hdis history` lists them.")


def record_of(ledger: Ledger, entry: Entry) -> Record:
    with _intact("The stored decision or its policy"):
        record = ledger.record_of(entry.id)
    if record is None:
        raise AlteredError("The ledger lacks this decision's policy. Restore the home from a backup.")
    if record.policy.hash != record.assessment.policy_hash:
        raise AlteredError(
            f"The stored policy has the hash {record.policy.hash}, but the decision was made under "
            f"{record.assessment.policy_hash}. It has been altered, or another release wrote it."
        )
    if record.assessment.buyer.profile.hash != entry.week.profile_hash:
        raise AlteredError("The stored profile is not the one that the decision was made for. It has been altered.")
    return record


def pipeline_of(record: Record, store: ObservationStore) -> Pipeline:
    """The store as it stood then, whatever has been imported or withdrawn since."""
    with _intact("The observation store"):
        rows = store.as_read(record.snapshot)
    if rows is None:
        cause = "They have been altered" if store.id == record.store else "It was made from another store"
        raise AlteredError(
            f"The stored observations are not the {record.snapshot.rows:,} that this decision read. {cause}. "
            "Restore observations.sqlite from a backup."
        )
    data = record.assessment.data
    return Pipeline(Dataset(rows), record.policy, sample=data.sample, feeds=data.feeds)
