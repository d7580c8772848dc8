"""`hdis evidence` on 200 markets against a cold decision: python -m tests.benchmarks.evidence

Each is a new process, and the decision finds its compiled kernel on disk. They take turns, and the best of each
counts. Exits 1 if the target is missed.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.other_markets import random_table

MARKETS, MONTHS, ROUNDS, TARGET = 200, 420, 5, 2


def seconds(folder, *args):
    environment = os.environ | {"HDIS_HOME": str(folder / "home"), "HDIS_OFFLINE": "1"}
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "hdis", *args], env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


def main():
    with TemporaryDirectory() as name:
        folder = Path(name)
        (table := folder / "markets.csv").write_text(random_table(MARKETS, MONTHS))
        commands = {
            "a cold decision": ("decide", "--sample"),
            "the evidence": ("evidence", table),
            "the evidence, drawn": ("evidence", table, "--html", folder / "evidence.html"),
        }
        rounds = [[seconds(folder, *args) for args in commands.values()] for _ in range(ROUNDS)]
    decision, *others = map(min, zip(*rounds, strict=True))
    print(f"{MARKETS} markets of {MONTHS} months, with every series. A cold decision: {decision:.2f} s")
    for label, taken in zip(list(commands)[1:], others, strict=True):
        verdict = "met" if taken <= TARGET * decision else "MISSED"
        print(f"{label}: {taken:.2f} s, {taken / decision:.2f} decisions (target at most {TARGET}: {verdict})")
    return 0 if max(others) <= TARGET * decision else 1


if __name__ == "__main__":
    sys.exit(main())
