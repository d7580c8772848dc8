"""Buyers' profiles on disk: one TOML file each."""

import os
import re
import time
from collections.abc import Hashable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from hdis_shared.base.errors import UserError
from hdis_shared.base.text import decode, digest, valid_text
from hdis_shared.base.toml_file import parse_toml, read_content
from hdis_shared.buyers import identity
from hdis_shared.buyers.parsing import parse_profile
from hdis_shared.buyers.profile import Buyer, Profile

DEFAULT = "default"
_DEFAULT_FILE = "default.toml"  # in the register, where a bare `default` is the buyer who has no file yet
_BEING_REMOVED = "This buyer's removal was cut off. Remove them again to finish it."
_SETTLED_NS = 2_000_000_000  # the coarsest tick of a file system's clock


class ProfileFile(NamedTuple):
    path: Path
    name: str  # the file's, without its ending
    id: str
    marked: str | None  # the id written in the file
    profile: Profile  # empty if there is an error
    error: str | None = None
    content_hash: str = ""

    @property
    def label(self) -> str:
        """What to call this buyer."""
        return self.profile.name or ("You" if self.name == DEFAULT else self.name)

    @property
    def seen_as(self) -> str:
        """For the register."""
        return _DEFAULT_FILE if self.name == DEFAULT and self.path.exists() else self.name

    def buyer(self) -> Buyer:
        if self.error:
            raise UserError(self.error)
        return Buyer(id=self.id, profile=self.profile)


class Roster(tuple[ProfileFile, ...]):
    """Every buyer. The same object is given out until a profile or an id changes."""

    @cached_property
    def version(self) -> str:
        return digest(ascii([(file.name, file.id, file.error or file.content_hash) for file in self]).encode())


def buyer_path(folder: Path, name: str) -> Path:
    if not re.fullmatch(r"\w[\w .&-]{0,63}", name):
        raise UserError(f"'{name}' cannot name a profile. Use letters, digits and dashes, like `first-home`.")
    return folder / f"{name}.toml"


def load_buyer(path: Path) -> Buyer:
    """A profile from anywhere. It has no history, so its id is just its name."""
    return _read(path).buyer()


def load_buyers(folder: Path) -> tuple[list[Buyer], dict[str, str]]:
    """The good profiles, and the error of each bad one by id."""
    files = profile_files(folder)
    return [file.buyer() for file in files if not file.error], {file.id: file.error for file in files if file.error}


def profile_files(folder: Path, register: identity.Register | None = None) -> Roster:
    """By name, with `default` first. With no profile at all there is one buyer, `default`, whose file is not there."""
    stamps = _stamps(folder)
    return _roster(folder, stamps, tuple((identity.read_register(folder) if register is None else register).items()))


@lru_cache(8)
def _roster(
    folder: Path, stamps: tuple[tuple[str, Hashable], ...], known: tuple[tuple[str, str | None], ...]
) -> Roster:
    files: dict[str, ProfileFile] = {}
    for file in (_as_stamped(folder, *each) for each in sorted(stamps)):
        twice = f"{folder} holds two profiles named {file.name}. Rename or remove one."
        files[file.name] = file._replace(profile=Profile(), error=valid_text(twice)) if file.name in files else file
    register = {buyer_id: _last_name(buyer_id, seen_as, files.get(DEFAULT)) for buyer_id, seen_as in known}
    files = files or {DEFAULT: ProfileFile(buyer_path(folder, DEFAULT), DEFAULT, DEFAULT, None, Profile())}
    marks = {name: file.marked for name, file in files.items()}
    ids = identity.assign(marks, register)
    leaving = identity.being_removed(register)
    for name in (name for name, buyer_id in ids.items() if buyer_id in leaving):
        files[name] = files[name]._replace(error=_BEING_REMOVED)
    in_order = (files[name] for name in sorted(files, key=lambda name: (name != DEFAULT, name)))
    return Roster(file if file.id == ids[file.name] else file._replace(id=ids[file.name]) for file in in_order)


def _last_name(buyer_id: str, seen_as: str | None, default: ProfileFile | None) -> str | None:
    """The buyer with no file takes nothing over from a default.toml that has gone, or from one that comes back."""
    if seen_as == _DEFAULT_FILE:
        return DEFAULT if default else None
    return None if seen_as == DEFAULT and default and default.marked not in (None, buyer_id) else seen_as


def absent_buyers(folder: Path) -> set[str]:
    """The ids that were given to someone who now has no profile, or who is being removed."""
    register = identity.read_register(folder)
    present = {file.id for file in profile_files(folder, register)} - identity.being_removed(register)
    return {key for key in register if not identity.is_tombstone(key)} - present


@lru_cache(16384)
def _as_stamped(folder: Path, name: str, _: Hashable) -> ProfileFile:
    return _read(folder / name)


def _read(path: Path) -> ProfileFile:
    # Notepad adds `.txt` unseen. Skipping such a file would judge its buyer on defaults.
    misnamed = path.name.lower().endswith(".toml.txt")
    name = valid_text(Path(path.stem).stem if misnamed else path.stem)
    marked = None
    try:
        if valid_text(path.name) != path.name:
            raise UserError(f"The name of {path} is not text. Rename it.")
        content = read_content(path)
        marked = identity.marked_id(decode(content))
        if misnamed:
            raise UserError(f"{path} is not read as a profile. Rename it to {path.stem}.")
        return ProfileFile(path, name, name, marked, _profile_in(content, path), None, digest(content))
    except UserError as error:
        return ProfileFile(path, name, name, marked, Profile(), valid_text(str(error)))


def _profile_in(content: bytes, path: Path) -> Profile:
    values = parse_toml(content, str(path))
    try:
        return parse_profile(values)
    except UserError as error:
        raise UserError("\n".join(f"{path}: {line}" for line in str(error).splitlines())) from error


def _stamps(folder: Path) -> tuple[tuple[str, Hashable], ...]:
    """Each profile's name, and something that changes whenever it does. Every page asks, so few files are opened."""
    try:
        entries, now = list(os.scandir(folder)), time.time_ns()
    except FileNotFoundError:
        return ()
    except OSError as error:
        raise UserError(f"Cannot read {folder}: {error.strerror}. It should be a folder of profiles.") from error
    # Names that start with a dot or a tilde are editors' and macOS's leavings.
    return tuple(
        (entry.name, _stamp(entry, now))
        for entry in entries
        if entry.name.lower().endswith((".toml", ".toml.txt")) and not entry.name.startswith((".", "~"))
    )


def _stamp(entry: os.DirEntry[str], now: int) -> Hashable:
    """Two writes within one tick of the clock have the same time, so a fresh file is known by its content too."""
    try:
        status = entry.stat()
        fresh = abs(now - status.st_mtime_ns) < _SETTLED_NS
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, fresh and read_content(Path(entry))
    except (OSError, UserError):
        return None
