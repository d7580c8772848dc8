"""From values and periods to positions, and the ticks that label them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from xml.etree.ElementTree import Element

from hdis_shared.base.dates import month_start, parse_month
from hdis_shared.charts.svg import GREY, add, text_width, write

AxisPeriod = str | date  # "2024-05" is a month; a date, or "2024-05-17", is a week
_MONTH_STEPS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600)


def plain(value: float) -> str:
    return f"{value:z,.9g}"


def per_cent(fraction: float) -> str:
    return f"{fraction * 100:z.6g}%"


def thousands(dollars: float) -> str:
    size, suffix = (1e6, "M") if abs(dollars) >= 1e6 else (1e3, "k") if abs(dollars) >= 1e3 else (1, "")
    return f"{'-' if dollars < 0 else ''}${abs(dollars) / size:.6g}{suffix}"


def rounded_thousands(dollars: float) -> str:
    return thousands(round(dollars, -4 if dollars >= 1e6 else -3))


def nice_ticks(low: float, high: float, most: int = 5) -> list[float]:
    """At most `most` round values (3 or more), evenly spaced, that span `low` to `high`."""
    if math.isclose(low, high, abs_tol=1e-9):
        margin = abs(low) / 10 if abs(low) > 1e-6 else 1
        low, high = low - margin, high + margin
    most = max(most, 3)
    power = math.floor(math.log10((high - low) / most))
    for step in (digit * 10.0 ** (power + up) for up in range(3) for digit in (1, 2, 2.5, 5)):
        first, last = math.floor(round(low / step, 9)), math.ceil(round(high / step, 9))
        if last - first < most:
            break
    return [round(n * step, 3 - power) + 0.0 for n in range(first, last + 1)]


@dataclass(frozen=True)
class ValueScale:
    low: float
    high: float
    top: float
    bottom: float

    def __call__(self, value: float) -> float:
        return self.bottom - (value - self.low) / (self.high - self.low) * (self.bottom - self.top)


class TimeScale:
    """Gives each month or week a slot of equal width. A period that is skipped keeps its slot."""

    def __init__(self, periods: Sequence[AxisPeriod], left: float, right: float) -> None:
        labels = [str(period) for period in periods]
        self.monthly = all(len(label) == len("2024-05") for label in labels)
        self.days = [] if self.monthly else [date.fromisoformat(label) for label in labels]
        self.steps: list[float] = [day.toordinal() / 7 for day in self.days] or [parse_month(m) for m in labels]
        if any(a >= b for a, b in pairwise(self.steps)):
            raise ValueError("a chart's periods must be oldest first, each once")
        self.left, self.right = left, right
        self.slot = (right - left) / (self.steps[-1] - self.steps[0] + 1 if labels else 1)
        self.xs = [self._x(step) for step in self.steps]

    def follows(self, index: int) -> bool:
        """Whether this period comes straight after the one before it."""
        return index > 0 and self.steps[index] - self.steps[index - 1] < 1.5

    def draw(self, parent: Element, y: float, width: float) -> None:
        add(parent, "path", d=f"M{self.left:.1f} {y:.1f}H{self.right:.1f}", stroke=GREY, stroke_width=0.6)
        for x, label in self._months() if self.monthly else self._weeks():
            half = text_width(label) / 2
            add(parent, "path", d=f"M{x:.1f} {y:.1f}v3", stroke=GREY, stroke_width=0.6)
            write(parent, label, min(max(x, half), width - half), y + 11, "middle")

    def _x(self, step: float) -> float:
        return self.left + (step - self.steps[0] + 0.5) * self.slot

    def _months(self) -> list[tuple[float, str]]:
        if not self.steps:
            return []
        every = next((n for n in _MONTH_STEPS if n * self.slot >= (64 if n < 12 else 38)), _MONTH_STEPS[-1])
        first, last = int(self.steps[0]), int(self.steps[-1])
        months = [month for month in range(first, last + 1) if month % every == 0]
        style = "%Y" if months and every >= 12 else "%b %Y"
        return [(self._x(month), month_start(month).strftime(style)) for month in months or [last]]

    def _weeks(self) -> list[tuple[float, str]]:
        with_year = (self.days[-1] - self.days[0]).days > 300
        ticks: list[tuple[float, str]] = []
        for x, day in zip(reversed(self.xs), reversed(self.days), strict=True):
            if not ticks or ticks[-1][0] - x >= (80 if with_year else 58):
                ticks.append((x, f"{day:%b %Y}" if with_year else f"{day:%b} {day.day}"))
        return ticks
