"""Shows that no decision reads the future: spoil all that came out after a day, and decide that day again.

Spoiling after one day also spoils everything after any later one, so the checks of the earlier days cover
"nothing decided up to that day".
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import cache
from random import Random
from typing import Any, Literal, get_args

from pydantic import computed_field

from hdis.backtest.walk import walk
from hdis.differences import Difference, describe, differences
from hdis.pipeline import Pipeline, assess_buyer
from hdis.progress import progress
from hdis.terminal import count, paragraph
from hdis_shared import words
from hdis_shared.buyer import Buyer
from hdis_shared.dataset import Dataset
from hdis_shared.errors import NotEnoughDataError, UserError
from hdis_shared.model.base import Frozen
from hdis_shared.observations import Observation, Vintage
from hdis_shared.series import AREA_LABELS, PRICES, SEGMENT_LABELS, Area, Segment

Method = Literal["scaled", "deleted"]
FACTORS = (0.5, 1.5)
LEAKS_SHOWN = 3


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
            dataset = Dataset(spoil(rows, future, method, random))
            blind = Pipeline(dataset, pipeline.policy, sample=pipeline.sample, feeds=pipeline.feeds)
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

    This is worked out apart from `Dataset`, which is what the audit checks.
    """
    published = cache(lambda label: Vintage.parse(label).released)
    # For each price, and each day that a vintage of it was published: the newest month of it due by `day`.
    reach: dict[tuple[str, str], dict[date, date]] = defaultdict(dict)
    for row in rows:
        if row.series in PRICES and row.released <= day:
            newest, on = reach[row.segment, row.area], published(row.vintage)
            newest[on] = max(newest.get(on, date.min), row.period)
    allowed = {(*price, on) for price, newest in reach.items() for on in _readable(newest, day)}
    return [
        row.released > day or (row.series in PRICES and (row.segment, row.area, published(row.vintage)) not in allowed)
        for row in rows
    ]


def _readable(newest: dict[date, date], day: date) -> Iterator[date]:
    """The vintages that were out, and each later one that is the first to hold a month already due."""
    covered = date.min
    for on, month in sorted(newest.items()):
        if on <= day or month > covered:
            yield on
        covered = max(covered, month)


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
        raise NotEnoughDataError("Nothing came out after any decision, so there is nothing to audit. Import more data.")
    return days


def _spread(days: Sequence[date], most: int | None) -> Sequence[date]:
    if most is None or most >= len(days):
        return days
    return [days[(2 * i + 1) * len(days) // (2 * most)] for i in range(most)]


def _decided(pipeline: Pipeline, buyer: Buyer, day: date) -> dict[str, Any]:
    """The whole assessment, and every signal of every month behind it."""
    try:
        market = pipeline.brief_market(buyer, day)
        state = assess_buyer(market, buyer, pipeline.policy)
    except UserError as error:
        return {"error": str(error)}
    months = {
        segment: {month.month: month.model_dump(mode="json") for month in signals.months}
        for segment, signals in market.signals.items()
    }
    return state.model_dump(mode="json") | {"months": months}


def as_text(audit: Audit) -> str:
    place = f"{SEGMENT_LABELS[audit.segment]} in {AREA_LABELS[audit.area]}"
    span = f"{count(len(audit.days), 'day')} from {audit.days[0]} to {audit.days[-1]}"
    lines = [words.SYNTHETIC] * audit.sample + [
        f"{'PASSED' if audit.passed else 'FAILED'}: {place}, policy {audit.policy_hash}",
        paragraph(
            f"On each of {span}, every value released later was scaled by its own random factor, then deleted "
            f"({audit.values_spoiled:,} values in all; seed {audit.seed}).",
            "  - ",
        ),
    ]
    if audit.revised_days:
        revised = f"On {audit.revised_days} of them the prices were revised ones. That vintage was kept up to the month"
        lines.append(paragraph(f"{revised}, and spoiled after it.", "  - "))
    if audit.passed:
        return "\n".join([*lines, "  - No signal, score or action changed."])
    leaking = count(len({leak.day for leak in audit.leaks}), "day")
    lines.append(f"  - Results changed on {leaking}: they read the future, so do not trust the backtest.")
    for leak in audit.leaks[:LEAKS_SHOWN]:
        lines += ["", f"{leak.day}, later values {leak.method}"]
        lines += [paragraph(line, "  - ") for line in describe(leak.differences)]
    return "\n".join(lines)
