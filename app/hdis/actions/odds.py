"""The odds of a further fall, for a buyer's market as it stands."""

from datetime import date

from hdis.evidence.markets.course import Course
from hdis.evidence.markets.odds import count_odds, likeness
from hdis.evidence.markets.stored import board_markets, own_market, own_markets
from hdis.home import Home
from hdis.pipeline import Pipeline
from hdis_shared.data.series import Area, Segment
from hdis_shared.model.market_history import MarketHistory
from hdis_shared.model.odds import Odds, Source


def odds(home: Home, pipeline: Pipeline, segment: Segment, area: Area, as_of: date) -> Odds | None:
    """None under policy 1, which has no turn. Raises NotEnoughDataError where a decision would."""
    turn, rules = pipeline.judge.current(segment, area, as_of).signals.turn, pipeline.policy.turn
    if turn is None or rules is None:
        return None
    source, markets = _past(home, pipeline, segment, area, as_of)
    return count_odds([Course(market, rules) for market in markets], likeness(turn.state), source)


def _past(
    home: Home, pipeline: Pipeline, segment: Segment, area: Area, day: date
) -> tuple[Source, list[MarketHistory]]:
    if home.settings.sample:
        return "sample", list(own_markets(pipeline, day))
    if boards := list(board_markets(home.store().boards(), pipeline, day)):
        return "boards", boards
    return "own", [own_market(pipeline, segment, area, day)]
