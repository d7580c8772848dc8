"""Writing a profile, without ever losing the one before."""

import os
import shutil
from itertools import count
from pathlib import Path

from hdis_shared.base.atomic import write_whole
from hdis_shared.base.errors import UserError
from hdis_shared.buyers.editing import with_changes
from hdis_shared.buyers.keys import KEYS
from hdis_shared.buyers.parsing import own_values
from hdis_shared.buyers.profile import Profile


def as_toml(profile: Profile) -> str:
    """Keys that are not set are listed as comments, so that the file is its own reference."""
    header = "# A buyer's profile for hdis. Every key is optional. To set one, remove its first # and add the value."
    blank = [f"# {key} =  # {field.summary}" for key, field in KEYS.items()]
    return with_changes("\n".join([header, "", *blank]), own_values(profile))


def refuse_to_replace(path: Path) -> None:
    if os.path.lexists(path):
        raise UserError(f"{path} already exists. Edit it, name another with --buyer, or replace it with --force.")


def save_profile(path: Path, profile: Profile, *, replace: bool = False) -> Path | None:
    """Returns where the old file was kept, if there was one. Only its owner can read the new one."""
    if not replace:
        refuse_to_replace(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        kept = keep_copy(path) if path.exists() else None
        write_whole(path, as_toml(profile).encode(errors="replace"), private=True)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Choose another place with --profile.") from error
    return kept


def keep_copy(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    return Path(shutil.copy2(path, next(name for name in names if not name.exists())))
