"""`hdis plan` against a cold `hdis decide`, and an update of the Plan page against the Cost page.

Run with `python -m tests.benchmarks.plan`. Each pair takes turns, the time is the processor's, and it exits 1 if a
ratio is over its limit. Every request tries a new price, so that none is answered from a cache.
"""

import os
import resource
import subprocess
import sys
import time
from itertools import count
from statistics import median
from tempfile import TemporaryDirectory

from hdis.home import Home
from hdis_services.ingest import sample
from hdis_shared.base import clock
from hdis_shared.base.settings import Settings
from tests.support.web_home import DAYS, Client

COMMAND_LIMIT, PAGE_LIMIT = 1.3, 3
NUMBERS = """price = 600000
incomes = [95000, 75000]
cash = 120000
rent = 2500
monthly_saving = 2500
leave_months = 12
childcare = 900
move_by = 2024-02-29
"""


def command_seconds(name):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = used()
    subprocess.run([sys.executable, "-m", "hdis", name, "--as-of", str(DAYS["WAIT"])], check=True, capture_output=True)
    return used() - start


def within(limit, what, seconds, ours, theirs, rounds):
    seconds(ours), seconds(theirs)  # compiles the simulation, and fills the page's cache of the market
    mine, other = map(median, zip(*[(seconds(ours), seconds(theirs)) for _ in range(rounds)], strict=True))
    print(f"{what}: {mine * 1e3:.0f} ms against {other * 1e3:.0f} ms is {mine / other:.2f}, and the limit is {limit}.")
    return mine / other <= limit


def main():
    clock.today = lambda: DAYS["WAIT"]
    with TemporaryDirectory() as folder:
        os.environ |= {"HDIS_HOME": folder, "HDIS_OFFLINE": "1"}
        home, rows = Home(Settings.from_env()), sample.sample_observations(["gta"])
        home.store(create=True).add_file("market.csv", "0", clock.today(), [], lambda _: rows)
        home.settings.buyers.mkdir()
        (home.settings.buyers / "default.toml").write_text(NUMBERS)
        client, prices = Client(home.settings), count(550_000, 1_000)

        def page_seconds(path):
            start = time.process_time()
            assert client.get(path, params={"price": next(prices)}).status_code == 200
            return time.process_time() - start

        met = [
            within(COMMAND_LIMIT, "hdis plan, against hdis decide", command_seconds, "plan", "decide", 5),
            within(PAGE_LIMIT, "An update of Plan, against Cost", page_seconds, "/plan", "/cost", 15),
        ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
