"""Of past months in one state, the share that a further fall followed."""

from collections.abc import Sequence

import numpy as np

from hdis.features.record.markets.judged import JudgedMarket
from hdis.features.record.markets.model import EvidenceSource, Odds, OddsGroup
from hdis.features.record.yardstick import HORIZON, MOVE
from hdis_shared.base.dates import month_label
from hdis_shared.base.frozen import settle
from hdis_shared.data.dataset import Ints
from hdis_shared.model.turn import SIGNS

LEAST_MONTHS = 12
LEAST_SPELLS = 2  # the months of one fall nearly all share one future
LEAST_MARKETS = 4  # for a middle half


def count_odds(all_judged: Sequence[JudgedMarket], like: OddsGroup, source: EvidenceSource) -> Odds:
    found = [(judged, at) for judged in all_judged if (at := _months_like(judged, like)).size]
    falls = [judged.further_fall[at] < -MOVE for judged, at in found]
    months = [judged.history.first + int(edge) for judged, at in found for edge in (at[0], at[-1])]
    count, spells = sum(map(len, falls)), sum(len(set(judged.spell[at])) for judged, at in found)
    enough = count >= LEAST_MONTHS and spells >= LEAST_SPELLS
    low = high = None
    if enough and len(found) >= LEAST_MARKETS:
        low, high = map(settle, np.quantile([fell.mean() for fell in falls], [0.25, 0.75]))
    return Odds(
        like=like,
        source=source,
        skipped_signs=tuple(sign for sign in SIGNS if any(sign in judged.skipped for judged in all_judged)),
        months=count,
        spells=spells,
        markets=len(found),
        first_month=month_label(min(months)) if months else None,
        last_month=month_label(max(months)) if months else None,
        share=settle(np.concatenate(falls).mean()) if enough else None,
        low=low,
        high=high,
    )


def _months_like(judged: JudgedMarket, like: OddsGroup) -> Ints:
    """Only months whose two years are over count. Taking early falls from the others would raise the share."""
    turns, at = judged.turns, judged.followed_by(HORIZON)
    flags = {"open": turns.open, "falling": turns.correction & ~turns.open, "no_correction": ~turns.correction}
    return at[flags[like][at]]
