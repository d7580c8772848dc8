"""How often the action changes, and how often it would survive a revision of the data."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import groupby, pairwise
from random import Random
from statistics import fmean

from hdis.features.record.backtest.model import Stability
from hdis.features.record.backtest.score import bought
from hdis.features.record.backtest.walk import walk
from hdis.features.record.progress import progress
from hdis.pipeline import Pipeline
from hdis_shared.base.dates import parse_month
from hdis_shared.base.frozen import settle
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.observations import Observation
from hdis_shared.data.series import PRICES
from hdis_shared.model.decision import Action

TRIALS = 20
# docs/record.md says how these sizes were measured.
NOISE = dict.fromkeys(PRICES, 0.003) | {"sales": 0.01}


def stability(
    pipeline: Pipeline, buyer: Buyer, until: date, actions: Mapping[str, Action], trials: int = TRIALS
) -> Stability:
    def rerun(seed: int) -> dict[str, Action]:
        noisy = Dataset(revise(pipeline.judge.dataset.observations, Random(seed)))
        return walk(pipeline.varied(noisy), buyer, until).actions

    reruns = [rerun(seed) for seed in progress(range(trials), "Stability")]
    survival = {month: fmean(rerun[month] == action for rerun in reruns) for month, action in actions.items()}
    buys, rebuys = bought(actions), [set(bought(rerun)) for rerun in reruns]
    changes = sum(before != now for before, now in pairwise(actions.values()))
    return Stability(
        changes=changes,
        changes_per_year=settle(12 * changes / max(1, len(actions) - 1)),
        buy_spells=spells(buys),
        trials=trials,
        noise=NOISE,
        survival=settle(fmean(survival.values())),
        buy_survival=settle(fmean(month in again for again in rebuys for month in buys)) if buys else None,
        new_buys=sum(len(again.difference(buys)) for again in rebuys),
        fragile_months={month: settle(share) for month, share in survival.items() if share < 1},
    )


def revise(rows: Sequence[Observation], random: Random) -> list[Observation]:
    return [
        row._replace(value=row.value * math.exp(random.gauss(0, NOISE[row.series]))) if row.series in NOISE else row
        for row in rows
    ]


def spells(months: Sequence[str]) -> tuple[int, ...]:
    """The length of each run of consecutive months."""
    runs = groupby(parse_month(month) - place for place, month in enumerate(months))
    return tuple(len(list(run)) for _, run in runs)
