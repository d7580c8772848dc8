"""What a list of 100 properties costs, against the page of one.

Run with `python -m tests.benchmarks.properties`. Each has an agreement and ten comparables, and the buyer has three
loan quotes. The time is the processor's, and it exits 1 if the list costs over ten of the pages.
"""

import os
import sys
import time
from datetime import timedelta
from statistics import median
from tempfile import TemporaryDirectory

from hdis.features.property.action import MOST_PROPERTIES, Properties, edits
from hdis.home import Home
from hdis_shared.base import clock
from hdis_shared.base.settings import Settings
from hdis_shared.mortgage.quotes import LoanQuote
from tests.support.properties import TODAY, invented_sales
from tests.support.stack import write_profile
from tests.support.web_home import Client

ROUNDS, LIMIT = 5, 10


def seconds(client, path):
    start = time.process_time()
    assert client.get(path).status_code == 200
    return time.process_time() - start


def main():
    clock.today = lambda: TODAY
    with TemporaryDirectory() as os.environ["HDIS_HOME"]:
        write_profile(Settings.from_env(), income=190_000, cash=180_000)
        properties = Properties(Home.from_env(), None)
        for n in range(MOST_PROPERTIES):
            terms = {"price": 600_000 + 1_000 * n, "accepted": TODAY, "closing": TODAY + timedelta(days=63)}
            token = properties.add(f"home {n}", terms | {"floor_area": 900}).token
            properties.change(token, edits.add_sales(invented_sales(10, n)))
        quotes = [LoanQuote(lender=f"Lender {n}", rate=4 + n / 10, term_years=5 - n) for n in range(3)]
        properties.add_quotes(token, quotes)
        client, paths = Client(Settings.from_env()), (f"/properties/{token}", "/properties")
        turns = [[seconds(client, path) for path in paths] for _ in range(ROUNDS)]
    one, many = map(median, zip(*turns, strict=True))
    print(f"One property's page: {one * 1e3:.0f} ms. A list of {MOST_PROPERTIES}: {many * 1e3:.0f} ms.")
    print(f"The ratio is {many / one:.1f}, and the limit is {LIMIT}.")
    return int(many / one > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
