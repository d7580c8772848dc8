"""One market's monthly figures, as the evidence reads them."""

from typing import NamedTuple

from hdis_shared.data.dataset import Floats


class MarketHistory(NamedTuple):
    """The arrays cover the same consecutive months. A series that the market lacks is None, a month it lacks NaN."""

    name: str
    first: int  # the month of the first entry
    price: Floats  # has every month
    adjusted: bool = True  # for season
    listings: Floats | None = None
    sales: Floats | None = None
    policy_rate: Floats | None = None
    mortgage_rate: Floats | None = None
    step: int = 1  # 3 for a quarterly market, whose figures each fill their quarter's three months

    @property
    def last(self) -> int:
        return self.first + self.price.size - 1
