"""The markets that a home holds: CREA's boards, and the segments of its own area."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date

import numpy as np

from hdis.pipeline import Pipeline
from hdis_shared.base.dates import month_of
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.data.boards import Board
from hdis_shared.data.dataset import Dataset, Floats
from hdis_shared.data.series import PRICES, SEGMENT_LABELS, SEGMENTS, Area, Segment
from hdis_shared.model.market_history import MarketHistory
from hdis_shared.policy.schema import SEASON_MONTHS
from hdis_shared.wording.formats import capital

_LATE_START = 12  # listings that begin more months than this after the prices would leave too little to score


def own_market(pipeline: Pipeline, segment: Segment, area: Area, day: date) -> MarketHistory:
    """From what a decision on that day reads. Raises NotEnoughDataError if there would be none."""
    inputs = pipeline.judge.current(segment, area, day).inputs
    months, listed = inputs.price.months, inputs.views["active_listings"]
    market = MarketHistory(
        name=capital(SEGMENT_LABELS[segment]),
        first=int(months[0]),
        price=inputs.price.values,
        adjusted=inputs.edition.series == PRICES[0],
        listings=listed.carried(months) if listed.months[0] <= months[0] + _LATE_START else None,
    )
    return _with_rates(market, pipeline.dataset, day)


def own_markets(pipeline: Pipeline, day: date) -> Iterator[MarketHistory]:
    for segment in SEGMENTS:
        with suppress(NotEnoughDataError):
            yield own_market(pipeline, segment, "gta", day)


def board_markets(boards: Iterable[Board], pipeline: Pipeline, day: date) -> Iterator[MarketHistory]:
    """Each cut at the last month that was due by that day."""
    through = month_of(day) - (1 if day.day >= pipeline.policy.release.price_day else 2)
    for board in boards:
        price = np.array(board.prices[: max(0, through - board.first + 1)], np.float64)
        if price.size >= SEASON_MONTHS:
            yield _with_rates(MarketHistory(board.name, board.first, price, board.adjusted), pipeline.dataset, day)


def _with_rates(market: MarketHistory, dataset: Dataset, day: date) -> MarketHistory:
    """A Canadian market, with the rates that the home holds."""

    def monthly(series: str) -> Floats | None:
        track = dataset.track(series, "", "gta", day)
        view = track.view(market.last, day, day) if track else None
        if view is None:
            return None
        months = np.arange(market.first, market.last + 1)
        return np.where(months <= view.months[-1], view.carried(months), np.nan)

    return market._replace(policy_rate=monthly("policy_rate"), mortgage_rate=monthly("posted_rate"))
