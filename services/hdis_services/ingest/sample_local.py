"""Synthetic local figures: the sample market shared out among real place names. None of its numbers is real."""

import math
from collections.abc import Sequence
from datetime import date
from functools import cache
from random import Random

from hdis_services.ingest.sample import sample_observations
from hdis_shared.base.dates import month_of
from hdis_shared.data.observations import Observation
from hdis_shared.data.place_months import LocalMonth
from hdis_shared.data.places import PLACES, SEGMENT_OF, HomeType, Place
from hdis_shared.data.series import AREAS, PRICES

# A type's share of its segment's sales, and its price against the segment's benchmark.
_TYPES: dict[HomeType, tuple[float, float]] = {
    "detached": (0.8, 1.05),
    "semi": (0.2, 0.8),
    "row": (0.55, 1.12),
    "condo_townhouse": (0.45, 0.86),
    "condo": (1, 1),
    "all": (1, 1),
}
_COUNTY_SHARE = 0.012  # of the GTA, for a county that is no area of the sample


def sample_local(places: Sequence[str], home_types: Sequence[HomeType], day: date, months: range) -> list[LocalMonth]:
    wanted = [month for month in sorted({key[3] for key in _market()}) if month in months]
    rows = (
        _row(PLACES[place], kind, month) for place in sorted(places) for kind in sorted(home_types) for month in wanted
    )
    return [row for row in rows if row and row.released <= day]


@cache
def _market() -> dict[tuple[str, str, str, int], Observation]:
    return {(*row[:3], month_of(row.period)): row for row in sample_observations()}


@cache
def _weight(place: Place) -> float:
    return sum(map(_weight, place.children)) or Random(f"size {place.id}").uniform(0.2, 1.4) ** 2


@cache
def _character(place: Place) -> tuple[float, float]:
    """How dear it is, and how slow, against its area."""
    if place.children:
        dear, slow = (sum(_character(c)[i] * _weight(c) for c in place.children) / _weight(place) for i in (0, 1))
        return dear, slow
    random = Random(f"character {place.id}")
    return random.uniform(0.72, 1.33), random.uniform(0.6, 1.4)


@cache
def _span(place: Place, series: str) -> tuple[float, float]:
    """The stretch of its area's total that is its own. Rounding the ends makes places sum to their region."""
    if place.id in AREAS or place.parent is None:
        return 0, 1
    if place.parent == "gta":
        return 0, _COUNTY_SHARE
    start, end = _span(PLACES[place.parent], series)
    siblings = PLACES[place.parent].children
    sizes = [_weight(each) * (_character(each)[1] if series == "active_listings" else 1) for each in siblings]
    index = siblings.index(place)
    low, high = (start + (end - start) * sum(sizes[:count]) / sum(sizes) for count in (index, index + 1))
    return low, high


def _row(place: Place, kind: HomeType, month: int) -> LocalMonth | None:
    segment, (share, dearness), market = SEGMENT_OF[kind], _TYPES[kind], _market()
    benchmark, sold = market.get((PRICES[0], segment, "gta", month)), market.get(("sales", segment, place.area, month))
    if not (benchmark and sold):
        return None

    def area(series: str) -> float:
        return market[series, segment, place.area, month].value

    def count(series: str, scale: float = 1) -> int:
        start, end = (round(edge * round(area(series) * share * scale)) for edge in _span(place, series))
        return end - start

    sales, new = count("sales"), count("sales", 1.3 + 0.25 * area("active_listings") / sold.value)
    row = LocalMonth(place.id, kind, month, sales, new, count("active_listings"), released=sold.released)
    if not sales:
        return row
    dear, slow = (1, 1) if place.id in AREAS else _character(place)
    luck = math.exp(Random(f"{place.id} {kind} {month}").gauss(0, 0.15 / math.sqrt(sales)))
    median = round(benchmark.value * dearness * dear * luck, -3)
    return row._replace(
        median_price=median,
        average_price=round(median * 1.06),
        days_on_market=round(area("days_on_market") * slow, 1),
        sale_to_list_pct=round(area("sale_to_list_pct") + 6 * (1 - slow), 1),
    )
