"""How often the policy says BUY in synthetic markets of known shape: python -m tests.benchmarks.seeded_markets [N]

docs/record.md describes the set-up. It was fixed before the first run: do not adjust it to reach a count.
"""

import sys
from collections import Counter
from datetime import date
from typing import NamedTuple

from hdis.evidence.backtest.model import Month
from hdis.evidence.backtest.run import run_backtest
from hdis.evidence.backtest.walk import judging_days
from hdis.pipeline import Pipeline
from hdis.terminal.layout import columns
from hdis_services.ingest.synthetic import Phase, generate
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.dataset import Dataset
from hdis_shared.model.decision import is_buy
from hdis_shared.policy.loading import default_policy

START, END = date(2017, 1, 1), date(2025, 1, 18)
SEEDS = range(1, 21)
NOISE = 0.003
RATE = 2.5
MONTHS = 36
GLUT, EASED = 6.0, 4.5  # months of inventory
LEAD_IN = (Phase(48, 0.004, 2.5, RATE), Phase(12, -0.004, GLUT, RATE))  # the 60 months that a decision needs


class Scenario(NamedTuple):
    legs: tuple[tuple[int, float], ...]  # months, and the monthly drift in them
    bottom: slice  # of the 36 months: the flat stretch, or six months either side of the turn


SCENARIOS = {
    "steady fall": Scenario(((36, -0.004),), slice(0)),
    "flat bottom": Scenario(((12, -0.004), (12, 0.0), (12, 0.008)), slice(12, 24)),
    "gentle V": Scenario(((18, -0.004), (18, 0.004)), slice(11, 24)),
    "sharp V": Scenario(((18, -0.008), (18, 0.008)), slice(11, 24)),
}


def market(scenario: Scenario, seed: int) -> Pipeline:
    phases, elapsed = list(LEAD_IN), 0
    for months, drift in scenario.legs:
        elapsed += months
        phases.append(Phase(months, drift, GLUT + (EASED - GLUT) * elapsed / MONTHS, RATE))
    rows = generate(phases, START, seed, noise=NOISE, segments=["condo"])
    return Pipeline(Dataset(rows), default_policy(), sample=True)


def with_a_buy(scenario: Scenario) -> int:
    """The first column of the table, for less work."""

    def buys(pipeline: Pipeline) -> bool:
        days = [day for _, day in judging_days(pipeline, Buyer(), END)][-MONTHS:]
        return any(is_buy(pipeline.assess(Buyer(), day, brief=True).decision.action) for day in days)

    return sum(buys(market(scenario, seed)) for seed in SEEDS)


def judged(scenario: Scenario, seed: int) -> tuple[Month, ...]:
    return run_backtest(market(scenario, seed), Buyer(), END).months[-MONTHS:]


def main(seeds: range) -> None:
    rules = {"policy": "action", "any rise": "any_rise_action", "no guards": "table_action"}
    table = [["Scenario", *(f"{rule}: {when}" for rule in rules for when in ("ever", "at the bottom"))]]
    for name, scenario in SCENARIOS.items():
        counts: Counter[tuple[str, str]] = Counter()
        for seed in seeds:
            months = judged(scenario, seed)
            for rule, field in rules.items():
                for when, span in (("ever", months), ("at the bottom", months[scenario.bottom])):
                    counts[rule, when] += any(is_buy(getattr(month, field)) for month in span)
        table.append([name, *map(str, counts.values())])
    print(f"Synthetic markets with a BUY, of {len(seeds)}", *columns(table, "<>>>>>>"), sep="\n")


if __name__ == "__main__":
    main(range(1, int(sys.argv[1]) + 1) if sys.argv[1:] else SEEDS)
