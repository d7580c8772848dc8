"""A cold decision against an earlier release's: python -m tests.benchmarks.cold PATH_TO_ITS_HDIS

Each run is a fresh process with a warm compilation cache. The two take turns, and the best of each counts. It uses the
GTA's data, with the BIS's for this release, if HDIS_REAL_DATA is set, and always the sample. Exits 1 on a miss.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS, TARGET = 5, 1.1


def timed(command, home):
    """Seconds on the clock, and on the processors."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("HDIS_", "PYTHON"))}
    env |= {"HDIS_HOME": str(home), "HDIS_OFFLINE": "1", "PYTHONPYCACHEPREFIX": str(home / "bytecode")}
    start, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, env=env, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def race(name, flags, programs):
    rounds = [[timed([*hdis, "decide", *flags], home) for hdis, home in programs] for _ in range(ROUNDS + 1)]
    then, now = ([min(each) for each in zip(*runs, strict=True)] for runs in zip(*rounds[1:], strict=True))
    clock, processor = (new / old for new, old in zip(now, then, strict=True))
    print(
        f"{name}: {now[0]:.2f} s against {then[0]:.2f} s, {clock:.2f}x; {processor:.2f}x in processor time "
        f"(target {TARGET}x: {'met' if clock <= TARGET else 'MISSED'})",
        flush=True,
    )
    return clock <= TARGET


def main(released):
    with tempfile.TemporaryDirectory() as folder:
        programs = [([released], Path(folder, "then")), ([sys.executable, "-m", "hdis"], Path(folder, "now"))]
        met = [race("The sample", ["--sample"], programs)]
        if real := os.environ.get("HDIS_REAL_DATA"):
            for (hdis, home), folders in zip(programs, (["gta"], ["gta", "publishers/bis"]), strict=True):
                timed([*hdis, "import", *(Path(real, each) for each in folders)], home)
            met.append(race("GTA condos", ["--as-of", "2026-04-20"], programs))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
