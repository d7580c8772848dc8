"""`hdis evidence` against a cold decision: python -m tests.benchmarks.evidence

Each is a new process, and the decision finds its compiled kernel on disk. They take turns, and the best of each
counts. Exits 1 if the target is missed.
"""

import os
import subprocess
import sys
import time
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from hdis_shared.data.library import COUNTRIES
from tests.support.other_markets import random_table
from tests.support.publisher_files import bis_reply, house_prices

ROUNDS = 3


def seconds(home, *args):
    environment = os.environ | {"HDIS_HOME": str(home), "HDIS_OFFLINE": "1"}
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "hdis", *args], env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


def main():
    with TemporaryDirectory() as name:
        folder = Path(name)
        bare, stocked, page = folder / "bare", folder / "stocked", folder / "evidence.html"
        (many := folder / "markets.csv").write_text(random_table(200, 420))
        # As many boards and months as CREA's workbook has, and more precedents than the BIS gives.
        (boards := folder / "boards.csv").write_text(random_table(49, 255))
        (library := folder / "bis.csv").write_bytes(bis_reply(house_prices(date(2023, 7, 1), countries=COUNTRIES)))
        seconds(stocked, "import", library)
        cases = {
            "the turn in 200 markets of 420 months": (2, bare, "evidence", many),
            "the same, drawn": (2, bare, "evidence", many, "--html", page),
            "the turn and the risk models in 49 boards of 255 months": (5, stocked, "evidence", boards),
        }
        commands = [(bare, "decide", "--sample"), *(case[1:] for case in cases.values())]
        rounds = [[seconds(*command) for command in commands] for _ in range(ROUNDS)]
    decision, *others = map(min, zip(*rounds, strict=True))
    print(f"A cold decision: {decision:.2f} s")
    missed = False
    for (label, (target, *_)), taken in zip(cases.items(), others, strict=True):
        missed |= taken > target * decision
        verdict = "met" if taken <= target * decision else "MISSED"
        print(f"{label}: {taken:.2f} s, {taken / decision:.2f} decisions (target at most {target}: {verdict})")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
