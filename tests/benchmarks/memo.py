"""python -m tests.benchmarks.memo [BUYERS]: filing each buyer's memo against making their decision, with no broker."""

import os
import sys
import tempfile
import time
from random import Random

import psutil

from hdis.features.call.decide_all import decide_all
from hdis.home import Home
from hdis_services.ingest import sample
from hdis_services.memo import publish
from hdis_shared.base import clock
from hdis_shared.data.series import AREAS, SEGMENTS
from tests.support.stack import write_profile


def timed(work):
    """The result, the seconds on the clock, and those of the processor."""
    wall, cpu = time.perf_counter(), time.process_time()
    return work(), time.perf_counter() - wall, time.process_time() - cpu


def main(buyers):
    home, random, process = Home.from_env(), Random(1), psutil.Process()
    clock.today = lambda: sample.LAST_DATE
    home.store(create=True).add_file("sample.csv", "0", home.today(), [], lambda _: sample.sample_observations())
    for n in range(buyers):
        where = {"area": random.choice(AREAS), "segment": random.choice(SEGMENTS)}
        money = {"price": random.randrange(400, 1400) * 1000, "income": random.randrange(9, 30) * 10_000}
        write_profile(home.settings, f"buyer-{n}", **where, **money)
    decide_all(home, only=["buyer-0"])  # loads the simulation, which is no part of a decision's cost

    decided, deciding, deciding_cpu = timed(lambda: sum(each.assessment is not None for each in decide_all(home)))
    made = [home.ledger().made(entry) for entry in home.ledger().latest()]
    before = process.memory_info().rss
    filed, filing, filing_cpu = timed(lambda: sum(bool(publish(event, home.settings)) for event in made))
    assert decided == filed == buyers
    print(f"{buyers} decisions, recorded: {deciding:.1f} s ({deciding_cpu:.1f} s of processor)")
    print(f"{buyers} memos, filed in three formats: {filing:.1f} s ({filing_cpu:.1f} s of processor)")
    print(f"memos over decisions: {filing / deciding:.2f} ({filing_cpu / deciding_cpu:.2f} by processor time)")
    print(f"memory gained while filing: {(process.memory_info().rss - before) / 1e6:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"HDIS_HOME": folder, "HDIS_OFFLINE": "1"}
        main(int(sys.argv[1]) if sys.argv[1:] else 1000)
