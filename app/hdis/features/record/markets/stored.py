"""The markets that a home holds: CREA's boards."""

from collections.abc import Iterable, Iterator
from datetime import date

import numpy as np

from hdis.features.record.market_history import MarketHistory
from hdis.features.record.markets.sample import sample_boards
from hdis.home import Home
from hdis.pipeline import Pipeline
from hdis_shared.base.dates import month_of
from hdis_shared.data.boards import Board
from hdis_shared.data.dataset import Dataset, Floats
from hdis_shared.policy.schema import SEASON_MONTHS


def stored_boards(home: Home, pipeline: Pipeline, day: date) -> list[MarketHistory]:
    return list(board_markets(sample_boards() if home.settings.sample else home.store().boards(), pipeline, day))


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
