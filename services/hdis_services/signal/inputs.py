"""Exactly what one month's judgement reads."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from hdis_shared.base.dates import month_label, month_start
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.data.dataset import Dataset, Floats, PriceEdition, View
from hdis_shared.data.health import Freshness
from hdis_shared.data.series import MORTGAGE_RATES, PRICES, SERIES
from hdis_shared.policy.freshness import freshness
from hdis_shared.policy.schema import Policy

_UNREAD = "new_listings"  # stored and exported, but no rule uses it


@dataclass(frozen=True)
class Inputs:
    area: str  # whose sales and listings these are
    month: int
    judged_on: date
    day: date  # asked about
    edition: PriceEdition
    revised: bool
    price: View
    views: dict[str, View]  # every other series that counts
    freshness: list[Freshness]  # on the day asked about
    left_out: tuple[str, ...]
    gaps: dict[str, int]  # series: the last missing month, before which its history is not used

    def monthly(self, series: str) -> Floats:
        """A value for each month of the price, NaN where none is stored."""
        view, months = self.views.get(series), self.price.months
        if view is None:
            return np.full(months.size, np.nan)
        return np.where(np.isin(months, view.months), view.carried(months), np.nan)

    def months_since_first(self, series: str) -> int:
        """Counting the first and the judged month, and any gaps."""
        return self.month - int(self.views[series].months[0]) + 1 if series in self.views else 0


def missing(series: str, segment: str, area: str, problem: str) -> NotEnoughDataError:
    scope = f" for {segment} in {area}" if SERIES[series].by_segment else ""
    name = " or ".join(next((group for group in (PRICES, MORTGAGE_RATES) if series in group), (series,)))
    return NotEnoughDataError(f"{name}{scope} {problem}.")


def read_inputs(
    dataset: Dataset, policy: Policy, segment: str, area: str, month: int, judged_on: date, day: date, as_of: date
) -> Inputs:
    """What was out on `judged_on`, with corrections up to `as_of`.

    `day` picks the price vintage and sets staleness: `as_of` for the current month, `judged_on` for an earlier one.
    """
    prices = dataset.prices(segment, area)
    assert prices is not None
    edition = prices.edition(month_start(month), day, as_of)
    then = [s for s in freshness(dataset, segment, area, judged_on, policy) if s.series != _UNREAD]
    now = then if day == judged_on else freshness(dataset, segment, area, day, policy)
    forgotten = {s.series for s in then if not s.needed and s.overdue_days > policy.staleness.forget_days}
    now = [s for s in now if s.series not in {_UNREAD, *forgotten}]
    stale = {s.series for s in (*then, *now) if s.band == "stale" and not s.needed} - forgotten

    views: dict[str, View] = {}
    for series in SERIES:
        track = None if series in {*PRICES, _UNREAD, *forgotten} else dataset.track(series, segment, area, judged_on)
        if track and (view := track.view(month, judged_on, as_of)):
            views[series] = view
    left_out = tuple(series for series in views if series in stale)
    # A stale mortgage rate stays in view: dropping one that last rose would hand out points.
    views = {name: view for name, view in views.items() if name not in stale or name in MORTGAGE_RATES}

    gaps: dict[str, int] = {}

    def unbroken(series: str, view: View | None, least: int) -> View:
        assert view is not None
        run = view.unbroken()
        if run.months.size < view.months.size:
            gaps[series] = int(run.months[0]) - 1
        if run.months.size < least:
            gap = f", because {month_label(gaps[series])} is missing" if series in gaps else ""
            span = f"{run.months.size} months in a row" if run.months.size > 1 else "1 month"
            problem = f"has {span} up to {month_label(month)}{gap}; {least} are needed"
            raise missing(series, segment, area, problem)
        return run

    price = unbroken(edition.series, edition.track.view(month, as_of, as_of), policy.history.price_months)
    if policy.least_compared_months is None:
        for series in policy.needed_activity:
            views[series] = unbroken(series, views.get(series), policy.needed_activity_months)
    _require_rates(views, month, policy.signals.window_months)
    revised = edition.vintage.released > day
    return Inputs(area, month, judged_on, day, edition, revised, price, views, now, left_out, gaps)


def _require_rates(views: dict[str, View], month: int, window: int) -> None:
    """A rate too short to show a change counts as absent."""
    for group in (("policy_rate",), MORTGAGE_RATES):
        for series in group:
            if series in views and views[series].months[-1] - views[series].months[0] < window:
                del views[series]
        if not any(series in views for series in group):
            raise missing(group[0], "", "", f"needs at least {window + 1} months of values up to {month_label(month)}")
