"""A backtest against one decision, and that against bare JAX: python -m tests.benchmarks.backtest

Every run is a fresh process. The three take turns and the best of each is kept, so a busy machine slows them alike.
It uses the GTA's data if HDIS_REAL_DATA is set, and always the sample, whose record is twice as long.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BACKTEST_TARGET, DECISION_TARGET = 2.0, 1.4
HDIS = [sys.executable, "-m", "hdis"]
BARE = """
import sys, jax, numpy
jax.config.update("jax_compilation_cache_dir", sys.argv[1])
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
jax.jit(lambda x: (x * 2 + 1).sum())(numpy.ones(1000, numpy.float32)).block_until_ready()
"""
COUNTS = """
import json, sys
from hdis import cli
from hdis.terminal.flags import situation_of
from hdis.features.record.backtest.run import run_backtest
from hdis_services.montecarlo import step
case = situation_of(cli.build_parser().parse_args(sys.argv[1:]))
step.prepare(case.policy, case.settings.cache)
months = run_backtest(case.pipeline, case.buyer, case.as_of).summary.months
print(json.dumps([months, case.pipeline.judge.judgements_made, step.compilations(), step.simulations_run()]))
"""


def run(command: list[str], home: Path) -> str:
    env = {name: value for name, value in os.environ.items() if not name.startswith("HDIS_")}
    # An installed package has its bytecode, as JAX does; a checkout may not.
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    env |= {"HDIS_HOME": str(home), "HDIS_OFFLINE": "1", "PYTHONPYCACHEPREFIX": str(home / "bytecode")}
    return subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout


def best_times(flags: list[str], home: Path, rounds: int, *, warm: bool) -> list[float]:
    commands = [
        [sys.executable, "-c", BARE, str(home / "cache" / "bare")],
        [*HDIS, "decide", *flags],
        [*HDIS, "backtest", *flags],
    ]

    def timed(command: list[str]) -> float:
        if not warm:
            shutil.rmtree(home / "cache", ignore_errors=True)
        start = time.perf_counter()
        run(command, home)
        return time.perf_counter() - start

    times = [[timed(command) for command in commands] for _ in range(rounds + 1)]
    return [min(column) for column in zip(*times[1:], strict=True)]  # the first round fills the caches


def report(name: str, flags: list[str], home: Path, rounds: int) -> None:
    def ratio(slow: float, quick: float, target: float) -> str:
        return f"{slow / quick:.2f} ({'met' if slow <= target * quick else 'MISSED'})"

    months, judgements, compilations, simulations = json.loads(
        run([sys.executable, "-c", COUNTS, "backtest", *flags], home)
    )
    print(f"{name}: {months} months, {judgements} judgements, {compilations} compilation, {simulations} simulations")
    for warm in (False, True):
        bare, decide, backtest = best_times(flags, home, rounds, warm=warm)
        print(
            f"  {'warm' if warm else 'empty'} compilation cache: bare JAX {bare:.2f} s, decide {decide:.2f} s, "
            f"backtest {backtest:.2f} s; backtest/decide {ratio(backtest, decide, BACKTEST_TARGET)}, "
            f"decide/bare {ratio(decide, bare, DECISION_TARGET)}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = max(1, parser.parse_args().rounds)
    print(f"Best of {rounds} on {os.cpu_count()} cores. The targets are {BACKTEST_TARGET:g} and {DECISION_TARGET:g}.")
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        if real := os.environ.get("HDIS_REAL_DATA"):
            run([*HDIS, "import", str(Path(real, "gta"))], home)
            report("GTA condos", [], home, rounds)
        report("Synthetic sample", ["--sample"], home, rounds)


if __name__ == "__main__":
    main()
