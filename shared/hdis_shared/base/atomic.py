"""Writing a file whole or not at all."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hdis_shared.base.errors import StoreError

_HELD_OPEN = (5, 32)  # Windows: access denied, and a sharing violation
_WAITS = (0, 0.02, 0.1, 0.3, 0.6)  # seconds


def write_whole(path: Path, data: bytes, *, private: bool = False) -> None:
    """On disk when it returns; after an OSError the old file is as it was. `private` is for its owner's eyes alone."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        path.write_bytes(data)
        return
    with drafting(path, private=private) as draft:
        draft.write_bytes(data)


@contextmanager
def drafting(path: Path, *, private: bool = False, name: str | None = None) -> Iterator[Path]:
    """An empty file, which takes the place of `path` if the block ends well."""
    path = path.resolve()
    draft = path.with_name(name or f".{secrets.token_hex(8)}.tmp")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        if path.exists() and not private:
            shutil.copymode(path, draft)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def _replace(draft: Path, path: Path) -> None:
    """Windows replaces no file that is open. A page or a virus scanner soon lets go, but a PDF viewer does not."""
    for seconds in _WAITS:
        time.sleep(seconds)
        try:
            draft.replace(path)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _HELD_OPEN:
                raise
    raise StoreError(f"{path} is open in another program, or is read-only. Close it there, and try again.")


def sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
