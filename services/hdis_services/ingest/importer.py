"""One file in, all or nothing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from hdis_services.ingest import checks, income
from hdis_services.ingest.admit import admit
from hdis_services.ingest.readers.detect import read
from hdis_services.ingest.readings import Contents
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import digest, valid_text
from hdis_shared.data.observations import Observation
from hdis_shared.data.series import PRICES
from hdis_shared.policy.schema import Policy
from hdis_shared.stores.observations import ObservationStore
from hdis_shared.tables.errors import UnreadableError
from hdis_shared.tables.files import files_in, load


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
        name = valid_text(path.name)
        try:
            data = load(path)
            sha256 = digest(data)
            if self.store.has_file(sha256) and not self.force:
                return Imported(name, known=True)
            return self.apply(name, sha256, read(data))
        except UnreadableError as error:
            return Imported(name, error=str(error.naming(name)))

    def apply(self, name: str, sha256: str, contents: Contents) -> Imported:
        """Raises UnreadableError, having stored nothing."""
        readings, notes, ingredients = contents.readings, contents.notes, []
        if contents.ingredients:
            held = self.store.ingredients()
            ingredients = income.changed(contents.ingredients, held)
            incomes, missing = income.nominal([*held, *ingredients])
            readings, notes = [*readings, *incomes], (*notes, *missing)
        checks.possible(readings, self.today)

        def choose(stored: list[Observation]) -> Sequence[Observation]:
            added = admit(readings, stored, name, self.today, self.policy)
            if not self.force:
                checks.plausible(added, self.today)
            if not self.force and not contents.verified:
                checks.steady(added, stored)
            return added

        series = {reading.series for reading in readings}
        since = min((reading.period for reading in readings), default=self.today) - timedelta(checks.NEAR_DAYS)
        if series & set(PRICES):  # a new price is judged against whole vintages, of both kinds
            series, since = {*series, *PRICES}, date.min
        added = self.store.add_file(name, sha256, self.today, sorted(series), choose, ingredients, since)
        revised = sum(o.vintage.startswith("revision") for o in added)
        return Imported(name, contents.kind, len(added), revised, notes=notes)
