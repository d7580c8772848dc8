"""One file in, all or nothing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

from hdis_services.ingest.admit import admit
from hdis_services.ingest.readers.detect import read
from hdis_services.ingest.readings import UnreadableError
from hdis_services.ingest.store import ObservationStore
from hdis_shared.errors import UserError
from hdis_shared.observations import Observation, digest
from hdis_shared.policy import Policy
from hdis_shared.settings import Settings

MAX_FILE_BYTES = 200 * 2**20
_PARTIAL = (".part", ".partial", ".crdownload", ".download", ".opdownload", ".filepart", ".tmp", ".swp", "~")
_LITTER = ("readme.md", "readme.txt", "readme", "thumbs.db", "desktop.ini", "__macosx")


class Imported(NamedTuple):
    name: str
    kind: str = ""
    added: int = 0
    revised: int = 0  # of those added
    known: bool = False  # these very bytes were imported before
    notes: tuple[str, ...] = ()
    error: str | None = None


def writable_store(settings: Settings) -> ObservationStore:
    if settings.sample:
        raise UserError("The sample market takes no real data. Unset HDIS_SAMPLE.")
    return ObservationStore(settings.observations_db)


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
            data = b"" if (large := path.stat().st_size > MAX_FILE_BYTES) else file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UnreadableError(f"{error.strerror}. Check the name and its permissions.") from error
    if large or len(data) > MAX_FILE_BYTES:
        raise UnreadableError("it is over 200 MB, far more than any source we read. Check that it is the right file.")
    return data


@dataclass(frozen=True)
class Importer:
    store: ObservationStore
    policy: Policy
    today: date
    force: bool = False

    def paths(self, paths: Iterable[Path]) -> Iterator[Imported]:
        """Files and folders. One that is refused does not stop the rest."""
        for path in paths:
            try:
                files = list(files_in(path)) if path.is_dir() else [path]
            except OSError as error:
                yield Imported(str(path), error=f"{error.filename}: {error.strerror}. Check its permissions.")
                continue
            if not files:
                yield Imported(str(path), error=f"{path}: there are no files in this folder.")
            yield from map(self.file, files)

    def file(self, path: Path) -> Imported:
        name = path.name.encode(errors="replace").decode()  # SQLite takes only valid text
        try:
            return self.data(name, load(path))
        except UnreadableError as error:
            return Imported(name, error=str(error.naming(name)))

    def data(self, name: str, data: bytes) -> Imported:
        """Raises UnreadableError, having stored nothing."""
        sha256 = digest(data)
        if self.store.has_file(sha256) and not self.force:
            return Imported(name, known=True)
        contents = read(data)

        def choose(stored: list[Observation]) -> Sequence[Observation]:
            return admit(contents.readings, stored, name, self.today, self.policy)

        added = self.store.add_file(name, sha256, self.today, sorted({r.series for r in contents.readings}), choose)
        revised = sum(o.vintage.startswith("revision") for o in added)
        return Imported(name, contents.kind, len(added), revised, notes=contents.notes)
