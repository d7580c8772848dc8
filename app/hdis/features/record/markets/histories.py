"""A table's figures as unbroken histories, by the month or the quarter."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from hdis.features.record.market_history import MarketHistory
from hdis.features.record.markets.table import MarketsTable, SeriesByMonth
from hdis_shared.base.dates import month_label
from hdis_shared.base.formats import counted, listed
from hdis_shared.data.dataset import Floats, Ints
from hdis_shared.data.series import PRICES
from hdis_shared.policy.schema import SEASON_MONTHS
from hdis_shared.tables.errors import UnreadableError

BRIDGED = 2  # missing months in a row that take the figure before them
LEAST_COVER = 0.9  # of a market's months
JUMP = 2.0  # no market's price doubles or halves in a month
_NAMED = 3


class Histories(NamedTuple):
    markets: list[MarketHistory]
    notes: list[str]


def histories(table: MarketsTable) -> Histories:
    """Raises UnreadableError if no market can be used."""
    markets, short, cut, bridged = [], [], [], 0
    for name, figures in table.markets.items():
        series = max(PRICES, key=lambda series: len(figures[series]))
        step = _step(figures[series])
        run = _longest_run(figures[series])
        if run.size * step < SEASON_MONTHS or run.size * step < LEAST_COVER * (run[-1] - run[0] + 1):
            short.append(name)
            continue
        months = np.arange(run[0], run[-1] + 1, step)
        markets.append(_history(name, figures, series, months, step))
        bridged += months.size - run.size
        if run.size < len(figures[series]):
            cut.append(name)
    if not markets:
        raise UnreadableError(
            f"no market has {SEASON_MONTHS} months of prices in a row. Give every month or quarter a row."
        )
    quarterly = [market.name for market in markets if market.step > 1]
    return Histories(markets, list(_notes(table.unread, short, cut, bridged, quarterly)))


def _step(prices: Mapping[int, float]) -> int:
    """A quarter may be dated by any one of its months."""
    return 3 if len({month % 3 for month in prices}) == 1 else 1


def _longest_run(prices: Mapping[int, float]) -> Ints:
    months = np.array(sorted(prices), np.int64)
    return max(np.split(months, np.flatnonzero(np.diff(months) > BRIDGED + 1) + 1), key=len)


def _history(name: str, figures: SeriesByMonth, price_series: str, months: Ints, step: int) -> MarketHistory:
    def monthly(series: str) -> Floats | None:
        values = _carried(figures[series], months) if figures[series] else None
        return None if values is None or np.isnan(values).all() else np.repeat(values, step)

    price = _carried(figures[price_series], months)
    if (jumps := np.flatnonzero(np.abs(np.diff(np.log(price))) >= np.log(JUMP))).size:
        before, after = price[jumps[0] : jumps[0] + 2]
        when = month_label(int(months[jumps[0] + 1]))
        raise UnreadableError(f"the price in {name} goes from {before:,.10g} to {after:,.10g} in {when}. Correct it.")
    return MarketHistory(
        name=name,
        first=int(months[0] - months[0] % step),
        price=np.repeat(price, step),
        adjusted=price_series == PRICES[0],
        listings=monthly("active_listings"),
        sales=monthly("sales"),
        policy_rate=monthly("policy_rate"),
        mortgage_rate=monthly("mortgage_rate"),
        step=step,
    )


def _carried(values: Mapping[int, float], months: Ints) -> Floats:
    """The month before stands in, as a line drawn to the month after would read the future."""
    given = np.array(sorted(values), np.int64)
    at = np.searchsorted(given, months, side="right") - 1
    known = (at >= 0) & (months - given[at] <= BRIDGED) & (months <= given[-1])
    return np.where(known, np.array([values[month] for month in given.tolist()])[at], np.nan)


def _notes(unread: list[str], short: list[str], cut: list[str], bridged: int, quarterly: list[str]) -> Iterator[str]:
    if quarterly:
        yield (
            f"These are quarterly: {some(quarterly)}. There the signs need hold in one quarter, and the turn buys at "
            "the next quarter's price. The old rules have no quarterly form, and are not scored."
        )
    if unread:
        yield f"These columns are not read: {some(unread)}."
    if short:
        yield f"Left out, for want of {SEASON_MONTHS} months of prices in a row: {some(short)}."
    if cut:
        yield f"Only the longest stretch of prices is used, as over {BRIDGED} months in a row are missing: {some(cut)}."
    if bridged:
        yield f"The price is missing in {counted(bridged, 'month')}, where that of the month before stands in."


def some(names: list[str]) -> str:
    shown, more = [f"'{name[:40]}'" for name in names[:_NAMED]], len(names) - _NAMED
    return listed([*shown, f"{more:,} more"] if more > 0 else shown)
