"""A comparison that explains itself."""

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Literal

from hdis_shared.base.frozen import Frozen, settle
from hdis_shared.base.prose import Prose

Test = Literal["<", "<=", ">", ">="]
# fraction: 0.003 shows as 0.3%. points: of an interest rate. score: a bare number such as P or a z-score.
Unit = Literal["fraction", "points", "score", "months", "years", "days", "dollars", "count"]

_TESTS: dict[Test, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Condition(Frozen):
    """One comparison with a threshold. A missing value never meets it."""

    name: str
    label: Prose  # what the value is, in plain words
    value: float | None
    test: Test
    threshold: float
    unit: Unit
    met: bool
    distance: float | None  # how far the value must move to reach the threshold; 0 once met


def compare(name: str, label: str, value: float | None, test: Test, threshold: float, unit: Unit) -> Condition:
    threshold = settle(threshold)
    met, distance = False, None
    if value is not None:
        value = settle(value)
        met = _TESTS[test](value, threshold)
        distance = 0.0 if met else settle(abs(value - threshold))
    return Condition(
        name=name,
        label=label,
        value=value,
        test=test,
        threshold=threshold,
        unit=unit,
        met=met,
        distance=distance,
    )


# For checks of the market: a month is checked again with each of the 23 that follow it.
recompare = lru_cache(4096)(compare)
