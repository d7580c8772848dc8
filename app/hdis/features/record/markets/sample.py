"""Synthetic boards to go with the sample market. None of their numbers is real."""

from functools import cache
from random import Random
from string import ascii_uppercase

from hdis_services.ingest import sample
from hdis_shared.base.dates import month_of
from hdis_shared.data.boards import Board

TOWNS = 24
# A month's price change is the growth, plus a trend that wanders and fades. So there are booms and busts.
GROWTH, WANDER, CARRIED = 0.002, 0.003, 0.9


@cache
def sample_boards() -> tuple[Board, ...]:
    first = month_of(sample.START)
    return tuple(_town(letter, first, month_of(sample.LAST_DATE) - first) for letter in ascii_uppercase[:TOWNS])


def _town(letter: str, first: int, months: int) -> Board:
    random, prices, trend = Random(letter), [400_000.0], 0.0
    while len(prices) < months:
        trend = CARRIED * trend + random.gauss(0, WANDER)
        prices.append(round(prices[-1] * (1 + GROWTH + trend), -2))
    return Board(f"Synthetic town {letter}", first, prices, adjusted=True)
