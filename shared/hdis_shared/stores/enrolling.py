"""Writing down who is who, before anything is recorded under their ids."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock

from hdis_shared.base.atomic import write_whole
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import decode
from hdis_shared.buyers import identity
from hdis_shared.buyers.files import ProfileFile, profile_files
from hdis_shared.property.store import PropertyStore
from hdis_shared.stores.ledger import Ledger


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


@contextmanager
def _locked(settings: Settings) -> Iterator[None]:
    path = identity.register_path(settings.buyers)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock"):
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
        known = {entry.call.buyer: entry.call.buyer for entry in Ledger(settings.ledger_db, create=False).latest()}
    files = profile_files(settings.buyers, known)
    register: identity.Register = {**dict.fromkeys(known), **{file.id: file.name for file in files}}
    if register != before:
        write_whole(identity.register_path(settings.buyers), json.dumps(register, indent=1).encode())
    for file in files:
        if file.marked != file.id and not file.error and os.access(file.path, os.W_OK):
            _mark(file)
    return files[0]


def _mark(file: ProfileFile) -> None:
    with suppress(OSError):  # in a folder that cannot be written, buyers are known by their file names
        write_whole(file.path, identity.with_mark(decode(file.path.read_bytes()), file.id).encode())
