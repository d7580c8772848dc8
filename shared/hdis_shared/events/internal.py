"""The stages of an assessment. They hold buyers' finances, and may change in any release."""

from datetime import date

from pydantic import Field, TypeAdapter

from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.health import FeedHealth, SnapshotRef
from hdis_shared.data.series import Area
from hdis_shared.events.base import Numbered
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.market import Market
from hdis_shared.model.week import Week
from hdis_shared.policy.schema import Policy

BUYERS = TypeAdapter(list[Buyer], config={"defer_build": True})  # the object that `buyers` names


class RunEvent(Numbered):
    """A stage of an assessment, with what is needed to recompute it."""

    policy: Policy
    snapshot: SnapshotRef
    market_mark: str = Field("", description="Names all that a decision depends on, apart from the buyer.")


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


class AssessmentFailed(Numbered):
    """No decision will come of this run, for one buyer, one area or all."""

    subject = "assessment.failed"
    service: str
    buyer: str | None = None
    area: Area | None = None
    reason: str

    @property
    def scope(self) -> str:
        return f"{self.service}/{self.area or ''}/{self.buyer or ''}"
