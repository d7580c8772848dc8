"""A seeded generator of synthetic markets. None of its numbers is real."""

import math
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

from hdis_shared.base.dates import month_end, month_label, month_of, month_start
from hdis_shared.data.observations import Observation, Vintage
from hdis_shared.data.series import PRICES, SEGMENTS, Area, Segment
from hdis_shared.policy.loading import default_policy
from hdis_shared.policy.publication import default_release

SOURCE = "synthetic"


class Stretch(NamedTuple):
    """A stretch of months. Inventory and the policy rate move in a straight line to the values given."""

    months: int
    drift: float  # monthly price change
    moi: float
    policy_rate: float


class _Month(NamedTuple):
    month: int
    drift: float
    moi: float
    policy_rate: float


class _Kind(NamedTuple):
    price: float
    sales: float
    rent: float
    tightness: float  # its months of inventory, against condos'
    lag: int  # months behind condos


_KINDS: dict[Segment, _Kind] = {
    "condo": _Kind(330_000, 1_800, 1_850, 1.0, 0),
    "townhouse": _Kind(420_000, 1_100, 2_050, 0.9, 1),
    "freehold": _Kind(640_000, 3_400, 2_400, 0.88, 2),
    "all": _Kind(520_000, 6_300, 1_950, 0.92, 1),
}
_SHARES: dict[Area, float] = {"gta": 1.0, "toronto": 0.4, "halton": 0.1, "peel": 0.2, "york": 0.18, "durham": 0.12}
_SALES_SEASON = (0.66, 0.88, 1.16, 1.25, 1.32, 1.22, 1.02, 0.96, 0.96, 1.04, 0.91, 0.62)
_LISTINGS_SEASON = (0.78, 0.85, 0.96, 1.06, 1.16, 1.17, 1.11, 1.05, 1.13, 1.08, 0.95, 0.70)
_DAYS_SEASON = (1.3, 0.98, 0.88, 0.85, 0.84, 0.89, 0.98, 1.05, 1.0, 1.0, 1.06, 1.17)
_ACTIVITY_NOISE = 0.006


def generate(
    phases: Sequence[Stretch],
    start: date,
    seed: int,
    *,
    noise: float,
    segments: Sequence[Segment] = SEGMENTS,
    areas: Sequence[Area] = ("gta",),
) -> list[Observation]:
    """Every series a decision reads, on the default release calendar. `noise` is the price's, per month.

    Each series has a random stream of its own, so asking for fewer segments or areas changes no value.
    """
    path = list(_path(phases, month_of(start)))
    method = default_policy().release
    # One vintage that grows month by month, so no date sees a revised price.
    vintage = Vintage(default_release(PRICES[0], start, method), month_label(path[0].month)).label
    last_day = default_release(PRICES[0], month_start(path[-1].month), method)

    def observe(series: str, segment: str, area: str, period: date, value: float) -> Observation:
        label = vintage if series in PRICES else "original"
        released = default_release(series, period, method)
        return Observation(series, segment, area, period, float(value), released, label, SOURCE)

    rows = [observe(series, "", "gta", period, value) for series, period, value in _economy(path, last_day)]
    for segment in segments:
        kind = _KINDS[segment]
        lagged = [path[max(0, i - kind.lag)]._replace(month=now.month) for i, now in enumerate(path)]
        costs = _costs(lagged, kind, noise, Random(f"{seed} {segment}"))
        rows += [observe(series, segment, "gta", period, value) for series, period, value in costs]
        for area in areas:
            activity = _activity(lagged, kind, _SHARES[area], Random(f"{seed} {segment} {area}"))
            rows += [observe(series, segment, area, period, value) for series, period, value in activity]
    return [row for row in rows if row.released <= last_day]


GeneratedValues = Iterator[tuple[str, date, float]]


def _path(phases: Sequence[Stretch], month: int) -> Iterator[_Month]:
    for before, phase in zip((phases[0], *phases), phases, strict=False):
        for step in range(1, phase.months + 1):
            done = step / phase.months
            rate = before.policy_rate + done * (phase.policy_rate - before.policy_rate)
            yield _Month(month, phase.drift, before.moi + done * (phase.moi - before.moi), round(rate * 4) / 4)
            month += 1


def _economy(path: Sequence[_Month], last_day: date) -> GeneratedValues:
    for i, now in enumerate(path):
        first = month_start(now.month)
        yield "mortgage_rate", first, round(2.2 + 0.7 * now.policy_rate, 2)
        if first.month == 1:
            yield "median_income", first, round(68_000 * 1.03 ** (i / 12), -2)
        day = first + timedelta(days=(2 - first.weekday()) % 7)  # Wednesdays
        while day <= (last_day if now is path[-1] else month_end(now.month)):
            yield "policy_rate", day, now.policy_rate
            day += timedelta(weeks=1)


def _costs(path: Sequence[_Month], kind: _Kind, noise: float, random: Random) -> GeneratedValues:
    price = kind.price
    for i, now in enumerate(path):
        price *= 1 + now.drift + random.gauss(0, noise)
        yield PRICES[0], month_start(now.month), round(price, -2)
        if now.month % 3 == 0:
            yield "rent", month_start(now.month), round(kind.rent * 1.032 ** (i / 12), -1)


def _activity(path: Sequence[_Month], kind: _Kind, share: float, random: Random) -> GeneratedValues:
    def noisy(value: float) -> float:
        return value * math.exp(random.gauss(0, _ACTIVITY_NOISE))

    for now in path:
        period, moi, season = month_start(now.month), now.moi * kind.tightness, now.month % 12
        sales = kind.sales * share * (2.5 / moi) ** 0.35
        yield "sales", period, round(noisy(sales * _SALES_SEASON[season]))
        yield "active_listings", period, round(noisy(sales * moi * _LISTINGS_SEASON[season]))
        yield "days_on_market", period, round(noisy((7 + 6.2 * moi) * _DAYS_SEASON[season]), 1)
        yield "sale_to_list_pct", period, round(95.2 + 10.5 / moi, 1)
