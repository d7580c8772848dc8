"""How overdue a series is, counted from the day its next release was due."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise
from statistics import median_low

from hdis_shared.base.dates import month_of, month_start, next_business_day
from hdis_shared.data.dataset import Dataset, Track
from hdis_shared.data.health import Freshness, Lateness
from hdis_shared.data.series import MONTHS_IN, MORTGAGE_RATES, PRICES, SERIES, period_label
from hdis_shared.policy.publication import default_release
from hdis_shared.policy.schema import Policy, Staleness

_SPACING_SAMPLE = 6


def needed(policy: Policy) -> tuple[str, ...]:
    """The series without which there is no decision, apart from one mortgage rate."""
    return (*PRICES, *policy.needed_activity, "policy_rate")


def freshness(dataset: Dataset, segment: str, area: str, day: date, policy: Policy) -> list[Freshness]:
    """Every series that has a value out on `day`. Of the two mortgage rates, the fresher is the needed one."""
    tracks = (dataset.track(series, segment, area, day) for series in SERIES if series != PRICES[1])
    states = [state for track in tracks if track and (state := track_freshness(track, day, policy))]
    mortgage = min((s for s in states if s.series in MORTGAGE_RATES), key=lambda s: s.overdue_days, default=None)
    return [state.model_copy(update={"needed": True}) if state is mortgage else state for state in states]


def track_freshness(track: Track, day: date, policy: Policy) -> Freshness | None:
    rows = track.latest(day, _SPACING_SAMPLE)
    if not rows:
        return None
    series = rows[-1].series
    due = _next_due(series, sorted({row.period for row in rows}), policy)
    overdue = max(0, (day - due).days)
    band, factor = staleness_band(overdue, policy.staleness)
    return Freshness(
        series=series,
        needed=series in needed(policy),
        last=period_label(series, rows[-1].period),
        due=due,
        overdue_days=overdue,
        band=band,
        factor=factor,
    )


def _next_due(series: str, periods: Sequence[date], policy: Policy) -> date:
    step, last = SERIES[series].step, periods[-1]
    if step != "day":
        return default_release(series, month_start(month_of(last) + MONTHS_IN[step]), policy.release)
    # A rate comes daily or weekly, and only its own spacing says which. Sparser counts as weekly.
    spacing = median_low([(b - a).days for a, b in pairwise(periods)] or [7])
    return next_business_day(next_business_day(last) if spacing < 5 else last + timedelta(weeks=1))


def staleness_band(overdue: int, method: Staleness) -> tuple[Lateness, float]:
    if overdue > method.stale_days:
        return "stale", 0.0
    if overdue > method.warn_days:
        return "warning", method.warn_factor
    if overdue >= method.late_days:
        return "late", method.late_factor
    return "fresh", 1.0
