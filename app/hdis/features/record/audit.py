"""Shows that no decision reads the future: spoil all that came out after a day, and decide that day again.

Spoiling after one day also spoils everything after any later one, so the checks of the earlier days cover
"nothing decided up to that day".
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache
from random import Random
from typing import Any, Literal, get_args

from pydantic import computed_field

from hdis.features.call.decide import Situation
from hdis.features.record.backtest.walk import walk
from hdis.features.record.differences import Difference, differences
from hdis.features.record.progress import progress
from hdis.pipeline import Pipeline, assess_buyer
from hdis_shared.base.errors import NotEnoughDataError, UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.observations import Observation, Vintage
from hdis_shared.data.series import IN_EDITIONS, Area, Segment

Method = Literal["scaled", "deleted"]
FACTORS = (0.5, 1.5)


class Leak(Frozen):
    day: date
    method: Method
    differences: tuple[Difference, ...]


class Audit(Frozen):
    segment: Segment
    area: Area
    sample: bool
    policy_hash: str
    seed: int
    days: tuple[date, ...]
    revised_days: int  # decided on a later vintage, whose later months were spoiled
    values_spoiled: int  # over all days
    leaks: tuple[Leak, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool:
        return not self.leaks


def run_audit(pipeline: Pipeline, buyer: Buyer, until: date, *, most_days: int | None = None, seed: int = 0) -> Audit:
    rows, random = pipeline.judge.dataset.observations, Random(seed)
    days = _spread(_days(pipeline, buyer, until), most_days)
    leaks: list[Leak] = []
    revised = spoiled = 0
    for day in progress(days, "Audit"):
        expected, future = _decided(pipeline, buyer, day), unknown_on(rows, day)
        revised += expected.get("data", {}).get("revised", False)
        spoiled += sum(future)
        for method in get_args(Method):
            blind = pipeline.varied(Dataset(spoil(rows, future, method, random)))
            if found := tuple(differences(expected, _decided(blind, buyer, day))):
                leaks.append(Leak(day=day, method=method, differences=found))
    return Audit(
        segment=buyer.profile.segment,
        area=buyer.profile.area,
        sample=pipeline.sample,
        policy_hash=pipeline.policy.hash,
        seed=seed,
        days=tuple(days),
        revised_days=revised,
        values_spoiled=spoiled,
        leaks=tuple(leaks),
    )


def unknown_on(rows: Sequence[Observation], day: date) -> list[bool]:
    """For each row, whether a decision on `day` must not depend on it.

    This is worked out apart from `Dataset`, which is what the audit checks. A country of the library counts as an
    area, so a precedent whose five years were not all out is spoiled too.
    """
    prices: dict[tuple[str, str], list[Observation]] = defaultdict(list)
    for row in rows:
        if row.series in IN_EDITIONS:
            prices[row.segment, row.area].append(row)
    stand_ins = {place: _stand_ins(group, day) for place, group in prices.items()}

    def too_new(row: Observation) -> bool:
        published = _published(row.vintage)
        return published > day and published not in stand_ins[row.segment, row.area]

    return [row.released > day or (row.series in IN_EDITIONS and too_new(row)) for row in rows]


def _stand_ins(prices: Sequence[Observation], day: date) -> set[date]:
    """The later vintages, by their day, that were the first to hold a month due by `day` and newer than those out."""
    first: dict[date, Observation] = {}
    for row in sorted(prices, key=lambda row: (max(row.released, _published(row.vintage)), row.released)):
        first.setdefault(row.period, row)
    due = {period: _published(row.vintage) for period, row in first.items() if row.released <= day}
    newest_out = max((period for period, published in due.items() if published <= day), default=date.min)
    return {published for period, published in due.items() if period > newest_out}


@cache
def _published(vintage: str) -> date:
    return Vintage.parse(vintage).released


def spoil(rows: Sequence[Observation], future: Sequence[bool], method: Method, random: Random) -> list[Observation]:
    """Each value gets a factor of its own: a common one would cancel in every ratio."""
    marked = zip(rows, future, strict=True)
    if method == "deleted":
        return [row for row, unknown in marked if not unknown]
    return [row._replace(value=row.value * random.uniform(*FACTORS)) if unknown else row for row, unknown in marked]


def _days(pipeline: Pipeline, buyer: Buyer, until: date) -> list[date]:
    """The day each month was judged, and its eve, on which a reader one day early would show."""
    judged = [state.as_of for state in walk(pipeline, buyer, until).states]
    rows = pipeline.judge.dataset.observations
    days = sorted({*judged, *(day - timedelta(days=1) for day in judged[1:])})
    while days and not any(unknown_on(rows, days[-1])):
        days.pop()
    if not days:
        raise NotEnoughDataError("Nothing came out after any decision, so there is nothing to audit.")
    return days


def _spread(days: Sequence[date], most: int | None) -> Sequence[date]:
    if most is None or most >= len(days):
        return days
    return [days[(2 * i + 1) * len(days) // (2 * most)] for i in range(most)]


def _decided(pipeline: Pipeline, buyer: Buyer, day: date) -> dict[str, Any]:
    """The whole assessment, and every signal of every month behind it."""
    try:
        market = pipeline.brief_market(buyer, day)
        state = assess_buyer(market, pipeline.place(buyer, day), pipeline.policy)
    except UserError as error:
        return {"error": str(error)}
    months = {
        segment: {month.month: month.model_dump(mode="json") for month in signals.months}
        for segment, signals in market.signals.items()
    }
    return state.model_dump(mode="json") | {"months": months}


def audit(case: Situation, *, most_days: int | None = None, seed: int = 0) -> Audit:
    """Nothing stored is changed. Raises UserError if there is nothing to audit."""
    case.prepare()
    return run_audit(case.pipeline, case.buyer, case.as_of, most_days=most_days, seed=seed)
