"""Which files are worth opening, and how large one may be."""

from collections.abc import Iterator
from pathlib import Path

from hdis_shared.tables.errors import UnreadableError, too_large

MAX_FILE_BYTES = 200 * 10**6
_PARTIAL = (".part", ".partial", ".crdownload", ".download", ".opdownload", ".filepart", ".tmp", ".swp", "~")
_LITTER = ("readme.md", "readme.txt", "readme", "thumbs.db", "desktop.ini", "__macosx")


def ignored(name: str) -> bool:
    """Hidden files, a spreadsheet's lock files, unfinished downloads and read-me notes."""
    return name.startswith((".", "~$")) or name.lower().endswith(_PARTIAL) or name.lower() in _LITTER


def files_in(folder: Path) -> Iterator[Path]:
    """In name order, which for Market Watch is date order. Links to folders are not followed."""
    for path in sorted(folder.iterdir()):
        if ignored(path.name):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from files_in(path)
        elif path.is_file():
            yield path


def load(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            check_size(path.stat().st_size)
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UnreadableError(f"{error.strerror}. Check the name and its permissions.") from error
    check_size(len(data))  # a pipe has no size until it is read
    return data


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise too_large("it is over 200 MB")
