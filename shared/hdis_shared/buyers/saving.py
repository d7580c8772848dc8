"""Writing a profile, without ever losing the one before."""

import os
import shutil
from itertools import count
from pathlib import Path

import tomli_w

from hdis_shared.base.atomic import write_whole
from hdis_shared.base.errors import UserError
from hdis_shared.buyers.keys import MEANINGS
from hdis_shared.buyers.profile import Profile


def as_toml(profile: Profile) -> str:
    """The keys that are set, then the rest as comments, so that the file is its own reference."""
    values = profile.model_dump(exclude_unset=True, exclude_none=True)
    lines = ["# A buyer's profile for hdis. Every key is optional.", ""]
    for key, value in values.items():
        plain = int(value) if isinstance(value, float) and value.is_integer() else value
        lines.append(f"{tomli_w.dumps({key: plain}).strip()}  # {MEANINGS[key].partition(', like ')[0]}")
    lines += ["", "# Not set. To set one, remove its first # and add the value."]
    lines += [f"# {key} =  # {meaning}" for key, meaning in MEANINGS.items() if key not in values]
    return "\n".join([*lines, ""])


def refuse_to_replace(path: Path) -> None:
    if os.path.lexists(path):
        raise UserError(f"{path} already exists. Edit it, name another with --buyer, or replace it with --force.")


def save_profile(path: Path, profile: Profile, *, replace: bool = False) -> Path | None:
    """Returns where the old file was kept, if there was one. Only its owner can read the new one."""
    if not replace:
        refuse_to_replace(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        kept = _keep(path) if path.exists() else None
        write_whole(path, as_toml(profile).encode(errors="replace"), private=True)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Choose another place with --profile.") from error
    return kept


def _keep(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    return Path(shutil.copy2(path, next(name for name in names if not name.exists())))
