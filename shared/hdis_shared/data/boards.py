"""Other real estate boards' prices, kept only so that the rules can be scored on other markets."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple


class Board(NamedTuple):
    name: str  # "Greater Vancouver"
    first: int  # the month of its first price
    prices: Sequence[float]  # the composite benchmark, monthly and without gaps
    adjusted: bool  # for the season
    released: date = date.min
