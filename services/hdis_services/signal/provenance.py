"""Says what a judgement read, what it lacked and what has come out since."""

from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np

from hdis_services.signal.affordability import payment_series
from hdis_services.signal.inputs import Inputs
from hdis_services.signal.judge import Judgement
from hdis_shared.base.dates import month_label
from hdis_shared.data.dataset import Dataset, View
from hdis_shared.data.health import Data, FeedHealth, Source, Watch
from hdis_shared.data.series import AREA_LABELS, MORTGAGE_RATES, SERIES, Area, period_label


def describe(
    now: Judgement, dataset: Dataset, segment: str, area: Area, as_of: date, sample: bool, feeds: Sequence[FeedHealth]
) -> Data:
    inputs = now.inputs
    views = {inputs.edition.series: inputs.price, **inputs.views}
    return Data(
        sample=sample,
        revised=inputs.revised,
        overdue=tuple(state.series for state in inputs.freshness if state.band != "fresh"),
        stale=tuple(state.series for state in inputs.freshness if state.needed and state.band == "stale"),
        left_out=inputs.left_out,
        reopened_on=_reopened(inputs, as_of),
        freshness=tuple(inputs.freshness),
        sources=tuple(_source(view) for view in views.values()),
        watch=tuple(_watch(inputs, views, dataset, segment, inputs.area, as_of)),
        notes=tuple(_notes(inputs, area)),
        feeds=tuple(feeds),
        stand_in_area=None if inputs.area == area else "gta",
        gaps=now.gaps,
        supply_known=now.signals.supply_known,
    )


def _source(view: View) -> Source:
    row = view.last
    period = period_label(row.series, row.period)
    return Source(series=row.series, period=period, released=row.released, vintage=row.vintage, file=row.source)


def _reopened(inputs: Inputs, as_of: date) -> date | None:
    days = [inputs.edition.vintage.released, *(view.newest_release for view in inputs.views.values())]
    return max((day for day in days if inputs.judged_on < day <= as_of), default=None)


def _watch(
    inputs: Inputs, views: dict[str, View], dataset: Dataset, segment: str, area: str, as_of: date
) -> Iterator[Watch]:
    for state in inputs.freshness:
        track, read = dataset.track(state.series, segment, area, as_of), views.get(state.series)
        if track is None or state.series in inputs.left_out:
            continue
        [row] = track.latest(as_of)
        if read is None or (row.period > read.last.period and row.value != read.last.value):
            yield Watch(
                series=row.series,
                period=period_label(row.series, row.period),
                value=row.value,
                value_read=read.last.value if read else None,
                released=row.released,
            )


def _notes(inputs: Inputs, area: Area) -> Iterator[str]:
    if inputs.area != area:
        yield f"Too few of the sales and listings of {AREA_LABELS[area]} are stored, so the GTA's figures stand in."
    elif inputs.price.last.area != area and "active_listings" in inputs.views:
        yield f"Sales and listings are those of {AREA_LABELS[area]}; the price is the GTA-wide benchmark."
    for series, month in inputs.gaps.items():
        yield f"There is no {SERIES[series].label} figure for {month_label(month)}, so earlier months are not used."
    for series in ("policy_rate", *MORTGAGE_RATES):
        months = inputs.views[series].months if series in inputs.views else np.array([])
        if (gaps := np.flatnonzero(np.diff(months) > 1)).size:
            month_missing = month_label(int(months[gaps[-1]]) + 1)
            yield f"There is no {SERIES[series].label} for {month_missing}, so the one before is carried forward."
    if payment_series(inputs) == "posted_rate":
        yield "The posted mortgage rate stands in for the contracted one, which is usually lower."
    for series in ("rent", "median_income"):
        if series not in inputs.views and series not in inputs.left_out:
            yield f"No {SERIES[series].label} is stored, so it cannot count towards affordability."
