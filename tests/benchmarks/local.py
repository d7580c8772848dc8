"""What seven years of local figures, for every place and home type, cost a decision.

Run with `python -m tests.benchmarks.local`. Two homes hold the same market and buyer, and one also holds the local
figures. They take turns, and the best processor time of each counts. Starting Python and loading the simulation cost
both alike and are left out, so a whole `hdis decide` slows by less. Exits 1 if the ratio is over 1.1.
"""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from hdis.features.call.decide import DecisionRequest, situation
from hdis.home import Home
from hdis_services.ingest import sample
from hdis_services.ingest.sample_local import sample_local
from hdis_shared.base.dates import month_of
from hdis_shared.data.places import HOME_TYPES, PLACES
from hdis_shared.stores.observations import FileDetails

DAY, YEARS, REPEATS, MOST = sample.LAST_DATE, 7, 15, 1.1
PROFILE = 'place = "Mississauga"\nhome_type = "condo"\nincome = 150000\ncash = 150000\n'


def stocked(folder, local):
    os.environ["HDIS_HOME"] = str(folder)
    home = Home.from_env()
    home.settings.buyers.mkdir(parents=True)
    (home.settings.buyers / "default.toml").write_text(PROFILE, encoding="utf-8")
    store = home.store(create=True)
    store.add_file("market", "market", DAY, [], lambda _: sample.sample_observations(["gta", "peel"]))
    for month in sorted({row.month for row in local}):
        details = FileDetails("table", b"", [row for row in local if row.month == month], [])
        store.add_file(f"issue {month}", str(month), DAY, [], lambda _: [], details=details)
    return home


def seconds(home):
    start = time.process_time()
    situation(home, DecisionRequest(as_of=DAY)).assess()
    return time.process_time() - start


def main():
    local = sample_local(list(PLACES), HOME_TYPES, DAY, range(month_of(DAY) - 12 * YEARS, month_of(DAY)))
    with TemporaryDirectory() as name:
        homes = [stocked(Path(name, "without"), []), stocked(Path(name, "with"), local)]
        placed = [home.pipeline(home.basis(as_of=DAY)).place(home.buyer(None), DAY).local for home in homes]
        assert [bool(figures) for figures in placed] == [False, True]
        without, with_local = map(min, zip(*([*map(seconds, homes)] for _ in range(REPEATS)), strict=True))
    print(f"{len(local):,} local rows in {len({row.month for row in local})} months")
    print(f"  a decision takes {without:.3f} s without them and {with_local:.3f} s with: {with_local / without:.2f}x")
    return with_local > MOST * without


if __name__ == "__main__":
    sys.exit(main())
