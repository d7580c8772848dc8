"""Bringing a sale up to date by the stored benchmark price, which says nothing about homes outside the GTA."""

from collections.abc import Callable, Sequence
from datetime import date

import numpy as np

from hdis_services.journey.value.table import Floats
from hdis_shared.base.dates import month_end, month_of
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.places import locality_named
from hdis_shared.property.sales import Dwelling

Benchmark = Callable[[Floats], Floats]  # the log of the benchmark price on days, which are given as ordinals
_LATITUDES, _LONGITUDES = (43.2, 44.6), (-80.3, -78.3)
FRESH_MONTHS = 4  # a benchmark that ends earlier would pass a moving market off as flat
_PLACES_TRIED = 50


def in_the_gta(sales: Sequence[Dwelling]) -> bool:
    """By coordinates, else by municipalities. Sales that give neither are taken to be local, as the buyer is."""
    if points := [(s.latitude, s.longitude) for s in sales if s.latitude is not None and s.longitude is not None]:
        north, east = np.median(points, axis=0)
        return bool(_LATITUDES[0] < north < _LATITUDES[1] and _LONGITUDES[0] < east < _LONGITUDES[1])
    places = list(dict.fromkeys(sale.place for sale in sales if sale.place))[:_PLACES_TRIED]
    return not places or any(map(locality_named, places))


def benchmark_on(dataset: Dataset, segment: str, area: str, day: date) -> Benchmark | None:
    """As it was published by `day`. A sale from before it starts gets NaN, and so the table's own trend."""
    prices = dataset.prices(segment, area)
    last = prices.calendar.latest(day) if prices else []
    if not (prices and last) or month_of(day) - month_of(last[0].period) > FRESH_MONTHS:
        return None
    view = prices.edition(last[0].period, day, day).track.view(month_of(last[0].period), day, day)
    if view is None:
        return None
    middles = [month_end(int(month)).replace(day=15).toordinal() for month in view.months]
    levels = np.log(view.values)
    return lambda days: np.interp(days, middles, levels, left=np.nan)


def market_moves(benchmark: Benchmark | None, today: Floats, sold: Floats) -> Floats:
    """In logs, from each sale's day. NaN with no benchmark."""
    return benchmark(today) - benchmark(sold) if benchmark else np.full(sold.shape, np.nan)
