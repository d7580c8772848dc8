"""A whole home as one zip file, taken while it runs."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from hdis.operate.home_files import data_files, is_store
from hdis.operate.workroom import workroom
from hdis_shared.base import clock
from hdis_shared.base.atomic import drafting
from hdis_shared.base.database import copy_database
from hdis_shared.base.errors import UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import valid_text

FORMAT = 1
MANIFEST = "gta-hdis-backup.json"
POLICY = Path("policy.toml")


class Manifest(Frozen):
    format: int
    taken: datetime
    sample: bool
    files: list[str]


def back_up(settings: Settings, target: Path) -> Manifest:
    """The file is private, since it holds finances and notification addresses."""
    if target.exists() and not _replaceable(target):
        raise UserError(f"{target} exists and is not a backup. Choose another name, like home-backup.zip.")
    try:
        sources = dict(_sources(settings, target))
        if not sources:
            raise UserError(f"There is nothing to back up in {settings.home}. Check HDIS_HOME.")
        with tempfile.TemporaryFile(dir=target.parent) as unnamed, workroom(settings) as scratch:
            with ZipFile(unnamed, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
                for name, source in sources.items():
                    _add(archive, name, source, scratch)
                manifest = Manifest(format=FORMAT, taken=clock.now(), sample=settings.sample, files=archive.namelist())
                archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
            _name(unnamed, target)
    except OSError as error:
        place = Path(error.filename or target)
        where = place if place.is_relative_to(settings.home) else target
        raise UserError(f"No backup was made. {where}: {error.strerror}. Put that right and try again.") from error
    return manifest


def _name(unnamed: IO[bytes], target: Path) -> None:
    """A kill leaves nothing before this, and here only a file in plain sight that the next backup replaces."""
    unnamed.seek(0)
    with drafting(target, private=True, name=f"{target.name}.unfinished") as draft, draft.open("wb") as file:
        shutil.copyfileobj(unnamed, file)


def _sources(settings: Settings, target: Path) -> Iterator[tuple[Path, Path]]:
    for name in data_files(settings):
        source = settings.home / name
        if source.resolve() != target.resolve() and not (name.suffix == target.suffix and is_backup(source)):
            yield name, source
    if settings.named_policy and settings.policy_file:  # the policy in force, wherever it is kept
        yield POLICY, settings.policy_file


def _add(archive: ZipFile, name: Path, source: Path, scratch: Path) -> None:
    if is_store(name):
        copy = scratch / "-".join(name.parts)
        copy.touch(source.stat().st_mode)
        copy_database(source, copy)
        source = copy
    with suppress(FileNotFoundError):  # removed since the home was listed
        archive.write(source, valid_text(name.as_posix()))


def is_backup(path: Path) -> bool:
    with suppress(OSError, BadZipFile), ZipFile(path) as archive:
        return MANIFEST in archive.namelist()
    return False


def _replaceable(path: Path) -> bool:
    return path.is_file() and (not path.stat().st_size or is_backup(path))
