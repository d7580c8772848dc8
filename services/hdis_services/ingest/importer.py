"""One file in, all or nothing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from hdis_services.ingest import checks, income
from hdis_services.ingest.admit import admit, revisions
from hdis_services.ingest.local import changed, local_months
from hdis_services.ingest.readers.detect import read
from hdis_services.ingest.readings import Contents, ValueRefusedError, pack
from hdis_shared.base.dates import month_start
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import digest, valid_text
from hdis_shared.data.boards import Board
from hdis_shared.data.imports import Imported
from hdis_shared.data.observations import Observation
from hdis_shared.data.series import IN_EDITIONS, PRICES
from hdis_shared.policy.publication import default_release
from hdis_shared.policy.schema import Policy
from hdis_shared.stores.observations import FileDetails, ObservationStore
from hdis_shared.tables.errors import TooLargeError, UnreadableError
from hdis_shared.tables.files import check_size, files_in, load


def writable_store(settings: Settings) -> ObservationStore:
    if settings.sample:
        raise UserError("The sample market takes no real data. Unset HDIS_SAMPLE.")
    return ObservationStore(settings.observations_db)


@dataclass(frozen=True)
class Importer:
    store: ObservationStore
    policy: Policy
    today: date
    force: bool = False
    on_unreadable: Callable[[bytes], object] | None = None  # given a file whose layout, not a value, is at fault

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
        try:
            return self.data(path.name, load(path))
        except UnreadableError as error:
            return _refused(valid_text(path.name), error)

    def data(self, name: str, data: bytes) -> Imported:
        name, sha256 = valid_text(name), digest(data)
        try:
            check_size(len(data))
            if self.store.has_details(sha256) and not self.force:
                return Imported(name, known=True)
            return self.take(name, sha256, read(data))
        except UnreadableError as error:
            if self.on_unreadable and not isinstance(error, ValueRefusedError | TooLargeError):
                self.on_unreadable(data)
            return _refused(name, error)

    def take(self, name: str, sha256: str, contents: Contents) -> Imported:
        """A file that the first release read gives only what was dropped then: its values may since be corrected."""
        if self.force or not self.store.has_file(sha256):
            return self.apply(name, sha256, contents)
        boards = contents.boards()
        if self.store.has_details(sha256) or not (contents.local or boards):
            return Imported(name, known=True)
        return self.apply(name, sha256, contents._replace(readings=[], ingredients=(), boards=lambda: boards))

    def apply(self, name: str, sha256: str, contents: Contents) -> Imported:
        """Raises UnreadableError, having stored nothing."""
        readings, notes = contents.readings, contents.notes
        if contents.ingredients:
            incomes, missing = income.nominal([*self.store.ingredients(), *contents.ingredients])
            readings, notes = [*readings, *incomes], (*notes, *missing)
        checks.possible([*readings, *contents.local], self.today)
        if not self.force and not contents.verified:
            checks.plausible(contents.local, self.today)
        local, boards = local_months(contents.local, self.today, self.policy), self._dated(contents.boards())
        news = changed(local, self.store)

        revised = 0

        def choose(stored: list[Observation]) -> Sequence[Observation]:
            nonlocal revised
            added = admit(readings, stored, name, self.today, self.policy)
            if not self.force:
                checks.plausible(added, self.today)
            if not self.force and not contents.verified:
                checks.steady(added, stored)
            revised = revisions(added, stored)
            return added

        series = {reading.series for reading in readings}
        since = min((reading.period for reading in readings), default=self.today) - timedelta(checks.NEAR_DAYS)
        if series & set(IN_EDITIONS):  # a new price is judged against whole vintages, of both kinds
            series, since = {*series, *PRICES}, date.min
        details = FileDetails(contents.kind, pack(contents.readings), local, boards)
        added = self.store.add_file(
            name, sha256, self.today, sorted(series), choose, contents.ingredients, since, details
        )
        return Imported(name, contents.kind, len(added), revised, notes=notes, local=news, boards=len(boards))

    def _dated(self, boards: Iterable[Board]) -> list[Board]:
        def released(board: Board) -> date:
            last = month_start(board.first + len(board.prices) - 1)
            return min(default_release(PRICES[0], last, self.policy.release), self.today)

        return [board._replace(released=released(board)) for board in boards]


def _refused(name: str, error: UnreadableError) -> Imported:
    return Imported(
        name, error=str(error.naming(name)), forceable=isinstance(error, ValueRefusedError) and error.forceable
    )
