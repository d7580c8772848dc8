"""The test of the valuation on the GTA's sales, against a cold decision on the sample.

Run with `python -m tests.benchmarks.value`, with HDIS_REAL_DATA set. Each is a new process, timed by the clock. The
decision finds its simulation already compiled, which makes the ratio harder. Exits 1 if the ratio is over 5.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

REPEATS, LIMIT = 5, 5


def timed(home, *words):
    start = time.perf_counter()
    command, env = [sys.executable, "-m", "hdis", *words, "--json"], os.environ | {"HDIS_HOME": home}
    done = subprocess.run(command, env=env, capture_output=True, check=True)
    return time.perf_counter() - start, json.loads(done.stdout)


def main():
    if "HDIS_REAL_DATA" not in os.environ:
        sys.exit("Set HDIS_REAL_DATA to the folder that holds sales/gta_west_2020.csv.")
    sales = str(Path(os.environ["HDIS_REAL_DATA"], "sales", "gta_west_2020.csv"))
    commands = ("decide", "--sample"), ("value", "--sales", sales, "--test-from", "2020-03-01")
    with TemporaryDirectory() as home:
        timed(home, *commands[0])
        decisions, trials = zip(*([timed(home, *words) for words in commands] for _ in range(REPEATS)), strict=True)
    decision, trial = (median(seconds for seconds, _ in runs) for runs in (decisions, trials))
    result = trials[0][1]
    for name, score in (("every earlier sale", result), ("ten comparables", result["ten_comparables"])):
        print(f"{name}: {score['count']} sales, error {score['median_error']:.2%}, coverage {score['coverage']:.1%}")
    print(f"the test {trial:.2f} s, a cold decision {decision:.2f} s: {trial / decision:.2f} times (limit {LIMIT})")
    return int(trial / decision > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
