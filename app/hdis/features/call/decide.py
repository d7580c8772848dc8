"""One buyer's decision on one day: working it out, and recording it."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path

from hdis.home import Home
from hdis.pipeline import Pipeline, assess_buyer
from hdis_services import plateau, regime
from hdis_services.decision import after
from hdis_services.ingest import market_mark, sample
from hdis_services.montecarlo import prepare
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.buyers.files import load_buyer
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.series import Area, Segment
from hdis_shared.events import BuyerEvent
from hdis_shared.llm.config import ModelConfig
from hdis_shared.model.assessment import Assessment
from hdis_shared.policy.loading import load_policy
from hdis_shared.policy.schema import Policy
from hdis_shared.stores.ledger import Record


@dataclass(frozen=True)
class DecisionRequest:
    """Whose decision, and what to suppose. By default it is today's, from the home's own profile and policy."""

    buyer: str | None = None
    as_of: date | None = None
    profile: Path | None = None
    segment: Segment | None = None
    area: Area | None = None
    policy: Path | None = None

    @property
    def supposes(self) -> bool:
        return self != DecisionRequest(self.buyer)


@dataclass(frozen=True)
class Situation:
    home: Home
    pipeline: Pipeline
    buyer: Buyer
    as_of: date
    live: bool  # today's real data, with the home's own profile and policy: the only kind that is recorded

    @property
    def settings(self) -> Settings:
        return self.home.settings

    @property
    def policy(self) -> Policy:
        return self.pipeline.policy

    @property
    def dataset(self) -> Dataset:
        return self.pipeline.dataset

    def prepare(self) -> None:
        """Load and compile the simulation, keeping the result in the home's cache."""
        prepare(self.policy, self.settings.cache)

    def assess(self, *, consult: bool = False) -> Assessment:
        """`consult` lets a configured language model label the buyer's segment. The action is the same either way."""
        market = self.pipeline.market(self.buyer.profile.area, self.as_of)
        if consult and ModelConfig.from_env():
            for role in (regime, plateau):
                market = role.consult(market, self.policy, self.settings, only=self.buyer.profile.segment)
        if self.buyer.profile.segment not in market.unavailable:  # an error need not wait for JAX
            self.prepare()
        return assess_buyer(market, self.pipeline.place(self.buyer, self.as_of), self.policy)

    @property
    def mark(self) -> str:
        return _market_mark(self.pipeline, self.as_of)

    def is_due(self) -> bool:
        return bool(self.home.ledger().due(self.mark, [self.pipeline.place(self.buyer, self.as_of)]))

    def record(self, assessment: Assessment) -> Assessment:
        """Put a live decision in the ledger, unless it is there already or a save has overtaken it.

        What comes back is the decision as recorded, which says so if the rules have changed since the last.
        """
        ledger, store = self.home.ledger(create=True), self.home.store(create=True)
        snapshot = self.pipeline.snapshot
        if last := ledger.newest(self.buyer.id):
            if (last.snapshot, last.assessment) == (snapshot, after(last.assessment.previous_rules, assessment)):
                return last.assessment
            assessment = after(last.assessment.rules, assessment)
        if self.settings.sample:
            sample.seed(store)
        run = store.start_run(self.as_of, at_least=ledger.last_run(store.id)).number
        # Checked once the run has its number: any later save gets a higher one, and the ledger ignores a lower.
        if self._is_overtaken(last):
            return assessment
        ledger.record(
            BuyerEvent(
                store=store.id,
                run=run,
                sample=self.settings.sample,
                policy=self.policy,
                snapshot=snapshot,
                market_mark=self.mark,
                assessment=assessment,
            )
        )
        return assessment

    def _is_overtaken(self, last: Record | None) -> bool:
        if last and last.snapshot.rows == self.home.basis().rows != self.pipeline.snapshot.rows:
            return True
        return not any((file.id, file.profile) == (self.buyer.id, self.buyer.profile) for file in self.home.roster())


@lru_cache(1)  # every buyer shares it
def _market_mark(pipeline: Pipeline, day: date) -> str:
    return market_mark(pipeline.dataset, pipeline.snapshot, day, pipeline.policy, pipeline.feeds)


def situation(home: Home, request: DecisionRequest) -> Situation:
    with suppress(UserError):  # a copied profile is told from a renamed one only while its original is there
        if not request.supposes and any(file.marked not in (None, file.id) for file in home.roster()):
            home.enrol()
    basis = home.basis(as_of=request.as_of, policy=load_policy(request.policy) if request.policy else None)
    buyer = load_buyer(request.profile) if request.profile else home.buyer(request.buyer)
    buyer = looking_at(buyer, request.segment, request.area)
    return Situation(home, home.pipeline(basis), buyer, basis.day, live=not (home.settings.sample or request.supposes))


def looking_at(buyer: Buyer, segment: Segment | None, area: Area | None = None) -> Buyer:
    """The same buyer in another market."""
    profile = buyer.profile
    if segment and segment != profile.segment:
        profile = profile.for_kind(segment, None)
    if area and area != profile.area:
        profile = profile.model_copy(update={"area": area, "place": None})
    return buyer if profile is buyer.profile else buyer.model_copy(update={"profile": profile, "local": None})


def decide(case: Situation) -> Assessment:
    """The decision, recorded if it is a live one."""
    assessment = case.assess(consult=True)
    if not case.live:
        return assessment
    case.home.enrol()
    return case.record(assessment)
