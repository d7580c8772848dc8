"""Which files in a home are the user's data, and whether a program is using them."""

import os
from collections.abc import Iterator
from pathlib import Path

from hdis_shared.base.database import BEFORE_RESTORE, BEFORE_UPGRADE, SIDE_FILES
from hdis_shared.base.locks import is_held
from hdis_shared.base.settings import Settings

UP_LOCK = "up.lock"
# Sessions and invitations are left out, so that no restore brings back one that has ended.
_NOT_DATA = {"access.sqlite", "cache", "nats", "nats-password", "sample", BEFORE_UPGRADE, BEFORE_RESTORE}
_PASSING = (".lock", "-alive.tmp", *(f".sqlite{ending}" for ending in (".migrate", ".writer", *SIDE_FILES)))


def is_store(name: Path) -> bool:
    return name.suffix == ".sqlite" and name.parts[0] not in {"buyers", "inbox", "memos", "downloads"}


def is_data(name: Path) -> bool:
    """`name` is a file's, relative to the home."""
    return _holds_data(name) and not name.name.endswith(_PASSING)


def data_files(settings: Settings) -> list[Path]:
    """Relative to the home, each before whatever it refers to.

    The ledger and the observations only grow, so copies taken in this order fit together while services write.
    """
    last = [settings.ledger_db.name, settings.observations_db.name]
    found = _walk(settings.home) if settings.home.exists() else ()
    return sorted(found, key=lambda name: (is_store(name), str(name) in last, str(name) == last[-1], name))


def in_use(settings: Settings) -> bool:
    """Whatever keeps running on a home holds a lock in it."""
    return any(map(is_held, settings.home.glob("*.lock")))


def _holds_data(name: Path) -> bool:
    """A folder may be named after a buyer, so only a hidden one can be a draft."""
    drafts = (part for part in name.parts if part.startswith(".") and part.endswith((".tmp", ".draft")))
    return name.parts[0] not in _NOT_DATA and not any(drafts)


def _walk(home: Path) -> Iterator[Path]:
    def unless_gone(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            raise error

    for parent, folders, files in os.walk(home, onerror=unless_gone, followlinks=True):
        inside = Path(parent).relative_to(home)
        folders[:] = [name for name in folders if _holds_data(inside / name)]
        yield from (inside / name for name in files if is_data(inside / name) and Path(parent, name).is_file())
