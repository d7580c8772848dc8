"""Finding and erasing someone's rows in a store, and in the copies that upgrades and restores have kept of it."""

import sqlite3
from collections.abc import Iterator, Mapping
from pathlib import Path

from hdis_shared.base.database import BEFORE_RESTORE, BEFORE_UPGRADE, Database

Where = Mapping[str, str]  # a table: the condition that picks the rows. A table comes before any that it refers to
ColumnValues = Mapping[str, str]  # of the conditions' named parameters


def kept_homes(home: Path) -> list[Path]:
    """What each restore replaced."""
    return sorted(folder for folder in (home / BEFORE_RESTORE).glob("*") if folder.is_dir())


def with_earlier_formats(store: Path) -> list[Path]:
    """Those of its files that exist."""
    copies = sorted((store.parent / BEFORE_UPGRADE).glob(f"{store.stem}.format-*{store.suffix}"))
    return [path for path in (store, *copies) if path.exists()]


def count_rows(store: Path, where: Where, values: ColumnValues) -> dict[str, int]:
    with Database.as_it_is(store).read() as db:
        return {table: db.execute(f"SELECT count(*) {rows}", values).fetchone()[0] for table, rows in _rows(db, where)}


def read_rows(store: Path, where: Where, values: ColumnValues) -> dict[str, list[dict[str, object]]]:
    with Database.as_it_is(store).read() as db:
        db.row_factory = sqlite3.Row
        return {table: [*map(dict, db.execute(f"SELECT * {rows}", values))] for table, rows in _rows(db, where)}


def erase_rows(store: Path, where: Where, values: ColumnValues) -> None:
    """The one exception to append-only. It scrubs even if it finds no row, in case an earlier try was cut off."""
    database = Database.as_it_is(store)
    with database.write() as db:
        guards = db.execute("SELECT name, sql FROM sqlite_master WHERE name GLOB '*_no_delete'").fetchall()
        for name, _ in guards:
            db.execute(f"DROP TRIGGER {name}")
        for _, rows in _rows(db, where):
            db.execute(f"DELETE {rows}", values)
        for _, statement in guards:
            db.execute(statement)
    database.scrub()


def _rows(db: sqlite3.Connection, where: Where) -> Iterator[tuple[str, str]]:
    """An earlier format may lack a table."""
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    return ((table, f"FROM {table} WHERE {condition}") for table, condition in where.items() if table in tables)
