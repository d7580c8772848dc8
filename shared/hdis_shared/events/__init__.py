"""Every event on the bus. Public ones are stable, and hold no money or names."""

from datetime import date
from typing import ClassVar, TypeVar
from urllib.parse import quote

from pydantic import Field, TypeAdapter, computed_field

from hdis_shared.base.frozen import Frozen
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.series import Area, Segment
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.data import FeedHealth, SnapshotRef
from hdis_shared.model.decision import Action, Alert, GuardName
from hdis_shared.model.market import Level, Market
from hdis_shared.model.week import Week
from hdis_shared.policy.schema import Policy


class Event(Frozen):
    subject: ClassVar[str]

    store: str = Field(description="The observation store that numbered the run.")
    run: int
    sample: bool = Field(description="True when the data is synthetic.")

    @property
    def scope(self) -> str:
        """What tells apart the events of one subject in one run."""
        return ""

    @computed_field(description="The same on every delivery of this event. Use it to drop repeats.")  # type: ignore[prop-decorator]
    @property
    def id(self) -> str:
        # Never from content: WAIT, PREPARE, WAIT are three events.
        return f"{self.store}:{self.run}:{self.subject}:{quote(self.scope)}"

    @property
    def correlation_id(self) -> str:
        return f"{self.store}:{self.run}"


class RunEvent(Event):
    """A stage of an assessment, with what is needed to recompute it."""

    policy: Policy
    snapshot: SnapshotRef


class MarketSnapshot(RunEvent):
    """Something that a decision depends on has changed."""

    subject = "market.snapshot"
    as_of: date
    areas: tuple[Area, ...]
    buyers: str = Field(description="The hash that names the profiles in the object store.")
    feeds: tuple[FeedHealth, ...]


class MarketEvent(RunEvent):
    buyers: str
    market: Market

    @property
    def scope(self) -> str:
        return self.market.area


class SignalComputed(MarketEvent):
    """One area's monthly summaries, each as judged then."""

    subject = "signal.computed"


class RegimeClassified(MarketEvent):
    """The area's market, with its regime."""

    subject = "regime.classified"


class PlateauAssessed(MarketEvent):
    """The area's market, with its plateau score and quality."""

    subject = "plateau.assessed"


class LeverageScored(MarketEvent):
    """The area's market, complete."""

    subject = "leverage.scored"


class BuyerEvent(RunEvent):
    assessment: Assessment

    @property
    def scope(self) -> str:
        return self.assessment.buyer.id


class MonteCarloSimulated(BuyerEvent):
    """One buyer's assessment, with their purchase and its downside."""

    subject = "montecarlo.simulated"


class RegretScored(BuyerEvent):
    """One buyer's assessment, with regret."""

    subject = "regret.scored"


class DecisionMade(BuyerEvent):
    """A decision is in the ledger, changed or not."""

    subject = "decision.made"
    weeks: tuple[Week, ...] = Field(description="The four weeks before this one that are on record, oldest first.")


class AssessmentFailed(Event):
    """No decision will come of this run, for one buyer, one area or all."""

    subject = "assessment.failed"
    service: str
    buyer: str | None = None
    area: Area | None = None
    reason: str

    @property
    def scope(self) -> str:
        return f"{self.service}/{self.area or ''}/{self.buyer or ''}"


class ForBuyer(Event):
    buyer: str = Field(description="The profile's file name, or `default`.")

    @property
    def scope(self) -> str:
        return self.buyer


class Call(ForBuyer):
    """A buyer's decision as the public sees it."""

    subject = "decision.current"
    sequence: int = Field(description="Counts this buyer's changes of action, from 1.")
    action: Action
    row: int
    table_action: Action = Field(description="The action before guards and staleness.")
    failed_guards: tuple[GuardName, ...]
    reasons: tuple[str, ...]
    confidence: Level
    as_of: date
    month: str
    segment: Segment
    area: Area
    policy_hash: str


class DecisionChanged(Call):
    """A buyer's action differs from their last. Their first decision counts."""

    subject = "decision.changed"
    previous: Action | None


class AlertRaised(ForBuyer):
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


class MemoPublished(ForBuyer):
    """A weekly memo has been written."""

    subject = "memo.published"
    week_ending: date
    action: Action
    files: tuple[str, ...] = Field(description="Paths inside the memos folder.")


class FeedEvent(Event):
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


PUBLIC: tuple[type[Event], ...] = (DecisionChanged, AlertRaised, MemoPublished, FeedDegraded, FeedRecovered)
INTERNAL: tuple[type[Event], ...] = (
    MarketSnapshot,
    SignalComputed,
    RegimeClassified,
    PlateauAssessed,
    LeverageScored,
    MonteCarloSimulated,
    RegretScored,
    DecisionMade,
    AssessmentFailed,
)
BUYERS = TypeAdapter(list[Buyer], config={"defer_build": True})  # the object that `buyers` names
BY_SUBJECT = {event.subject: event for event in (*INTERNAL, *PUBLIC)}


E = TypeVar("E", bound=Event)


def follow(cause: Event, kind: type[E], **fields: object) -> E:
    """The next event of a run: it keeps those fields of its cause that it shares and does not replace."""
    kept = {name: value for name, value in cause if name in kind.model_fields}
    return kind.model_validate(kept | fields)
