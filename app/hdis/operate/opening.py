"""What every command does to its home first: shut other accounts out, end what a kill left half done, and upgrade."""

import os
import stat
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hdis.operate.upgrade_toml import upgrade_toml
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import decode
from hdis_shared.base.toml_file import read_content
from hdis_shared.buyers import identity

WORKROOM = ".workroom.tmp"
SHARED = stat.S_IRWXU | stat.S_IRWXG | stat.S_ISGID  # a folder of the host's, under compose
_OTHERS = stat.S_IRWXG | stat.S_IRWXO
_OURS = ("*.sqlite*", "buyer*", "memos", "notify", "inbox", "downloads", "before-*", "sample", "cache", "policy.toml")


def open_home(settings: Settings) -> None:
    """It creates no home."""
    # Compose shares folders with the host's user, who must read what is written there. It closes them to others.
    os.umask(0o022 if _is_shared(settings.buyers) else 0o077)
    with suppress(OSError):  # a home that is not there, or not this account's to change
        _make_private(settings.root)
    for each in (replace(settings, sample=sample) for sample in (False, True)):
        if os.path.lexists(each.home / WORKROOM):
            _settle(each)
        if os.path.lexists(each.arriving_buyers):
            from hdis_shared.stores.enrolling import enrol

            enrol(each)
        upgrade_toml(each)
        _notice_copies(each)


def _notice_copies(settings: Settings) -> None:
    """A copied profile can be told from a renamed one only while its original is still there."""
    with suppress(OSError, UserError):  # whatever needs a buyer reports it
        seen = set(identity.read_register(settings.buyers).values())
        unseen = (path for path in settings.buyers.glob("*.toml") if seen.isdisjoint((path.stem, path.name)))
        if any(identity.marked_id(decode(read_content(path))) for path in unseen):
            from hdis_shared.stores.enrolling import enrol

            enrol(settings)


def _is_shared(folder: Path) -> bool:
    with suppress(OSError):
        return stat.S_IMODE(folder.stat().st_mode) == SHARED
    return False


def _make_private(root: Path) -> None:
    """Earlier releases left it open. HDIS_HOME may hold other things too, and those keep their modes."""
    if os.name != "posix" or not root.stat().st_mode & _OTHERS:
        return
    ours = [path for pattern in _OURS for path in root.glob(pattern) if not _is_shared(path)]
    for path in (*ours, *(inner for top in ours for inner in top.rglob("*"))):
        with suppress(OSError):
            _close(path)
    if not root.stat().st_mode & stat.S_ISVTX:  # everyone's, as /tmp is
        _close(root.resolve())


def _close(path: Path) -> None:
    if not path.is_symlink():
        path.chmod(path.stat().st_mode & ~_OTHERS)


def _settle(settings: Settings) -> None:
    from filelock import Timeout

    from hdis.operate.workroom import lock_of, settle

    with suppress(Timeout, PermissionError), lock_of(settings).acquire(timeout=0):  # unless its program still runs
        settle(settings)
