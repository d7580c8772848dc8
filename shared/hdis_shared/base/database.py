"""SQLite as the stores use it: WAL, a format version, and one writer at a time."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from pathlib import Path

from filelock import FileLock, Timeout

from hdis_shared.base.atomic import drafting
from hdis_shared.base.errors import RESTORE, StoreError, UserError

BUSY_SECONDS = 30
BEFORE_UPGRADE = "before-upgrade"  # the folder for a copy of each file as it was before a migration
BEFORE_RESTORE = "before-restore"  # the folder for what each restore replaced
RESTORING = ".restoring.tmp"  # in a home whose files are being replaced
SIDE_FILES = ("-wal", "-shm", "-journal")
Migration = Sequence[str]
_PAGE_BYTES = 4096
_DAMAGE = ("NOTADB", "CORRUPT")
_TROUBLES = {
    **dict.fromkeys(_DAMAGE, "is damaged"),
    **dict.fromkeys(("READONLY", "PERM"), "cannot be written. Check who owns it and its folder"),
    "CANTOPEN": "cannot be opened. Check that it is still there, and who owns it and its folder",
    **dict.fromkeys(("FULL", "IOERR"), "cannot be written. Check that the disk is sound and has room"),
    "BUSY": "is locked by another program. Close that and try again",
}


def append_only(table: str) -> list[str]:
    return [
        f"CREATE TRIGGER {table}_no_{verb.lower()} BEFORE {verb} ON {table} "
        f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
        for verb in ("UPDATE", "DELETE")
    ]


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """To a file that exists and is whole. SQLite alone would take an empty one for new, and pad a short one."""
    try:
        address = f"{path.absolute().as_uri()}?mode=rw"
        with closing(sqlite3.connect(address, timeout=BUSY_SECONDS, isolation_level=None, uri=True)) as db:
            if not path.stat().st_size:
                raise StoreError(f"{path} is empty. Deleting it starts again without what it held.", RESTORE)
            if path.stat().st_size % _PAGE_BYTES and not Path(f"{path}-wal").exists():
                raise StoreError(f"{path} is damaged: it has been cut short.", RESTORE)
            yield db
    except sqlite3.DatabaseError as error:
        kind = getattr(error, "sqlite_errorname", "SQLITE_").split("_")[1]
        if kind in _TROUBLES:
            raise StoreError(
                f"{path} {_TROUBLES[kind]} (SQLite: {error}).", RESTORE if kind in _DAMAGE else None
            ) from error
        raise


def copy_database(source: Path, target: Path) -> None:
    """As it stood at one moment, even while others write to either file."""
    with connect(source) as old, closing(sqlite3.connect(target, timeout=BUSY_SECONDS)) as new:
        old.backup(new)
        if (verdict := new.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise StoreError(f"{source} is damaged (SQLite: {verdict.splitlines()[-1]}).", RESTORE)


class Database:
    """One file. Every use opens its own connection, so threads and processes may share it.

    `migrations[n]` takes the file from format n to n + 1. A released migration is never edited.
    Without `create`, a file that is not there reads as empty and is not made.
    """

    def __init__(self, path: Path, migrations: Sequence[Migration], *, create: bool = True) -> None:
        self.path, self._migrations = path, migrations
        self._refuse_half_a_home()
        self.absent = not (create or os.path.lexists(path))
        if self.absent:
            return
        try:
            if not path.exists() or self._format() < len(migrations):
                path.parent.mkdir(parents=True, exist_ok=True)
                with FileLock(f"{path}.migrate"):
                    self._migrate()
        except OSError as error:
            raise UserError(f"Cannot open {path}: {error.strerror}. Set HDIS_HOME to a folder you own.") from error

    @classmethod
    def as_it_is(cls, path: Path) -> "Database":
        """A file that exists, in whatever format it has."""
        with connect(path) as db:
            return cls(path, [()] * db.execute("PRAGMA user_version").fetchone()[0])

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        self._refuse_half_a_home()
        with closing(sqlite3.connect(":memory:")) if self.absent else connect(self.path) as db:
            if self.absent:
                db.executescript(";".join([*chain(*self._migrations), "PRAGMA query_only = ON"]))
            yield db

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """One transaction, on disk when the block ends. An exception undoes all of it."""
        with self._alone() as db:
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA secure_delete = ON")
            db.execute("BEGIN IMMEDIATE")
            with db:
                yield db

    def scrub(self) -> None:
        """No byte of what was deleted stays: the file is rebuilt without its free pages, and its log is emptied."""
        if self.absent:
            return
        with self._alone() as db:
            db.execute("VACUUM")
            if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise StoreError(
                    f"It is removed, but traces stay in {self.path}-wal while another program reads that store. "
                    "Close the program, and they go."
                )

    @contextmanager
    def _alone(self) -> Iterator[sqlite3.Connection]:
        """Up to 3.51.2, SQLite can damage a file when one connection checkpoints as another writes, so none do."""
        with ExitStack() as stack:
            try:
                if not self.absent:
                    stack.enter_context(FileLock(f"{self.path}.writer").acquire(BUSY_SECONDS, poll_interval=0.002))
            except Timeout:
                raise StoreError(f"{self.path} {_TROUBLES['BUSY']}.") from None
            except OSError as error:
                raise StoreError(f"{self.path} {_TROUBLES['PERM']} ({error.strerror}).") from error
            yield stack.enter_context(self.read())

    def _refuse_half_a_home(self) -> None:
        if self.path.with_name(RESTORING).exists():
            raise StoreError(f"{self.path.parent} is being restored. If that was cut off, any `hdis` command ends it.")

    def _format(self) -> int:
        with self.read() as db:
            version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > len(self._migrations):
            raise UserError(
                f"{self.path} has format {version}, and this release reads up to {len(self._migrations)}. "
                "Upgrade gta-hdis."
            )
        return version

    def _create(self) -> None:
        """Never leaves an empty file, which would read as a damaged one."""
        for ending in SIDE_FILES:  # left by a deleted file, and would be applied to this one
            Path(f"{self.path}{ending}").unlink(missing_ok=True)
        with drafting(self.path) as draft, closing(sqlite3.connect(draft)) as db:
            db.executescript(f"PRAGMA page_size = {_PAGE_BYTES}; PRAGMA journal_mode = WAL")

    def _keep_copy(self, version: int) -> None:
        kept = self.path.parent / BEFORE_UPGRADE / f"{self.path.stem}.format-{version}{self.path.suffix}"
        kept.parent.mkdir(exist_ok=True)
        with drafting(kept, private=True) as draft:
            copy_database(self.path, draft)

    def _migrate(self) -> None:
        if not self.path.exists():
            self._create()
        version = self._format()
        if 0 < version < len(self._migrations):
            self._keep_copy(version)
        for number, statements in enumerate(self._migrations[version:], version + 1):
            with self.write() as db:
                for statement in statements:
                    db.execute(statement)
                db.execute(f"PRAGMA user_version = {number}")
