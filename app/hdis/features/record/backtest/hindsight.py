"""What prices went on to do. Only scoring reads this; no decision does."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from hdis.features.record.backtest.model import Sequel, Trough
from hdis.features.record.yardstick import HORIZON, MOVE
from hdis.pipeline import Pipeline
from hdis_services.signal import adjust
from hdis_shared.base.dates import month_label, month_of, month_start, parse_month
from hdis_shared.base.frozen import settle
from hdis_shared.data.dataset import Floats, PriceEdition, View
from hdis_shared.data.series import PRICES, Area, Segment
from hdis_shared.model.assessment import Assessment, need


@dataclass(frozen=True)
class Hindsight:
    first: int  # the month of the first price
    prices: Floats  # seasonally adjusted, with no gap
    vintage: str = ""

    @property
    def last(self) -> int:
        return self.first + self.prices.size - 1

    def change(self, month: str, months_later: int) -> float | None:
        at = parse_month(month) - self.first
        if at < 0 or at + months_later >= self.prices.size:
            return None
        return settle(self.prices[at + months_later] / self.prices[at] - 1)

    def below_peak(self, month: str) -> float:
        """For a month that has a price."""
        at = parse_month(month) - self.first
        return settle(self.prices[at] / self.prices[: at + 1].max() - 1)

    def sequel(self, month: str) -> Sequel:
        """A fall counts as soon as it happens; that a price held is known only after the whole horizon."""
        at = parse_month(month) - self.first
        if not 0 <= at < self.prices.size:
            return Sequel()
        changes = (self.prices[at + 1 : at + 1 + HORIZON] / self.prices[at] - 1).round(9)
        falls = np.flatnonzero(changes < -MOVE)
        return Sequel(
            price=round(float(self.prices[at]), 2),
            further_fall=settle(changes.min()) if changes.size else None,
            outcome="fell" if falls.size else "held" if changes.size == HORIZON else "open",
            fell_in=month_label(self.first + at + 1 + int(falls[0])) if falls.size else None,
        )

    def troughs(self) -> list[Trough]:
        found = []
        lowest_from = np.minimum.accumulate(self.prices[::-1])[::-1]
        start = 0
        for at in map(int, np.flatnonzero(self.prices <= lowest_from)):
            # The fall is measured from the highest price since the last low that stood.
            fall = settle(self.prices[at] / self.prices[start : at + 1].max() - 1)
            if fall <= -MOVE:
                rise = settle(self.prices[at:].max() / self.prices[at] - 1)
                found.append(Trough(month=month_label(self.first + at), fall=fall, rise=rise, lasting=rise >= MOVE))
            start = at
        return found


def hindsight(pipeline: Pipeline, last: Assessment, until: date) -> Hindsight:
    """The newest vintage, cut at `until`. Vintages differ by more than the falls we score, so they are never mixed."""
    prices = need(pipeline.judge.dataset.prices(last.segment, last.area))
    edition = prices.edition(month_start(parse_month(last.month)), until, until)
    view = need(edition.track.view(month_of(until), until, until)).unbroken()
    if view.values.size < pipeline.policy.history.price_months:
        # A fragment, or what follows a gap, is no history: use the one that the last decision read.
        inputs = pipeline.judge.current(last.segment, last.area, last.as_of).inputs
        edition, view = inputs.edition, inputs.price
    return _adjusted(edition, view)


def newest_prices(pipeline: Pipeline, segment: Segment, area: Area, day: date) -> Hindsight:
    """Those that a decision on `day` reads. Raises NotEnoughDataError if there would be none."""
    inputs = pipeline.judge.current(segment, area, day).inputs
    return _adjusted(inputs.edition, inputs.price)


def _adjusted(edition: PriceEdition, view: View) -> Hindsight:
    values = view.values if edition.series == PRICES[0] else adjust(view.values)
    return Hindsight(int(view.months[0]), values, edition.vintage.label)
