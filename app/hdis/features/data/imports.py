"""Importing files, listing what was imported, and undoing it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from hdis.home import Home
from hdis_services.ingest import Importer, gap_notes, shape_of, withdraw, writable_store
from hdis_shared.base import clock
from hdis_shared.base.errors import UserError
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.imports import Imported, ImportEntry
from hdis_shared.stores.feeds import FeedBook, Unreadable
from hdis_shared.tables.files import MAX_FILE_BYTES

__all__ = [
    "MAX_FILE_BYTES",
    "ImportEntry",
    "Imported",
    "gaps",
    "import_paths",
    "importer",
    "list_imports",
    "undo",
]


def importer(home: Home, *, force: bool = False) -> Importer:
    """`force` accepts implausible values, and applies a file that was seen before."""

    def keep_shape(data: bytes) -> None:
        FeedBook(home.settings).unreadable(Unreadable("import", "a file that was added", clock.now(), shape_of(data)))

    return Importer(writable_store(home.settings), home.policy(), home.today(), force, keep_shape)


def import_paths(home: Home, paths: Iterable[Path], force: bool = False) -> Iterator[Imported]:
    """Files and folders. A refused file has an `error`, stores nothing, and does not stop the rest."""
    return importer(home, force=force).paths(paths)


def gaps(home: Home) -> list[str]:
    """A sentence for each run of months that a needed series lacks."""
    return gap_notes(Dataset(home.observations()), home.policy())


def list_imports(home: Home) -> list[ImportEntry]:
    """Oldest first. Downloads and typed months are imports too."""
    return [] if home.settings.sample else home.store().imports()


def undo(home: Home, number: int | None = None) -> ImportEntry:
    """By default the last import that is in force."""
    if not list_imports(home):
        raise UserError("Nothing has been imported, so there is nothing to undo.")
    return withdraw(writable_store(home.settings), number, home.policy(), home.today())
