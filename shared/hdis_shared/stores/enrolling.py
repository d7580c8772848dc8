"""Writing down who is who, before anything is recorded under their ids."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from filelock import FileLock

from hdis_shared.base.atomic import sync_folder, write_whole
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import decode
from hdis_shared.buyers import identity
from hdis_shared.buyers.files import ProfileFile, profile_files
from hdis_shared.property.store import PropertyStore
from hdis_shared.stores.ledger import Ledger

_GATHERING = ".gathering.tmp"


def enrol(settings: Settings) -> None:
    """Mark each profile with its id, and retire the ids whose files have gone."""
    with _locked(settings):
        _write_down(settings)


@contextmanager
def changing_buyers(settings: Settings) -> Iterator[None]:
    """Around any change to the buyers folder. One process holds it at a time."""
    with _locked(settings):
        first = _write_down(settings)
        unnamed = not first.path.exists()
        yield
        if unnamed:
            _inherit(settings, first.id)
        _write_down(settings)


def save_together(settings: Settings, files: Mapping[str, bytes]) -> None:
    """By file name, within `changing_buyers`. All are saved or none is, however it is cut off."""
    draft = settings.buyers / _GATHERING
    try:
        draft.mkdir(parents=True)
        for name, content in files.items():
            old = settings.buyers / name
            write_whole(draft / name, content, private=True)
            if old.exists():
                shutil.copymode(old, draft / name)
        draft.rename(settings.arriving_buyers)
        sync_folder(settings.buyers)
    finally:
        _settle(settings)


def begin_removal(settings: Settings, buyer: str) -> None:
    """From here on, nothing is stored under this id."""
    with _locked(settings):
        _write_down(settings)
        _save(settings, {buyer: None} | identity.read_register(settings.buyers) | {identity.tombstone(buyer): None})


def end_removal(settings: Settings, buyer: str) -> None:
    with _locked(settings):
        strike_out(settings, buyer)
        _write_down(settings)


def strike_out(settings: Settings, buyer: str) -> None:
    """Leaves only the tombstone of an id."""
    register = identity.read_register(settings.buyers)
    if buyer in register:
        del register[buyer]
        _save(settings, register | {identity.tombstone(buyer): None})


def _settle(settings: Settings) -> None:
    shutil.rmtree(settings.buyers / _GATHERING, ignore_errors=True)
    if (arriving := settings.arriving_buyers).is_dir():
        for file in list(arriving.iterdir()):
            file.replace(settings.buyers / file.name)
        sync_folder(settings.buyers)
        arriving.rmdir()


@contextmanager
def _locked(settings: Settings) -> Iterator[None]:
    path = identity.register_path(settings.buyers)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock"):
            _settle(settings)
            yield
    except OSError as error:
        raise UserError(f"Cannot write in {path.parent}: {error.strerror}. Check who owns that folder.") from error


def _inherit(settings: Settings, buyer: str) -> None:
    """Whoever added a property before there was any profile is the buyer of the first one."""
    first, *others = profile_files(settings.buyers)
    if first.path.exists() and not others and PropertyStore(settings).properties(buyer):
        _mark(first._replace(id=buyer))


def _write_down(settings: Settings) -> ProfileFile:
    """Gives the first buyer."""
    before = known = identity.read_register(settings.buyers)
    if not before:  # the first release kept no register, and its ids were file names
        marked = {file.name for file in profile_files(settings.buyers) if file.marked}
        recorded = (entry.call.buyer for entry in Ledger(settings.ledger_db, create=False).latest())
        known = {buyer: None if buyer in marked else buyer for buyer in recorded}
    files = profile_files(settings.buyers, known)
    register: identity.Register = {**dict.fromkeys(known), **{file.id: file.seen_as for file in files}}
    if register != before:
        _save(settings, register)
    for file in files:
        # A faulty file is left as it is, unless it is a copy that still bears another buyer's mark.
        if file.marked != file.id and (file.marked or not file.error) and os.access(file.path, os.W_OK):
            _mark(file)
    return files[0]


def _save(settings: Settings, register: identity.Register) -> None:
    write_whole(identity.register_path(settings.buyers), json.dumps(register, indent=1).encode())


def _mark(file: ProfileFile) -> None:
    with suppress(OSError):  # in a folder that cannot be written, buyers are known by their file names
        write_whole(file.path, identity.with_mark(decode(file.path.read_bytes()), file.id).encode())
