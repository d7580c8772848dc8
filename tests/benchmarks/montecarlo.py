"""The JAX kernel against NumPy, as ratios from one run: python -m tests.benchmarks.montecarlo

Both sides go from a scenario to its full outcome: quantiles, deepest falls, chance of loss and worst shock. They take
turns, and the best round of each counts. JAX may use every core; NumPy uses one. Exits 1 if a target is missed.
"""

import itertools
import os
import resource
import subprocess
import sys
import time
from functools import partial

import numpy as np

from hdis_services.montecarlo.outcomes import chance_of_fall, followed, outcome, sweep
from hdis_services.montecarlo.precedent_paths import paths_of, trend
from hdis_services.montecarlo.scenario import Scenario, dice_for
from hdis_shared.policy.loading import default_policy
from tests.support import numpy_montecarlo
from tests.support.markets import sample_pipeline

ROUNDS = 20
FRESH_TARGET, SHARED_TARGET, SCALING_LIMIT, MEMORY_LIMIT_MB = 5, 20, 1.25, 1000
SEEDS = itertools.count()  # a seed is never used twice, so nothing is answered from a cache


def market(model, drift=0.0, volatility=0.012, **dice):
    carried = (0.65, -0.004) if model == "stress" else ()
    return Scenario(dice_for(model, default_policy().montecarlo)._replace(**dice), drift, volatility, *carried)


def fresh(model, paths=10_000, count=10):
    return [market(model, seed=next(SEEDS), paths=paths) for _ in range(count)]


def shared(model):
    """100 markets on one new set of draws. Making the draws is timed too."""
    seed, pairs = next(SEEDS), itertools.product(np.linspace(-0.002, 0.0005, 10), np.linspace(0.004, 0.013, 10))
    return [market(model, float(drift), float(volatility), seed=seed) for drift, volatility in pairs]


def seconds(run, scenarios):
    start = time.perf_counter()
    run(scenarios)
    return time.perf_counter() - start


def reference(scenarios):
    return [numpy_montecarlo.outcome(scenario, next(SEEDS)) for scenario in scenarios]


def singly(scenarios):
    return [outcome(scenario) for scenario in scenarios]


def race(model):
    runs = ((reference, fresh), (singly, fresh), (reference, shared), (sweep, shared), (singly, shared))
    rounds = [[seconds(run, each := make(model)) / len(each) for run, make in runs] for _ in range(ROUNDS)]
    slow, fast, slow_many, swept, stepped = (1000 * min(column) for column in zip(*rounds, strict=True))

    def line(label, numpy, jax):
        return f"{model}, {label}: NumPy {numpy:.2f} ms, JAX {jax:.2f} ms, {numpy / jax:.1f}x"

    met = [
        verdict(line("10,000 x 60, fresh draws", slow, fast), slow / fast >= FRESH_TARGET, f"{FRESH_TARGET}x"),
        verdict(
            line("100 markets, shared draws", slow_many, swept), slow_many / swept >= SHARED_TARGET, f"{SHARED_TARGET}x"
        ),
    ]
    print(line("the same, one call each as a decision makes them", slow_many, stepped))
    return all(met)


def race_precedents():
    """From each month's 150 precedents in the sample. Making the draws is timed too."""
    policy, pipeline = default_policy(), sample_pipeline()
    days = list(pipeline.judge.calendar("condo", "gta").values())[-100:]
    found = [[*pipeline.market("gta", day, ["condo"]).signals["condo"].precedents.values()][-1] for day in days]

    def on(seed, precedents):
        paths = paths_of(precedents, policy)
        return paths._replace(dice=paths.dice._replace(seed=seed))

    def in_numpy(each):
        return [numpy_montecarlo.followed(trend(paths, 60), paths, next(SEEDS)) for paths in each]

    def in_jax(each):
        return [(followed(paths), chance_of_fall(paths, -0.05, 24)) for paths in each]

    def ratio(label, make):
        rounds = [[seconds(run, each := make()) / len(each) for run in (in_numpy, in_jax)] for _ in range(ROUNDS // 2)]
        slow, fast = (1000 * min(column) for column in zip(*rounds, strict=True))
        return f"precedents, {label}: NumPy {slow:.2f} ms, JAX {fast:.2f} ms, {slow / fast:.1f}x", slow / fast

    line, times = ratio("100 markets on shared draws", lambda: list(map(partial(on, next(SEEDS)), found)))
    met = verdict(line, times >= FRESH_TARGET, f"{FRESH_TARGET}x")
    print(ratio("fresh draws for each, which no decision makes", lambda: [on(next(SEEDS), p) for p in found[:10]])[0])
    return met


def scaling():
    """Equal work on each side, or the shorter run's best round would be the one that met a quiet moment."""
    sizes = ((100_000, 10), (1_000_000, 1))
    rounds = [[seconds(singly, fresh("stress", *size)) for size in sizes] for _ in range(5)]
    small, large = map(min, zip(*rounds, strict=True))
    line = f"a million paths: {large:.2f} s, {large / small:.2f}x the time of ten runs of 100,000"
    return verdict(line, large / small <= SCALING_LIMIT, f"at most {SCALING_LIMIT}x")


def memory():
    """In a process of its own, so that NumPy's arrays are not counted."""
    code = f"from {__spec__.name} import *; [outcome(*fresh(m, 1_000_000, 1)) for m in ('baseline', 'stress')]"
    subprocess.run([sys.executable, "-c", code], check=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return verdict(f"a million paths, both models: {peak:.0f} MB at peak", peak < MEMORY_LIMIT_MB, "under 1 GB")


def verdict(line, met, target):
    print(f"{line} (target {target}: {'met' if met else 'MISSED'})", flush=True)
    return met


def main():
    met = [memory()]  # first, since a child's peak starts from its parent's size
    import jax

    print(f"JAX {jax.__version__} on {jax.default_backend()}, NumPy {np.__version__}, {os.cpu_count()} cores")
    print(
        f"Load average {os.getloadavg()[0]:.1f}. Other work slows JAX more than NumPy, so run this on an idle machine."
    )
    outcome(market("baseline"))
    return 0 if all([*met, race_precedents(), race("baseline"), race("stress"), scaling()]) else 1


if __name__ == "__main__":
    sys.exit(main())
