"""Bringing a sale up to date by the stored benchmark price, which says nothing about homes outside the GTA."""

from collections.abc import Sequence
from datetime import date
from functools import cache

import numpy as np

from hdis_services.journey.value.table import Benchmark
from hdis_shared.base.dates import month_of
from hdis_shared.base.errors import UserError
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.places import find_place
from hdis_shared.property.sales import Dwelling

_LATITUDES, _LONGITUDES = (43.2, 44.6), (-80.3, -78.3)
FRESH_MONTHS = 4  # a benchmark that ends earlier would pass a moving market off as flat


def in_the_gta(sales: Sequence[Dwelling]) -> bool:
    """By coordinates, else by place names. Sales that give neither are taken to be local, as the buyer is."""
    if points := [(s.latitude, s.longitude) for s in sales if s.latitude is not None and s.longitude is not None]:
        north, east = np.median(points, axis=0)
        return bool(_LATITUDES[0] < north < _LATITUDES[1] and _LONGITUDES[0] < east < _LONGITUDES[1])
    places = list(dict.fromkeys(sale.place for sale in sales if sale.place))[:10]
    return not places or any(map(_is_known, places))


def _is_known(place: str) -> bool:
    try:
        return bool(find_place(place))
    except UserError:
        return False


def benchmark_on(dataset: Dataset, segment: str, area: str, day: date) -> Benchmark | None:
    """As it was published by `day`. A sale from before it starts gets NaN, and so the table's own trend."""
    prices = dataset.prices(segment, area)
    last = prices.calendar.latest(day) if prices else []
    if not (prices and last) or month_of(day) - month_of(last[0].period) > FRESH_MONTHS:
        return None
    view = prices.edition(last[0].period, day, day).track.view(month_of(last[0].period), day, day)
    if view is None:
        return None

    @cache
    def level(sold: date) -> float:
        month = month_of(sold) + (sold.day - 15) / 31  # a month's figure stands for its middle
        return float(np.interp(month, view.months, np.log(view.values), left=np.nan))

    return level
