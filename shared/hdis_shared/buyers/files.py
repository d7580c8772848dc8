"""Buyers' profiles on disk: one TOML file each."""

import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hdis_shared.base.errors import UserError
from hdis_shared.base.text import decode, valid_text
from hdis_shared.base.toml_file import MOST_BYTES, parse_toml
from hdis_shared.buyers import identity
from hdis_shared.buyers.parsing import parse_profile
from hdis_shared.buyers.profile import Buyer, Profile

DEFAULT = "default"


class ProfileFile(NamedTuple):
    path: Path
    name: str  # the file's, without its ending
    id: str
    marked: str | None  # the id written in the file
    profile: Profile  # empty if there is an error
    error: str | None = None

    @property
    def label(self) -> str:
        """What to call this buyer."""
        return self.profile.name or ("You" if self.name == DEFAULT else self.name)

    def buyer(self) -> Buyer:
        if self.error:
            raise UserError(self.error)
        return Buyer(id=self.id, profile=self.profile)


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


def profile_files(folder: Path, register: identity.Register | None = None) -> list[ProfileFile]:
    """By name, with `default` first. With no profile at all there is one buyer, `default`, whose file is not there."""
    files: dict[str, ProfileFile] = {}
    for file in map(_read, _paths(folder)):
        twice = f"{folder} holds two profiles named {file.name}. Rename or remove one."
        files[file.name] = file._replace(profile=Profile(), error=valid_text(twice)) if file.name in files else file
    files = files or {DEFAULT: ProfileFile(buyer_path(folder, DEFAULT), DEFAULT, DEFAULT, None, Profile())}
    marks = {name: file.marked for name, file in files.items()}
    ids = identity.assign(marks, identity.read_register(folder) if register is None else register)
    return [files[name]._replace(id=ids[name]) for name in sorted(files, key=lambda name: (name != DEFAULT, name))]


def _read(path: Path) -> ProfileFile:
    # Notepad adds `.txt` unseen. Skipping such a file would judge its buyer on defaults.
    misnamed = path.name.lower().endswith(".toml.txt")
    name = valid_text(Path(path.stem).stem if misnamed else path.stem)
    marked = None
    try:
        if valid_text(path.name) != path.name:
            raise UserError(f"The name of {path} is not text. Rename it.")
        content = read_content(path)
        marked = _marked(content)
        if misnamed:
            raise UserError(f"{path} is not read as a profile. Rename it to {path.stem}.")
        return ProfileFile(path, name, name, marked, _profile_in(content, path))
    except UserError as error:
        return ProfileFile(path, name, name, marked, Profile(), valid_text(str(error)))


def read_content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)  # enough for the parser to refuse it
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


@lru_cache(4096)
def _marked(content: bytes) -> str | None:
    return identity.marked_id(decode(content))


@lru_cache(4096)  # every page reads every profile
def _profile_in(content: bytes, path: Path) -> Profile:
    values = parse_toml(content, str(path))
    try:
        return parse_profile(values)
    except UserError as error:
        raise UserError("\n".join(f"{path}: {line}" for line in str(error).splitlines())) from error


def _paths(folder: Path) -> list[Path]:
    try:
        paths = sorted(folder.iterdir())
    except FileNotFoundError:
        return []
    except OSError as error:
        raise UserError(f"Cannot read {folder}: {error.strerror}. It should be a folder of profiles.") from error
    # Names that start with a dot or a tilde are editors' and macOS's leavings.
    return [p for p in paths if p.name.lower().endswith((".toml", ".toml.txt")) and not p.name.startswith((".", "~"))]
