"""One market's months: the turn in each, and what the price did next."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hdis.features.record.market_history import MarketHistory
from hdis.features.record.yardstick import HORIZON
from hdis_services.signal import adjust
from hdis_shared.data.dataset import Floats, Ints
from hdis_shared.model.turn import SignName
from hdis_shared.policy.schema import TurnPolicy
from hdis_shared.rulebook.turn import Flags, Turns, read_turns


@dataclass(frozen=True)
class JudgedMarket:
    history: MarketHistory
    method: TurnPolicy

    @cached_property
    def price(self) -> Floats:
        """Adjusted for season."""
        price, step = self.history.price, self.history.step
        # About a quarter's middle month, the monthly moving average is the quarterly one.
        return price if self.history.adjusted else np.repeat(adjust(price)[step // 2 :: step], step)

    @cached_property
    def turns(self) -> Turns:
        """In a quarterly market the signs need hold for only one quarter, and the slope is a third of its change."""
        return read_turns(self.price, self.history.listings, self.history.policy_rate, self.method)

    @cached_property
    def priced(self) -> Flags:
        """The months that bring a new price: all of them, or each quarter's last."""
        ends: Flags = (np.arange(self.price.size) + 1) % self.history.step == 0
        return ends

    @cached_property
    def may_buy(self) -> Flags:
        """A quarter's price is an average that is past by the time it is known, so its turn buys at the next one's."""
        if (step := self.history.step) == 1:
            return self.turns.open
        was_open: Flags = np.append(np.zeros(step, np.bool_), self.turns.open[:-step])
        return self.priced & was_open

    @property
    def skipped(self) -> tuple[SignName, ...]:
        series: dict[SignName, Floats | None] = {"supply": self.history.listings, "rates": self.history.policy_rate}
        return tuple(sign for sign, values in series.items() if values is None)

    @cached_property
    def further_fall(self) -> Floats:
        """The worst change in the months after each, as far as they are known."""
        change: Floats = lowest_ahead(np.append(self.price[1:], np.inf), HORIZON) / self.price - 1
        return change.round(9)

    @cached_property
    def spell(self) -> Ints:
        """Months share a number if they lie in the same correction, or in the same calm between two."""
        correction = self.turns.correction
        return np.cumsum(np.append(False, correction[1:] != correction[:-1]))

    def followed_by(self, months: int) -> Ints:
        """The months whose signs could be worked out, and that have this many prices after them."""
        return np.flatnonzero((self.turns.known & self.priced)[: max(0, self.price.size - months)])


def lowest_ahead(values: Floats, count: int) -> Floats:
    """The lowest of each value and those after it, `count` in all or as many as are left."""
    lowest: Floats = sliding_window_view(np.append(values, np.full(count - 1, np.inf)), count).min(axis=1)
    return lowest
