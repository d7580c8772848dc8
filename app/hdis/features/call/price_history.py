"""A market's price in recent years, with its peak and the months in which the turn was open."""

from contextlib import suppress
from datetime import date
from typing import NamedTuple

from hdis.pipeline import Pipeline
from hdis_services.signal import adjust
from hdis_shared.base.dates import month_label
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.data.series import PRICES, Area, Segment

MONTHS = 96  # more if the peak is older


class PriceHistory(NamedTuple):
    months: tuple[str, ...]
    prices: tuple[float, ...]  # adjusted for season, as the call reads them
    turn_open: tuple[bool, ...]  # each month as it was judged then
    area: str  # whose price it is: the GTA's, unless an area has its own

    @property
    def peak(self) -> int:
        return max(range(len(self.prices)), key=lambda index: (self.prices[index], index))


def price_history(pipeline: Pipeline, segment: Segment, area: Area, day: date) -> PriceHistory:
    now = pipeline.judge.current(segment, area, day)
    published = now.inputs.price.values
    prices = published if now.inputs.edition.series == PRICES[0] else adjust(published)
    start = max(0, min(prices.size - MONTHS, int(prices.argmax()) - 6))
    months = [int(month) for month in now.inputs.price.months[start:]]

    def was_open(month: int) -> bool:
        for source in dict.fromkeys((area, "gta")):
            with suppress(NotEnoughDataError):
                if then := now if month == months[-1] else pipeline.judge.earlier(segment, source, month, day):
                    return bool(then.signals.turn and then.signals.turn.open)
        return False

    labels, shown = tuple(map(month_label, months)), tuple(prices[start:].tolist())
    return PriceHistory(labels, shown, tuple(map(was_open, months)), now.inputs.price.last.area)
