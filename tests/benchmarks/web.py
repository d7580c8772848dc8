"""What a page and a save cost with 1,000 buyers, against what they cost with 30.

Run with `python -m tests.benchmarks.web`. Every buyer has a recorded decision and a folder of memos. The two homes
take turns, the time is the processor's, and it exits 1 if a ratio is over 2.
"""

import os
import sys
import time
from itertools import count
from statistics import median
from tempfile import TemporaryDirectory

from hdis.features.call.decide_all import decide_all
from hdis.home import Home
from hdis_services.ingest import sample
from hdis_shared.base import clock
from hdis_shared.base.settings import Settings
from hdis_shared.stores.memos import buyer_folder
from tests.support.web_home import DAYS, Client

FEW, MANY, ROUNDS, LIMIT = 30, 1000, 15, 2
PAGES = ("/", "/why", "/cost", "/numbers", "/memos", "/data", "/notifications", "/buyers", "/api/decision")


def client_of(folder, buyers):
    os.environ["HDIS_HOME"] = folder
    home = Home(Settings.from_env())
    rows = sample.sample_observations(["gta"])
    home.store(create=True).add_file("market.csv", "0", clock.today(), [], lambda _: rows)
    home.settings.buyers.mkdir()
    for n in range(buyers):
        numbers = f"price = 600000\nincome = {120_000 + 50 * n}\ncash = 150000\n"
        (home.settings.buyers / f"buyer-{n}.toml").write_text(numbers)
        buyer_folder(home.settings, f"buyer-{n}").mkdir(parents=True)
    decide_all(home)
    return Client(home.settings)


def seconds(request, client):
    start = time.process_time()
    assert request(client).status_code in {200, 303}
    return time.process_time() - start


def main():
    clock.today = lambda: DAYS["WAIT"]
    incomes = count(200_000)
    requests = {path: lambda client, path=path: client.get(f"{path}?buyer=buyer-7") for path in PAGES}
    requests["a save"] = lambda client: client.post(
        "/numbers?buyer=buyer-7", data={"income": next(incomes)}, follow_redirects=False
    )
    ratios = []
    with TemporaryDirectory() as small, TemporaryDirectory() as large:
        clients = client_of(small, FEW), client_of(large, MANY)
        print(f"{'':<16}{FEW:>7} buyers{MANY:>7,} buyers{'ratio':>7}")
        for name, request in requests.items():
            turns = [[seconds(request, client) for client in clients] for _ in range(ROUNDS)]
            few, many = map(median, zip(*turns, strict=True))
            ratios.append(many / few)
            print(f"{name:<16}{few * 1e3:>11.0f} ms{many * 1e3:>11.0f} ms{many / few:>7.1f}")
    print(f"The worst ratio is {max(ratios):.1f}, and the limit is {LIMIT}.")
    return int(max(ratios) > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
