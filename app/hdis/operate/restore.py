"""Checks a backup, then puts it in a home's place. What it replaces is kept."""

import secrets
import shutil
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from pydantic import ValidationError

from hdis.features.access.invitations import end_access_of_strangers
from hdis.features.access.password import PASSWORD_FILE
from hdis.home import Home
from hdis.operate.backup import FORMAT, MANIFEST, POLICY, Manifest
from hdis.operate.home_files import data_files, in_use, is_data, is_store
from hdis.operate.upgrade_toml import upgrade_toml
from hdis.operate.workroom import INCOMING, Swap, swap, workroom
from hdis_shared.base import clock
from hdis_shared.base.database import BEFORE_RESTORE, connect
from hdis_shared.base.errors import StoreError, UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.settings import Settings
from hdis_shared.buyers.identity import register_path

MOST_BYTES = 50 * 10**9  # unpacked
MOST_MANIFEST_BYTES = 100 * 10**6
_NOTES = "README.md"  # compose's folders come with one each, so they do not count as data
_BOOKKEEPING = ("feeds.sqlite", "inbox.sqlite")


class Restored(Frozen):
    home: str
    backup: Manifest
    kept_in: str | None  # what was in the home before
    in_use: bool
    policy_unused: bool  # HDIS_POLICY names a file that differs from the backup's policy
    password_kept: bool


def restore(settings: Settings, source: Path, *, force: bool = False) -> Restored:
    try:
        with workroom(settings) as scratch:
            staged = scratch / INCOMING
            staged.mkdir()
            manifest = _unpack(source, staged, settings)
            upgrade_toml(Settings(staged))
            _check_stores(source, staged, manifest)
            _renumber(Settings(staged))
            return _put_in_place(settings, staged, manifest, source, force)
    except OSError as error:
        place = error.filename or settings.home
        raise UserError(f"Nothing was restored. {place}: {error.strerror}. Put that right and try again.") from error


def _unpack(source: Path, staged: Path, settings: Settings) -> Manifest:
    try:
        with ZipFile(source) as archive:
            manifest = _manifest(archive, source, settings)
            members = [archive.getinfo(name) for name in manifest.files]
            size, room = sum(member.file_size for member in members), shutil.disk_usage(staged).free
            if size > min(MOST_BYTES, room // 2):
                raise UserError(
                    f"{source} unpacks to {size / 1e9:.1f} GB. The limit is {MOST_BYTES // 10**9} GB, "
                    f"and half of the {room / 1e9:.1f} GB that this disk has free."
                )
            for member in members:  # reading one checks its checksum
                archive.extract(member, staged)
    except (BadZipFile, KeyError, ValidationError, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise UserError(f"{source} is damaged, or `hdis backup` did not make it. Nothing was changed.") from error
    return manifest


def _manifest(archive: ZipFile, source: Path, settings: Settings) -> Manifest:
    with archive.open(MANIFEST) as file:
        manifest = Manifest.model_validate_json(file.read(MOST_MANIFEST_BYTES))
    if manifest.format > FORMAT:
        raise UserError(f"A later release made {source}. Upgrade gta-hdis, then restore it.")
    if manifest.sample != settings.sample:
        kind, cure = ("the synthetic sample", "Add") if manifest.sample else ("real data", "Leave out")
        raise UserError(f"{source} holds {kind}, and the two are kept apart. {cure} --sample.")
    for name in map(PurePosixPath, manifest.files):
        if not name.parts or name.is_absolute() or ".." in name.parts or not is_data(Path(name)):
            raise BadZipFile(name)
    return manifest


def _check_stores(source: Path, staged: Path, manifest: Manifest) -> None:
    try:
        for name in filter(is_store, map(Path, manifest.files)):
            with connect(staged / name) as db:
                if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                    raise StoreError(str(name))
    except StoreError as error:
        raise UserError(f"{source} holds a damaged store. Nothing was changed. Try an earlier backup.") from error
    try:
        home = Home(Settings(staged))
        home.ledger(), home.store()
    except UserError as error:
        raise UserError(f"A later release made {source}. Upgrade gta-hdis, then restore it.") from error


def _put_in_place(settings: Settings, staged: Path, manifest: Manifest, source: Path, force: bool) -> Restored:
    home, busy = settings.home, in_use(settings)
    # A home keeps its own password: a backup's may be missing, or since withdrawn.
    guards = {PASSWORD_FILE} if (home / PASSWORD_FILE).exists() else set()
    old = [name for name in data_files(settings) if name.name != _NOTES and not (home / name).samefile(source)]
    old = [name for name in old if name not in guards]
    if busy and not force:
        raise UserError(f"{home} is in use. Stop `hdis up`, `hdis web` or the containers first. Nothing was changed.")
    if not force and {home / name for name in old} - _made_unasked(settings):
        raise UserError(f"{home} already has data. Add --force to replace it; what is there now will be kept aside.")
    new = sorted(set(map(Path, manifest.files)) - guards, key=lambda name: (name != PASSWORD_FILE, name))
    kept = Path(BEFORE_RESTORE, f"{clock.today()}-{secrets.token_hex(4)}")
    named = settings.named_policy and settings.policy_file
    unused = bool(named and POLICY in new and named.read_bytes() != (staged / POLICY).read_bytes())
    end_access_of_strangers(Home(settings), Home(Settings(staged)))
    swap(settings, Swap(old=old, new=new, kept=kept))
    return Restored(
        home=str(home),
        backup=manifest,
        kept_in=str(home / kept) if old else None,
        in_use=busy,
        policy_unused=unused,
        password_kept=bool(guards),
    )


def _made_unasked(settings: Settings) -> set[Path]:
    """What merely opening the page leaves in a home."""
    found = {register_path(settings.buyers), *(settings.home / name for name in _BOOKKEEPING)}
    with suppress(UserError):  # a damaged store may hold anything
        if not (Home(settings).ledger().size() or Home(settings).store().size()):
            found |= {settings.ledger_db, settings.observations_db}
    return found


def _renumber(staged: Settings) -> None:
    """Events are named by store and run. Those after the backup took the next runs, so the store needs a new id."""
    if staged.observations_db.exists():
        with connect(staged.observations_db) as db:
            db.execute("UPDATE identity SET id = lower(hex(randomblob(6)))")
