"""The odds of a further fall, for a buyer's market as it stands."""

from contextlib import suppress
from datetime import date

from hdis.features.record.market_history import MarketHistory
from hdis.features.record.markets.course import Course
from hdis.features.record.markets.odds import count_odds, likeness
from hdis.features.record.markets.stored import own_market, stored_boards
from hdis.features.record.odds_model import Odds, Source
from hdis.home import Home
from hdis.pipeline import Pipeline
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.data.series import Area, Segment


def odds(home: Home, pipeline: Pipeline, segment: Segment, area: Area, as_of: date) -> Odds | None:
    """None under policy 1, which has no turn. Raises NotEnoughDataError where a decision would."""
    turn, rules = pipeline.judge.current(segment, area, as_of).signals.turn, pipeline.policy.turn
    if turn is None or rules is None:
        return None
    markets = stored_boards(home, pipeline, as_of)
    source: Source = "sample" if home.settings.sample else "boards" if markets else "own"
    courses = [Course(market, rules) for market in markets or [_own(pipeline, segment, area, as_of)]]
    return count_odds(courses, likeness(turn.state), source)


def _own(pipeline: Pipeline, segment: Segment, area: Area, day: date) -> MarketHistory:
    """All homes where they are stored, as the boards' prices are for all homes too."""
    with suppress(NotEnoughDataError):
        return own_market(pipeline, "all", area, day)
    return own_market(pipeline, segment, area, day)
