"""How often the call is BUY in synthetic markets of known shape: python -m tests.benchmarks.seeded_markets [N] [RULES]

docs/record.md describes the set-up. It was fixed before the first run: do not adjust it to reach a count.
The precedents are the BIS's if HDIS_REAL_DATA is set, and otherwise the sample's.
Exits 1 if a target is missed.
"""

import os
import sys
from datetime import date
from functools import cache
from pathlib import Path
from random import Random
from statistics import fmean, median
from typing import NamedTuple

from hdis.features.record.backtest.stability import revise, spells
from hdis.features.record.backtest.walk import judging_days
from hdis.features.record.progress import progress
from hdis.pipeline import Pipeline
from hdis.terminal.layout import columns
from hdis_services.ingest.admit import admit
from hdis_services.ingest.readers.detect import read
from hdis_services.ingest.sample_library import synthetic_library
from hdis_services.ingest.synthetic import Stretch, generate
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.dataset import Dataset
from hdis_shared.model.decision import is_buy
from hdis_shared.policy.loading import default_policy

START, END = date(2017, 1, 1), date(2025, 1, 18)
NOISE = 0.003
RATE = 2.5
MONTHS = 36
GLUT, EASED = 6.0, 4.5  # months of inventory
LEAD_IN = (Stretch(48, 0.004, 2.5, RATE), Stretch(12, -0.004, GLUT, RATE))  # the 60 months that a decision needs
MOST_FOOLED, LEAST_FOUND, LEAST_MONTHS, LEAST_SURVIVAL = 2 / 200, 190 / 200, 6, 0.9


class Scenario(NamedTuple):
    legs: tuple[tuple[int, float], ...]  # months, and the monthly drift in them
    bottom: slice  # of the 36 months: the flat stretch, or six months either side of the turn
    targeted: bool = True


SCENARIOS = {
    "steady fall": Scenario(((36, -0.004),), slice(0)),
    "slow fall": Scenario(((36, -0.0025),), slice(0), targeted=False),
    "flat bottom": Scenario(((12, -0.004), (12, 0.0), (12, 0.008)), slice(12, 24)),
    "gentle V": Scenario(((18, -0.004), (18, 0.004)), slice(11, 24)),
    "sharp V": Scenario(((18, -0.008), (18, 0.008)), slice(11, 24)),
}


class Result(NamedTuple):
    markets: int
    bought: int  # markets with a BUY
    at_the_bottom: int
    median_months: float | None  # of every run of BUY months; the end of the 36 cuts the last one short
    survival: float | None  # the share of BUY months that stay a BUY, in one rerun with the noise of a revision

    def meets(self, scenario):
        if not scenario.bottom.stop:
            return self.bought <= MOST_FOOLED * self.markets
        found = self.bought >= LEAST_FOUND * self.markets
        return found and self.median_months >= LEAST_MONTHS and self.survival >= LEAST_SURVIVAL


@cache
def library():
    if real := os.environ.get("HDIS_REAL_DATA"):
        [file] = Path(real, "publishers", "bis").glob("*.csv")
        return Dataset(admit(read(file.read_bytes()).readings, [], file.name, END, default_policy()))
    return Dataset(synthetic_library(END))


class WithLibrary(Dataset):
    """Every market shares one, which is then prepared once."""

    def library(self, day):
        return library().library(day)


def market(scenario, seed, rules=2):
    phases, elapsed = list(LEAD_IN), 0
    for months, drift in scenario.legs:
        elapsed += months
        phases.append(Stretch(months, drift, GLUT + (EASED - GLUT) * elapsed / MONTHS, RATE))
    rows = generate(phases, START, seed, noise=NOISE, segments=["condo"])
    return Pipeline(WithLibrary(rows), default_policy(rules), sample=True)


def buys(pipeline, days):
    return [month for month, day in days.items() if is_buy(pipeline.assess(Buyer(), day, brief=True).decision.action)]


def measure(scenario, seeds, rules=2):
    bought, at_the_bottom, lengths, survived = 0, 0, [], []
    for seed in seeds:
        pipeline = market(scenario, seed, rules)
        days = dict(list(judging_days(pipeline, Buyer(), END))[-MONTHS:])
        months = buys(pipeline, days)
        bought += bool(months)
        at_the_bottom += not set(months).isdisjoint(list(days)[scenario.bottom])
        lengths += spells(months)
        revised = pipeline.varied(WithLibrary(revise(pipeline.dataset.observations, Random(seed))))
        again = buys(revised, {month: days[month] for month in months})
        survived += [month in again for month in months]
    found = (median(lengths), fmean(survived)) if bought else (None, None)
    return Result(len(seeds), bought, at_the_bottom, *found)


def main(count=200, rules=2):
    table, met = [["Shape", "A BUY", "At the bottom", "Median months", "Survive noise", "Target"]], True
    for name, scenario in progress(list(SCENARIOS.items()), "Shapes"):
        result = measure(scenario, range(1, count + 1), rules)
        passed = result.meets(scenario) or not scenario.targeted
        lasting = [f"{result.median_months:g}", f"{result.survival:.1%}"] if result.bought else ["-", "-"]
        verdict = "none" if not scenario.targeted else "met" if passed else "MISSED"
        table.append([name, str(result.bought), str(result.at_the_bottom), *lasting, verdict])
        met &= passed
    print(f"Policy {rules}, in {count} synthetic markets of each shape", *columns(table, "<>>>><"), sep="\n")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
