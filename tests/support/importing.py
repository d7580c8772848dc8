"""A store to import into, and tables of made-up prices."""

from datetime import date
from itertools import count

from hdis_services.ingest.importer import Importer
from hdis_services.ingest.undo import withdraw
from hdis_shared.policy.loading import default_policy
from hdis_shared.stores.observations import ObservationStore
from tests.support import publisher_files as files

TODAY = date(2024, 7, 25)
_names = count()


class Home:
    def __init__(self, folder):
        self.folder = folder / str(next(_names))
        self.store = ObservationStore(self.folder / "observations.sqlite")

    def add(self, data, today=TODAY, force=False, name="f.csv"):
        path = self.folder / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return Importer(self.store, default_policy(), today, force).file(path)

    def undo(self, number=None):
        return withdraw(self.store, number, default_policy(), TODAY)

    def history(self):
        return [(o.value, str(o.released), o.vintage) for o in self.store.observations()]

    def vintages(self):
        return sorted({o.vintage for o in self.store.observations()})


def prices(last, first=date(2018, 1, 1), shift=0, column="benchmark_price_sa", area="gta"):
    rows = (f"{day:%Y-%m},condo,{area},{files.condo_price(day) + shift}\n" for day in files.months(first, last))
    return f"date,segment,area,{column}\n{''.join(rows)}"
