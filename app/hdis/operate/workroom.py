"""Where a backup or a restore works, and the exchange of a home's files, which happens whole however it is cut off."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from hdis.operate.opening import WORKROOM
from hdis_shared.base.atomic import sync_folder, write_whole
from hdis_shared.base.database import RESTORING, SIDE_FILES, connect
from hdis_shared.base.errors import StoreError, UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.settings import Settings

INCOMING, _OUTGOING = "incoming", "outgoing"


class Swap(Frozen):
    """Paths are relative to the home."""

    old: list[Path]
    new: list[Path]  # waiting in INCOMING
    kept: Path  # the folder for the old


@contextmanager
def workroom(settings: Settings) -> Iterator[Path]:
    """An empty folder in the home, for one program at a time."""
    settings.home.mkdir(parents=True, exist_ok=True)
    with lock_of(settings):
        settle(settings)
        (settings.home / WORKROOM).mkdir(0o700)
        try:
            yield settings.home / WORKROOM
        finally:
            settle(settings)


def lock_of(settings: Settings) -> FileLock:
    return FileLock(settings.home / ".workroom-lock.tmp")


def swap(settings: Settings, plan: Swap) -> None:
    """Commits to the exchange, which leaving the workroom carries out. Until then no store of the home opens."""
    room = settings.home / WORKROOM
    for name in plan.new:
        with (room / INCOMING / name).open("r+b") as file:
            os.fsync(file.fileno())
    for name in plan.old:  # whatever needs room on the disk comes before the commitment
        (room / _OUTGOING / name).parent.mkdir(parents=True, exist_ok=True)
    for name in (*plan.new, *([plan.kept] if plan.old else [])):
        (settings.home / name).parent.mkdir(parents=True, exist_ok=True)
    write_whole(room / RESTORING, plan.model_dump_json().encode())
    (room / RESTORING).replace(settings.home / RESTORING)
    sync_folder(settings.home)


def settle(settings: Settings) -> None:
    """With the lock held: end an exchange that was committed to, and clear away anything else."""
    home, mark = settings.home, settings.home / RESTORING
    if mark.exists():
        try:
            _exchange(home, Swap.model_validate_json(mark.read_bytes()))
        except OSError as error:
            raise UserError(
                f"A restore of {home} could not finish. {error.filename or home}: {error.strerror}. "
                "Nothing is lost. Put that right, and the next `hdis` command finishes it."
            ) from error
        mark.unlink()
    shutil.rmtree(home / WORKROOM, ignore_errors=True)


def _exchange(home: Path, plan: Swap) -> None:
    """Each half can be repeated, and the outgoing folder's move marks the end of the first."""
    incoming, outgoing = home / WORKROOM / INCOMING, home / WORKROOM / _OUTGOING
    if outgoing.exists():
        for name in plan.old:
            if name.suffix == ".sqlite":
                _wait_until_closed(home / name)
            for ending in ("", *SIDE_FILES):
                _move(Path(f"{home / name}{ending}"), Path(f"{outgoing / name}{ending}"))
        outgoing.rename(home / plan.kept)
    for name in plan.new:
        _move(incoming / name, home / name)
    for folder in {(home / name).parent for name in plan.new}:
        sync_folder(folder)
    for folder in sorted({folder for name in plan.old for folder in name.parents[:-2]}, reverse=True):
        with suppress(OSError):  # only if it is now empty
            (home / folder).rmdir()


def _wait_until_closed(store: Path) -> None:
    """A connection that outlived the move would delete the new store's log."""
    with suppress(StoreError), connect(store) as db:  # a damaged store is moved as it is
        db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")


def _move(source: Path, target: Path) -> None:
    if os.path.lexists(source):
        shutil.move(source, target)  # under compose, some folders are on another disk
