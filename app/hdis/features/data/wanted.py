"""Exactly which figures stand between what is stored and a call that can be trusted."""

from collections.abc import Iterator
from datetime import date

from hdis_services.signal import Judgement
from hdis_shared.base.dates import month_end, month_of, month_start, parse_month
from hdis_shared.base.frozen import Frozen
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.series import ACTIVITY, MORTGAGE_RATES, PRICES, SERIES, period_label
from hdis_shared.policy.freshness import freshness
from hdis_shared.policy.publication import default_release
from hdis_shared.policy.schema import Policy

_MOST_MONTHS = 12  # of one overdue series; a file is quicker past that


class Wanted(Frozen):
    series: str
    period: str  # a month, or a day for a rate

    @property
    def start(self) -> date:
        return date.fromisoformat(f"{self.period}-01"[:10])


def last_due(series: str, day: date, policy: Policy) -> int:
    """The newest month of a monthly series that should be out."""
    months = range(month_of(day), 0, -1)
    return next(month for month in months if default_release(series, month_start(month), policy.release) <= day)


def wanted(
    dataset: Dataset, judged: Judgement | None, segment: str, area: str, day: date, policy: Policy
) -> list[Wanted]:
    """By series, and then oldest first. A whole history of prices is too long to list."""
    month = judged.inputs.month if judged else last_due(PRICES[0], day, policy)
    found = {(series, parse_month(gap.month)) for gap in (judged.gaps if judged else ()) for series in gap.series}
    found |= set(_rates(dataset, month, day, policy, judged is not None))
    for state in freshness(dataset, segment, area, day, policy):
        if state.needed and state.overdue_days > policy.guards.overdue_days:
            if SERIES[state.series].step == "day":
                found.add((state.series, month_of(day)))
                continue
            # Sales and listings before the judged month are wanted only where they are compared.
            last = max(parse_month(state.last), month if state.series in ACTIVITY else 0)
            late = range(last + 1, last_due(state.series, day, policy) + 1)
            found |= {(state.series, each) for each in late[:_MOST_MONTHS]}

    def one(series: str, month: int) -> Wanted:
        period = min(month_end(month), day) if SERIES[series].step == "day" else month_start(month)
        return Wanted(series=series, period=period_label(series, period))

    return [one(*pair) for pair in sorted(found, key=lambda pair: (list(SERIES).index(pair[0]), pair[1]))]


def _rates(dataset: Dataset, month: int, day: date, policy: Policy, judged: bool) -> Iterator[tuple[str, int]]:
    """The months over which each rate's change is taken, where no rate is stored, and today's to go with them."""

    def held(series: str) -> set[int]:
        track = dataset.track(series, "", "gta", day)
        return {month_of(period) for period in track.first_out} if track else set()

    window = policy.signals.window_months
    back = {"policy_rate": policy.turn.rate_months + policy.turn.confirm_months - 1 if policy.turn else window}
    # The contracted rate comes out months late, so the posted one is quicker to give.
    if not judged and not any(min(held(series), default=month) <= month - window for series in MORTGAGE_RATES):
        back["posted_rate"] = window
    for series, months in back.items():
        stored = held(series)
        yield from ((series, each) for each in range(month - months, month + 1) if each not in stored)
        if not stored:
            yield series, month_of(day)
