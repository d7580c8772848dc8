"""The rule of thumb that turns leverage into a discount off the asking price."""

from typing import NamedTuple

from hdis_shared.base.frozen import settle
from hdis_shared.policy.schema import LeverageRules


class Range(NamedTuple):
    low: float
    middle: float
    high: float


def negotiating_range(leverage: float, rules: LeverageRules) -> Range:
    middle = rules.range_slope * (leverage - rules.range_origin)
    return Range(*(settle(max(0.0, middle + side * rules.range_spread)) for side in (-1, 0, 1)))
