"""Synthetic precedents for the sample. None of them is any country's history."""

import math
from collections.abc import Iterator
from datetime import date
from random import Random

from hdis_services.ingest.synthetic import SOURCE
from hdis_shared.base.dates import month_label, month_of, month_start
from hdis_shared.data.observations import Observation, Vintage
from hdis_shared.data.series import LIBRARY
from hdis_shared.policy.loading import default_policy
from hdis_shared.policy.publication import default_release

_MARKETS = 16
_START = date(1975, 1, 1)
# Each market goes round these: the fewest and most quarters that a stretch lasts, and its real change a quarter.
_CYCLE = (
    ((8, 24), (0.002, 0.010)),  # calm
    ((6, 16), (0.015, 0.035)),  # boom
    ((4, 16), (-0.035, -0.008)),  # fall
    ((4, 12), (-0.007, 0.002)),  # bottom
    ((6, 16), (0.004, 0.016)),  # recovery
)
_FALL, _BOTTOM = 2, 3
_RELAPSES = 0.15  # the share of bottoms and recoveries that give way to another fall, as real ones do
_NOISE = 0.005


def synthetic_library(last_day: date) -> list[Observation]:
    """The quarters out by `last_day`, in one edition that grows. A later day adds rows and changes no value."""
    method, first = default_policy().release, month_of(_START)
    vintage = Vintage(default_release(LIBRARY, _START, method), month_label(first)).label
    periods = map(month_start, range(first, month_of(last_day), 3))
    out = [(period, day) for period in periods if (day := default_release(LIBRARY, period, method)) <= last_day]
    return [
        Observation(LIBRARY, "", f"{SOURCE}-{market}", period, value, released, vintage, SOURCE)
        for market in range(1, _MARKETS + 1)
        for (period, released), value in zip(out, _index(Random(f"library {market}")), strict=False)
    ]


def _index(random: Random) -> Iterator[float]:
    level, stretch = math.log(100), random.randrange(len(_CYCLE))
    while True:
        quarters, change = _CYCLE[stretch]
        drift = random.uniform(*change)
        for _ in range(random.randint(*quarters)):
            level += drift + random.gauss(0, _NOISE)
            yield round(math.exp(level), 2)
        stretch = _FALL if stretch >= _BOTTOM and random.random() < _RELAPSES else (stretch + 1) % len(_CYCLE)
