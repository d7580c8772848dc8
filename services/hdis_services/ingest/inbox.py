"""Files dropped in the inbox. They stay where they are; what was read is remembered elsewhere."""

import time
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from hdis_services.ingest.importer import Importer
from hdis_shared.base.database import Database
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import valid_text
from hdis_shared.data.imports import Imported
from hdis_shared.policy.schema import Policy
from hdis_shared.stores.observations import ObservationStore
from hdis_shared.tables.files import files_in

SETTLE_SECONDS = 1.0  # a file must be this long unchanged before it is read
MID_ROW_SECONDS = 30.0  # and this long if it stops in mid-row, where a cut-off number is still a number
MIGRATIONS = [["CREATE TABLE seen (name TEXT PRIMARY KEY, mark TEXT NOT NULL, context TEXT NOT NULL, error TEXT)"]]


class _Seen(NamedTuple):
    mark: str  # changes whenever the file does, or the store is a new one
    context: str  # a refusal may not hold on another day, or once more is stored
    error: str | None


def sweep(settings: Settings, store: ObservationStore, policy: Policy, today: date) -> list[Imported]:
    """Read what is new or changed. Reports only files newly read or newly refused."""
    if settings.sample:
        return []
    db = _database(settings)
    with db.read() as connection:
        seen = {name: _Seen(*rest) for name, *rest in connection.execute("SELECT * FROM seen")}
    files, trouble = _listing(settings.inbox)
    marks = {name: _mark(store, path) for name, path in files.items()}
    context = f"{today} {store.version()}"
    stale = [name for name in files if not _current(seen.get(name), marks[name], context)]
    if stale:
        time.sleep(max(0, SETTLE_SECONDS - min(_age(files[name]) for name in stale)))
    results = []
    for name in stale:
        if marks[name] and _mark(store, files[name]) == marks[name] and not _mid_row(files[name]):
            result = Importer(store, policy, today).file(files[name])._replace(name=name)
            _remember(db, name, _Seen(marks[name], context, result.error))
            repeated = name in seen and (seen[name].mark, seen[name].error) == (marks[name], result.error)
            results += [] if result.known or repeated else [result]
    if trouble and trouble.name not in seen:
        _remember(db, trouble.name, _Seen("", "", trouble.error))
        results.append(trouble)
    _forget(db, seen.keys() - {*files, trouble and trouble.name})
    return results


def refused(settings: Settings) -> list[Imported]:
    """Files still in the inbox that were refused when last read."""
    if not (settings.home / "inbox.sqlite").exists():
        return []
    with _database(settings).read() as db:
        rows = db.execute("SELECT name, error FROM seen WHERE error IS NOT NULL ORDER BY name").fetchall()
    files, trouble = _listing(settings.inbox)
    return [Imported(name, error=error) for name, error in rows if name in files] + ([trouble] if trouble else [])


def _database(settings: Settings) -> Database:
    return Database(settings.home / "inbox.sqlite", MIGRATIONS)


def _listing(inbox: Path) -> tuple[dict[str, Path], Imported | None]:
    files = {}
    with suppress(OSError):
        inbox.mkdir(exist_ok=True)
    try:
        for path in files_in(inbox):
            files[valid_text(path.relative_to(inbox).as_posix())] = path
    except OSError as error:
        return files, Imported(".", error=f"{error.filename}: {error.strerror}. Make it a folder that can be read.")
    return files, None


def _mark(store: ObservationStore, path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return ""  # it has just been taken away
    return f"{store.id} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _current(seen: _Seen | None, mark: str, context: str) -> bool:
    return seen is not None and seen.mark == mark and (seen.error is None or seen.context == context)


def _age(path: Path) -> float:
    """Seconds since it changed. A copy may keep its original's modification time, but not its change time."""
    try:
        status = path.stat()
    except OSError:
        return 0
    return abs(time.time() - max(status.st_mtime, status.st_ctime))


def _mid_row(path: Path) -> bool:
    """Only a table needs this care: half a PDF, zip or JSON file is refused, and read again once it grows."""
    with suppress(OSError), path.open("rb") as file:
        if _age(path) < MID_ROW_SECONDS and not file.read(4).startswith((b"%PDF", b"PK", b"{", b"[")):
            file.seek(max(0, path.stat().st_size - 2))
            return not file.read(2).strip(b"\0").endswith((b"\n", b"\r"))
    return False


def _remember(db: Database, name: str, seen: _Seen) -> None:
    with db.write() as connection:
        connection.execute("INSERT OR REPLACE INTO seen VALUES (?, ?, ?, ?)", (name, *seen))


def _forget(db: Database, names: set[str]) -> None:
    if names:
        with db.write() as connection:
            connection.executemany("DELETE FROM seen WHERE name = ?", [(name,) for name in names])
