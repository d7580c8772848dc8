"""Time to read a Market Watch issue, and what ten times the stored history costs an import and a decision.

Run with `python -m tests.benchmarks.ingest`. Set HDIS_REAL_DATA to time TRREB's own issues instead of built ones.
Times are processor time, so that a busy machine does not skew them. Exits 1 if a ratio is over 10.
"""

import math
import os
import shutil
import sys
import time
from datetime import date, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from hdis.pipeline import Pipeline
from hdis_services.ingest.importer import Importer
from hdis_services.ingest.readers.detect import read
from hdis_shared.base.dates import month_of, month_start
from hdis_shared.buyers.files import load_buyers
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.series import AREAS, SEGMENTS
from hdis_shared.policy.loading import default_policy
from hdis_shared.stores.observations import ObservationStore
from tests.support.market_watch_pdf import Issue

TODAY = date(2026, 6, 20)
YEARS, GROWTH, REPEATS = 8, 10, 5
HEADER = "date,segment,area,sales,active_listings,days_on_market,benchmark_price_sa,policy_rate,mortgage_rate\n"


def seconds(work, *args):
    start = time.process_time()
    work(*args)
    return time.process_time() - start


def time_issues():
    folder = os.environ.get("HDIS_REAL_DATA")
    if folder:
        issues = [path.read_bytes() for path in sorted(Path(folder, "publishers/trreb").glob("mw[12]*.pdf"))]
    else:
        issues = [Issue(date(2024, 5, 1), layout).pdf() for layout in ("2019", "2022", "2026")]
    read(issues[0])
    times = [seconds(read, issue) for issue in issues]
    print(f"Market Watch, {len(times)} {'real' if folder else 'built'} issues")
    print(f"  median {median(times):.2f} s an issue, slowest {max(times):.2f} s")


def history(years, edition):
    """Every segment and area up to last month, with weekly rates. Each edition restates every value."""
    last, rows = month_of(TODAY) - 1, []
    for month in range(last - 12 * years + 1, last + 1):
        wave = math.sin(month / 9) + edition / 20
        day, activity = month_start(month), f"{round(900 + 200 * wave)},{round(3000 - 500 * wave)},{30 - 5 * wave:.2f}"
        for segment in SEGMENTS:
            rows += [f"{day},{segment},{area},{activity},,,\n" for area in AREAS]
            rows.append(f"{day},{segment},gta,,,,{round(600_000 + 40_000 * wave)},,{4 + wave:.3f}\n")
        rows += [f"{day + timedelta(weeks=week)},,gta,,,,,{3 + wave:.3f},\n" for week in range(4)]
    return HEADER + "".join(rows)


def costs(folder, years, editions):
    """Rows stored; then the best time to import a restated year, and to load the store and decide."""
    policy, path = default_policy(), folder / f"{years}-{editions}.sqlite"

    def store_table(store, text):
        assert Importer(store, policy, TODAY).apply("table", "", read(text.encode())).added

    def decide():
        Pipeline(Dataset(store.observations()), policy).assess(buyer, TODAY)

    store, (buyer,) = ObservationStore(path), load_buyers(folder / "buyers")[0]
    for edition in range(editions):
        store_table(store, history(years, edition))
    # A year of prices would have to agree with the stored edition, so the restated year leaves them out.
    year = history(1, editions).replace("benchmark_price_sa", "ignored")
    copies = [ObservationStore(shutil.copy(path, path.with_suffix(f".{n}"))) for n in range(REPEATS)]
    decide()  # compiles the simulation
    return store.size(), min(seconds(store_table, c, year) for c in copies), min(seconds(decide) for _ in copies)


def main():
    time_issues()
    with TemporaryDirectory() as name:
        base = costs(Path(name), YEARS, 1)
        larger = {"years": costs(Path(name), GROWTH * YEARS, 1), "revisions": costs(Path(name), YEARS, GROWTH)}
    print(f"{YEARS} years: {base[0]:,} rows, import {base[1]:.3f} s, decision {base[2]:.3f} s")
    for label, (rows, imported, decided) in larger.items():
        ratios = f"import {imported / base[1]:.1f}x, decision {decided / base[2]:.1f}x"
        print(f"  {GROWTH} times the {label}: {rows:,} rows, {ratios}")
    return any(cost[i] > GROWTH * base[i] for cost in larger.values() for i in (1, 2))


if __name__ == "__main__":
    sys.exit(main())
