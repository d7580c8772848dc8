"""Of past months in one state, the share that a further fall followed."""

from collections.abc import Sequence

import numpy as np

from hdis.features.record.markets.course import JudgedMarket
from hdis.features.record.markets.model import EvidenceSource, Odds, OddsGroup
from hdis.features.record.yardstick import HORIZON, MOVE
from hdis_shared.base.dates import month_label
from hdis_shared.base.frozen import settle
from hdis_shared.data.dataset import Ints
from hdis_shared.model.turn import SIGNS

LEAST_MONTHS = 12
LEAST_SPELLS = 2  # the months of one fall nearly all share one future
LEAST_MARKETS = 4  # for a middle half


def count_odds(courses: Sequence[JudgedMarket], like: OddsGroup, source: EvidenceSource) -> Odds:
    found = [(course, at) for course in courses if (at := _months_like(course, like)).size]
    falls = [course.further_fall[at] < -MOVE for course, at in found]
    months = [course.history.first + int(edge) for course, at in found for edge in (at[0], at[-1])]
    count, spells = sum(map(len, falls)), sum(len(set(course.spell[at])) for course, at in found)
    enough = count >= LEAST_MONTHS and spells >= LEAST_SPELLS
    low = high = None
    if enough and len(found) >= LEAST_MARKETS:
        low, high = map(settle, np.quantile([fell.mean() for fell in falls], [0.25, 0.75]))
    return Odds(
        like=like,
        source=source,
        skipped_signs=tuple(sign for sign in SIGNS if any(sign in course.skipped for course in courses)),
        months=count,
        spells=spells,
        markets=len(found),
        first_month=month_label(min(months)) if months else None,
        last_month=month_label(max(months)) if months else None,
        share=settle(np.concatenate(falls).mean()) if enough else None,
        low=low,
        high=high,
    )


def _months_like(course: JudgedMarket, like: OddsGroup) -> Ints:
    """Only months whose two years are over count. Taking early falls from the others would raise the share."""
    turns, at = course.turns, course.followed_by(HORIZON)
    flags = {"open": turns.open, "falling": turns.correction & ~turns.open, "no_correction": ~turns.correction}
    return at[flags[like][at]]
