"""Turns the flags that commands share into data, a policy, a buyer and a date."""

import argparse
from dataclasses import dataclass
from datetime import date, timedelta

from hdis.pipeline import Pipeline, assess_buyer
from hdis_services.ingest import sample
from hdis_services.montecarlo.step import prepare
from hdis_shared.base import clock
from hdis_shared.base.dates import week_ending
from hdis_shared.base.errors import UserError, nearest
from hdis_shared.base.settings import Settings
from hdis_shared.buyers.files import load_buyer, load_buyers
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.observations import snapshot_of
from hdis_shared.events import BuyerEvent
from hdis_shared.llm.config import ModelConfig
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.week import WEEKS_CARRIED, Week
from hdis_shared.policy.loading import load_policy
from hdis_shared.policy.schema import Policy
from hdis_shared.stores.feeds import FeedBook
from hdis_shared.stores.ledger import Ledger
from hdis_shared.stores.observations import ObservationStore

_HYPOTHETICAL = ("as_of", "profile", "segment", "area", "policy")


@dataclass(frozen=True)
class Situation:
    settings: Settings
    pipeline: Pipeline
    buyer: Buyer
    as_of: date
    live: bool  # today's real data, with the home's own profile and policy: the only kind that is recorded

    @property
    def policy(self) -> Policy:
        return self.pipeline.policy

    @property
    def dataset(self) -> Dataset:
        return self.pipeline.judge.dataset

    def assess(self, *, consult: bool = False) -> Assessment:
        """`consult` lets a configured language model label the buyer's segment. The action is the same either way."""
        market = self.pipeline.market(self.buyer.profile.area, self.as_of)
        if consult and ModelConfig.from_env():
            from hdis_services.plateau import language_model as plateau
            from hdis_services.regime import language_model as regime

            for role in (regime, plateau):
                market = role.consult(market, self.policy, self.settings, only=self.buyer.profile.segment)
        if self.buyer.profile.segment not in market.unavailable:  # an error need not wait for JAX
            prepare(self.policy, self.settings.cache)
        return assess_buyer(market, self.buyer, self.policy)

    def weeks(self) -> list[Week]:
        """The four weeks before this one: from the ledger when live, otherwise worked out for each Friday."""
        if self.live:
            return Ledger(self.settings.ledger_db).weeks(self.buyer.id, self.as_of)
        weeks = []
        for back in range(WEEKS_CARRIED, 0, -1):
            try:
                friday = week_ending(self.as_of) - timedelta(weeks=back)
                weeks.append(Week.of(self.pipeline.assess(self.buyer, friday)))
            except UserError:
                continue  # the history does not reach back that far
        return weeks

    def record(self, assessment: Assessment) -> None:
        """Put a live decision in the ledger, unless it is there already. The decision service sends its events."""
        ledger = Ledger(self.settings.ledger_db)
        snapshot = snapshot_of(self.dataset.observations)
        for entry in ledger.latest(self.buyer.id):
            if (last := ledger.record_of(entry.id)) and (last.snapshot, last.assessment) == (snapshot, assessment):
                return
        store = ObservationStore(self.settings.observations_db)
        run = store.start_run(self.as_of).number
        ledger.record(
            BuyerEvent(
                store=store.id, run=run, sample=False, policy=self.policy, snapshot=snapshot, assessment=assessment
            )
        )


def load(args: argparse.Namespace) -> Situation:
    """Reads the flags of `options.add_situation`. A command may leave out any of them."""
    flags = {name: value for name, value in vars(args).items() if value is not None}
    settings = Settings.from_env(sample=flags.get("sample", False))
    policy = load_policy(flags.get("policy", settings.policy_file))
    buyer = load_buyer(flags["profile"]) if "profile" in flags else _stored_buyer(settings, flags.get("buyer"))
    place: dict[str, str] = {key: flags[key] for key in ("segment", "area") if key in flags}
    buyer = buyer.model_copy(update={"profile": buyer.profile.model_copy(update=place)})
    if settings.sample:
        pipeline = Pipeline(Dataset(sample.sample_observations([buyer.profile.area])), policy, sample=True)
        return Situation(settings, pipeline, buyer, flags.get("as_of", sample.LAST_DATE), live=False)
    feeds = () if "as_of" in flags else FeedBook(settings).health()
    pipeline = Pipeline(Dataset(ObservationStore(settings.observations_db).observations()), policy, feeds=feeds)
    live = not any(name in flags for name in _HYPOTHETICAL)
    return Situation(settings, pipeline, buyer, flags.get("as_of") or clock.today(), live)


def _stored_buyer(settings: Settings, wanted: str | None) -> Buyer:
    good, bad = load_buyers(settings.buyers)
    buyers = {buyer.id: buyer for buyer in good}
    known = sorted([*buyers, *bad])
    if wanted is None and len(known) > 1 and "default" not in known:
        raise UserError(f"{settings.buyers} holds several profiles. Choose one with --buyer: {', '.join(known)}.")
    wanted = wanted or (known[0] if len(known) == 1 else "default")
    if wanted in bad:
        raise UserError(bad[wanted])
    if wanted not in buyers:
        raise UserError(f"There is no profile '{wanted}' in {settings.buyers}. {nearest(wanted, known)}")
    return buyers[wanted]
