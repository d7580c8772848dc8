"""SQLite as the stores use it: WAL, a format version, and migrations under a lock."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path

from filelock import FileLock

from hdis_shared.base.errors import StoreError, UserError

BUSY_SECONDS = 30
Migration = Sequence[str]
_TROUBLES = {
    **dict.fromkeys(("NOTADB", "CORRUPT"), "is damaged. Restore it from a backup"),
    **dict.fromkeys(("READONLY", "CANTOPEN", "PERM"), "cannot be written. Check who owns it and its folder"),
    **dict.fromkeys(("FULL", "IOERR"), "cannot be written. Check that the disk is sound and has room"),
    "BUSY": "is locked by another program. Close that and try again",
}


def append_only(table: str) -> list[str]:
    return [
        f"CREATE TRIGGER {table}_no_{verb.lower()} BEFORE {verb} ON {table} "
        f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
        for verb in ("UPDATE", "DELETE")
    ]


class Database:
    """One file. Every use opens its own connection, so threads and processes may share it.

    `migrations[n]` takes the file from format n to n + 1. A released migration is never edited.
    Without `create`, a file that is not there reads as empty and is not made.
    """

    def __init__(self, path: Path, migrations: Sequence[Migration], *, create: bool = True) -> None:
        self.path, self._migrations = path, migrations
        self.absent = not (create or os.path.lexists(path))
        if self.absent:
            return
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{path}.migrate"):
                self._migrate(migrations)
        except OSError as error:
            raise UserError(f"Cannot open {path}: {error.strerror}. Set HDIS_HOME to a folder you own.") from error

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        try:
            where = ":memory:" if self.absent else self.path
            with closing(sqlite3.connect(where, timeout=BUSY_SECONDS, isolation_level=None)) as db:
                if self.absent:
                    db.executescript(";".join([*chain(*self._migrations), "PRAGMA query_only = ON"]))
                yield db
        except sqlite3.DatabaseError as error:
            kind = getattr(error, "sqlite_errorname", "SQLITE_").split("_")[1]
            if kind in _TROUBLES:
                raise StoreError(f"{self.path} {_TROUBLES[kind]} (SQLite: {error}).") from error
            raise

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """One transaction, on disk when the block ends. An exception undoes all of it."""
        with self.read() as db:
            db.execute("PRAGMA synchronous = FULL")
            db.execute("BEGIN IMMEDIATE")
            with db:
                yield db

    def _migrate(self, migrations: Sequence[Migration]) -> None:
        with self.read() as db:
            version: int = db.execute("PRAGMA user_version").fetchone()[0]
            if version > len(migrations):
                raise UserError(
                    f"{self.path} has format {version}, and this release reads up to {len(migrations)}. "
                    "Upgrade gta-hdis."
                )
            if version == 0:
                db.execute("PRAGMA journal_mode = WAL")
        for number, statements in enumerate(migrations[version:], version + 1):
            with self.write() as db:
                for statement in statements:
                    db.execute(statement)
                db.execute(f"PRAGMA user_version = {number}")
