"""Who reads and writes what, and the streams that carry it."""

from typing import NamedTuple

from hdis_shared import events as e

INTERNAL_STREAM = "HDIS_INTERNAL"
PUBLIC_STREAM = "HDIS_PUBLIC"
DEAD_STREAM = "HDIS_DEADLETTER"
OBJECTS = "HDIS_OBJECTS"  # observations and profiles, by hash
OBJECTS_STREAM = f"OBJ_{OBJECTS}"
BOARDS = "HDIS_BOARDS"  # each area's latest history, for the gauges
TALLIES = "HDIS_TALLIES"  # how each event that came more than once has fared

DAY = 86_400
INTERNAL_AGE = 14 * DAY
MAX_EVENT_BYTES = 512 * 1024  # half of what NATS allows by default
# Replies to the services stay off _INBOX, which a client without a login may read.
SERVICE_INBOX = "_HDIS"


class Route(NamedTuple):
    reads: tuple[type[e.Event], ...]  # internal, public or both
    writes: tuple[type[e.Event], ...]  # besides assessment.failed and dead letters

    @property
    def subjects(self) -> list[str]:
        """Every event it can publish."""
        return [*(event.subject for event in self.writes), e.AssessmentFailed.subject]

    @property
    def filters(self) -> dict[str, str]:
        """For each stream it reads, the filter of its one consumer there.

        One consumer keeps the events in order. Before NATS 2.10 it takes one subject or all, so a service that
        reads several is sent the whole stream, and passes over the rest.
        """
        filters: dict[str, str] = {}
        for kind in self.reads:
            filters[stream_of(kind.subject)] = "" if stream_of(kind.subject) in filters else kind.subject
        return filters


# A service's place here gives its metrics port, so a new one goes last.
ROUTES: dict[str, Route] = {
    "ingest": Route((), (e.MarketSnapshot, e.FeedDegraded, e.FeedRecovered)),
    "signal": Route((e.MarketSnapshot,), (e.SignalComputed,)),
    "regime": Route((e.SignalComputed,), (e.RegimeClassified,)),
    "plateau": Route((e.RegimeClassified,), (e.PlateauAssessed,)),
    "leverage": Route((e.PlateauAssessed,), (e.LeverageScored,)),
    "montecarlo": Route((e.LeverageScored,), (e.MonteCarloSimulated,)),
    "regret": Route((e.MonteCarloSimulated,), (e.RegretScored,)),
    "decision": Route((e.RegretScored,), (e.DecisionChanged, e.AlertRaised, e.DataStale, e.DataFresh, e.DecisionMade)),
    "memo": Route((e.DecisionMade,), (e.MemoPublished,)),
    "journey": Route((), (e.DeadlineApproaching,)),
    "notify": Route(e.PUBLIC, ()),
}
SOLE = ("ingest", "decision", "journey")  # each empties a store's outbox, in order, and holds NAME.lock in the home
STANDALONE_LOCK = "standalone.lock"  # held while the page does the services' work
_PUBLIC_SUBJECTS = {kind.subject for kind in e.PUBLIC}


def stream_of(subject: str) -> str:
    return PUBLIC_STREAM if subject in _PUBLIC_SUBJECTS else INTERNAL_STREAM


def consumer_name(service: str, stream: str) -> str:
    """Guests name consumers on the public stream too, and one could well call theirs `notify`."""
    return f"hdis-{service}" if stream == PUBLIC_STREAM else service


def chunks_subject(nuid: str | None) -> str:
    return f"$O.{OBJECTS}.C.{nuid}"


def dead_subject(service: str) -> str:
    return f"deadletter.{service}"
