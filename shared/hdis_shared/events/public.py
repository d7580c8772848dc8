"""What any program may follow. These keep their keys and types, and hold no money, names or addresses."""

import builtins
from datetime import date, datetime

from pydantic import Field

from hdis_shared.base.prose import Sentences
from hdis_shared.data.health import FeedHealth
from hdis_shared.data.series import Area, Segment
from hdis_shared.events.base import Event, Numbered
from hdis_shared.model.decision import Action, Alert, GuardName
from hdis_shared.model.market import Level
from hdis_shared.model.turn import TurnState

_BUYER = "The buyer's id: the name that the operator first gave the profile's file, or else a random one."


class ForBuyer(Numbered):
    buyer: str = Field(description=_BUYER)

    @property
    def scope(self) -> str:
        return self.buyer


class Recorded(ForBuyer):
    """News from the ledger. It can wait there for months, until the decision service next runs."""

    recorded_at: datetime | None = Field(None, description="When it entered the ledger. Release 1 did not say.")


class Call(ForBuyer):
    """A buyer's decision as the public sees it."""

    subject = "decision.current"
    sequence: int = Field(description="Counts this buyer's changes of action, from 1.")
    action: Action
    row: int
    table_action: Action = Field(description="The action before guards and staleness.")
    failed_guards: tuple[GuardName, ...] = Field(description="`financing` is never told here.")
    reasons: Sentences
    confidence: Level
    as_of: date
    month: str
    segment: Segment
    area: Area
    policy_hash: str
    turn: TurnState | None = Field(None, description="How far the market has turned. None under policy 1.")


class DecisionChanged(Call, Recorded):
    """A buyer's action differs from their last. Their first decision counts."""

    subject = "decision.changed"
    previous: Action | None


class AlertRaised(Recorded):
    """One of the three market alerts has just become true."""

    subject = "alert.raised"
    alert: Alert
    message: str
    month: str
    segment: Segment
    area: Area

    @property
    def scope(self) -> str:
        return f"{self.buyer}/{self.alert}"


class DataStale(Recorded):
    """A series that this buyer's decision needs has become too old to act on."""

    subject = "data.stale"
    series: tuple[str, ...]
    message: str


class DataFresh(Recorded):
    """Every series that this buyer's decision needs is recent enough again."""

    subject = "data.fresh"


class MemoPublished(ForBuyer):
    """A weekly memo has been written."""

    subject = "memo.published"
    week_ending: date
    action: Action
    files: tuple[str, ...] = Field(description="Paths inside the memos folder.")


class FeedEvent(Numbered):
    run: int = Field(description="Counts feed events, which belong to no assessment.")
    health: FeedHealth

    @property
    def scope(self) -> str:
        return self.health.feed


class FeedDegraded(FeedEvent):
    """A feed's breaker has opened. Stored data is served meanwhile."""

    subject = "feed.degraded"


class FeedRecovered(FeedEvent):
    """A feed answers again."""

    subject = "feed.recovered"


class DeadlineApproaching(Event):
    """A deadline of one property is three days or one day away. It belongs to no run."""

    subject = "deadline.approaching"
    buyer: str = Field(description=_BUYER)
    property: str = Field(description="A random token. What the buyer calls the property can be its address.")
    deadline: str = Field(description="Which one, such as `financing` or `closing`.")
    due: date
    days_ahead: int = Field(description="Which reminder this is: 3 or 1.")
    days_left: int = Field(description="Fewer than `days_ahead` if the service was down.")

    @builtins.property
    def correlation_id(self) -> str:
        return self.property

    @builtins.property
    def scope(self) -> str:
        return f"{self.deadline}/{self.due}/{self.days_ahead}"
