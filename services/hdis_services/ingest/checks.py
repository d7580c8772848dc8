"""Values that cannot be right are refused. Values that are probably slips are refused unless forced."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from hdis_services.ingest.readings import Reading, ValueRefusedError, refusal
from hdis_shared.base.dates import month_end, month_of
from hdis_shared.data.observations import Observation
from hdis_shared.data.series import LIBRARY, MONTHS_IN, period_label, step_of

FIRST_YEAR = 1935  # the Bank of Canada opened; nothing we read is older
NEAR_DAYS = 400  # values further apart than this say nothing about each other


class PlausibleRange(NamedTuple):
    unit: str
    possible: tuple[float, float]
    usual: tuple[float, float]
    ratio: float  # two neighbours differ by less than this factor,
    slack: float = 0  # or by less than this amount: small counts and low rates move by large factors


_PRICE = PlausibleRange("dollars", (1, 1e9), (50_000, 10_000_000), 1.5)
_LOCAL_PRICE = PlausibleRange("dollars", (1, 1e9), (50_000, 30_000_000), 5)  # one sale may be all there is
_COUNT = PlausibleRange("whole numbers", (0, 1e7), (0, 200_000), 6, 100)
_MORTGAGE = PlausibleRange("percent, such as 4.5", (1e-6, 100), (0.5, 25), 1, 5)
LIMITS = {
    "benchmark_price_sa": _PRICE,
    "benchmark_price": _PRICE,
    "median_price": _LOCAL_PRICE,
    "average_price": _LOCAL_PRICE,
    "sales": _COUNT,
    "new_listings": _COUNT,
    "active_listings": _COUNT,
    "days_on_market": PlausibleRange("days", (0, 3650), (1, 365), 6, 30),
    "sale_to_list_pct": PlausibleRange("percent, such as 98", (1e-6, 1000), (70, 150), 1.3),
    "price_cut_pct": PlausibleRange("percent, such as 20", (0, 100), (1, 90), 6, 20),
    "policy_rate": PlausibleRange("percent, such as 4.5", (-5, 100), (0.1, 25), 1, 5),
    "mortgage_rate": _MORTGAGE,
    "posted_rate": _MORTGAGE,
    "rent": PlausibleRange("dollars a month", (1, 1e6), (300, 20_000), 2),
    "median_income": PlausibleRange("dollars a year", (1, 1e8), (5_000, 500_000), 1.5),
    LIBRARY: PlausibleRange("points of an index, such as 104.5", (1e-6, 1e6), (1, 2_000), 1.5),
}


def possible(readings: Iterable[Reading], today: date) -> None:
    for row in readings:
        limits = LIMITS[row.series]
        low, high = limits.possible
        if not (math.isfinite(row.value) and low <= row.value <= high) or (limits is _COUNT and row.value % 1):
            raise refusal(row, f"cannot be {row.value:.10g}. Give it in {limits.unit}, or leave the cell empty")
        if row.period > today or row.period.year < FIRST_YEAR:
            raise refusal(row, f"is {'in the future' if row.period > today else 'too long ago'}. Correct the date")
        if row.released and not row.period <= row.released <= today:
            raise refusal(row, f"cannot have been released on {row.released}. Give a day between then and today")


def plausible(added: Iterable[Observation | Reading], today: date) -> None:
    for row in added:
        limits, step = LIMITS[row.series], step_of(row.series)
        low, high = limits.usual
        if not low <= row.value <= high:
            problem = f"is {row.value:.10g}, outside the usual {low:,} to {high:,} ({limits.unit})"
            raise _doubt(row, problem)
        if step != "day" and month_end(month_of(row.period) + MONTHS_IN[step] - 1) > today:
            raise _doubt(row, f"is for a {step} that is not over")


def steady(added: Sequence[Observation], stored: Iterable[Observation]) -> None:
    """Compare each new value with the one it replaces, and with its neighbours in time."""
    lines: dict[tuple[str, ...], dict[date, Observation]] = defaultdict(dict)
    for row in stored:
        lines[_line(row)][row.period] = row
    for row in added:
        if replaced := lines[_line(row)].get(row.period):
            _compare(row, replaced)
        lines[_line(row)][row.period] = row
    new = set(added)
    for key in dict.fromkeys(map(_line, added)):
        for before, after in pairwise(row for _, row in sorted(lines[key].items())):
            if (after in new or before in new) and (after.period - before.period).days <= NEAR_DAYS:
                _compare(*((after, before) if after in new else (before, after)))


def _line(row: Observation) -> tuple[str, ...]:
    """An index may get a new base year, so its editions are not compared."""
    return (*row[:3], row.vintage) if row.series == LIBRARY else row[:3]


def _compare(row: Observation, other: Observation) -> None:
    limits = LIMITS[row.series]
    low, high = sorted((row.value, other.value))
    if high - low > limits.slack and high > low * limits.ratio:
        then = f"{other.value:,.10g} for {period_label(other.series, other.period)}"
        origin = ", ".join(filter(None, (other.source if other.source != row.source else "", other.place)))
        raise _doubt(row, f"is {row.value:,.10g}, too far from {then}" + (f" ({origin})" if origin else ""))


def _doubt(row: Observation | Reading, problem: str) -> ValueRefusedError:
    return ValueRefusedError(row, problem, "Check it against its source", forceable=True)
