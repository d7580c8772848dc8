"""Who reads and writes what, and the streams that carry it."""

from typing import NamedTuple

from hdis_shared import events as e

INTERNAL_STREAM = "HDIS_INTERNAL"
PUBLIC_STREAM = "HDIS_PUBLIC"
DEAD_STREAM = "HDIS_DEADLETTER"
OBJECTS = "HDIS_OBJECTS"  # observations and profiles, by hash
BOARDS = "HDIS_BOARDS"  # each area's latest history, for the gauges

DAY = 86_400
INTERNAL_AGE = 14 * DAY
MAX_EVENT_BYTES = 256 * 1024
# Replies to the services stay off _INBOX, which a client without a login may read.
SERVICE_INBOX = "_HDIS"


class Route(NamedTuple):
    reads: type[e.Event] | None
    writes: tuple[type[e.Event], ...]  # besides assessment.failed and dead letters

    @property
    def subjects(self) -> list[str]:
        """Every event it can publish."""
        return [*(event.subject for event in self.writes), e.AssessmentFailed.subject]


ROUTES: dict[str, Route] = {
    "ingest": Route(None, (e.MarketSnapshot, e.FeedDegraded, e.FeedRecovered)),
    "signal": Route(e.MarketSnapshot, (e.SignalComputed,)),
    "regime": Route(e.SignalComputed, (e.RegimeClassified,)),
    "plateau": Route(e.RegimeClassified, (e.PlateauAssessed,)),
    "leverage": Route(e.PlateauAssessed, (e.LeverageScored,)),
    "montecarlo": Route(e.LeverageScored, (e.MonteCarloSimulated,)),
    "regret": Route(e.MonteCarloSimulated, (e.RegretScored,)),
    "decision": Route(e.RegretScored, (e.DecisionChanged, e.AlertRaised, e.DecisionMade)),
    "memo": Route(e.DecisionMade, (e.MemoPublished,)),
}


def stream_of(event: e.Event) -> str:
    return PUBLIC_STREAM if type(event) in e.PUBLIC else INTERNAL_STREAM


def dead_subject(service: str) -> str:
    return f"deadletter.{service}"
