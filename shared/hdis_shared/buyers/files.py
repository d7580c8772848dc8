"""Buyers' profiles on disk: one TOML file each."""

import re
from pathlib import Path

from hdis_shared.base.errors import UserError
from hdis_shared.base.text import valid_text
from hdis_shared.base.toml_file import read_toml
from hdis_shared.buyers.parsing import parse_profile
from hdis_shared.buyers.profile import Buyer


def buyer_path(folder: Path, buyer_id: str) -> Path:
    if not re.fullmatch(r"\w[\w .&-]{0,63}", buyer_id):
        raise UserError(f"'{buyer_id}' cannot name a profile. Use letters, digits and dashes, like `first-home`.")
    return folder / f"{buyer_id}.toml"


def load_buyer(path: Path) -> Buyer:
    if valid_text(path.name) != path.name:
        raise UserError(f"The name of {valid_text(str(path))} is not text. Rename it.")
    values = read_toml(path)
    try:
        return Buyer(id=path.stem, profile=parse_profile(values))
    except UserError as error:
        raise UserError("\n".join(f"{path}: {line}" for line in str(error).splitlines())) from error


def load_buyers(folder: Path) -> tuple[list[Buyer], dict[str, str]]:
    """The good profiles, and the error of each bad one by id. With no profile at all there is one buyer, `default`."""
    buyers: dict[str, Buyer] = {}
    errors: dict[str, str] = {}
    for path in _files(folder):
        if path.suffix.lower() == ".txt":
            # Notepad adds the ending unseen. Skipping the file would judge this buyer on defaults.
            errors[Path(path.stem).stem] = f"{path} is not read as a profile. Rename it to {path.stem}."
        elif path.stem in buyers or path.stem in errors:
            buyers.pop(path.stem, None)
            errors[path.stem] = f"{folder} holds two profiles named {path.stem}. Rename or remove one."
        else:
            try:
                buyers[path.stem] = load_buyer(path)
            except UserError as error:
                errors[path.stem] = str(error)
    errors = {valid_text(name): valid_text(why) for name, why in errors.items()}
    return (list(buyers.values()), errors) if buyers or errors else ([Buyer()], {})


def _files(folder: Path) -> list[Path]:
    try:
        paths = sorted(folder.iterdir())
    except FileNotFoundError:
        return []
    except OSError as error:
        raise UserError(f"Cannot read {folder}: {error.strerror}. It should be a folder of profiles.") from error
    # Names that start with a dot or a tilde are editors' and macOS's leavings.
    return [p for p in paths if p.name.lower().endswith((".toml", ".toml.txt")) and not p.name.startswith((".", "~"))]
