"""The services' steps, run in order in one process."""

from collections.abc import Sequence
from datetime import date

from hdis_services.decision.step import decide
from hdis_services.leverage.step import score_leverage
from hdis_services.montecarlo.step import simulate
from hdis_services.plateau.step import assess_plateau
from hdis_services.regime.step import classify_regime
from hdis_services.regret.step import score_regret
from hdis_services.signal.judge import Judge
from hdis_services.signal.step import compute_signals
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.series import SEGMENTS, Area, Segment
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.buyer_view import for_buyer
from hdis_shared.model.data import FeedHealth
from hdis_shared.model.market import Market
from hdis_shared.policy.schema import Policy

MARKET_STEPS = (classify_regime, assess_plateau, score_leverage)
BUYER_STEPS = (simulate, score_regret, decide)


def finish_market(market: Market, policy: Policy) -> Market:
    for step in MARKET_STEPS:
        market = step(market, policy)
    return market


def assess_buyer(market: Market, buyer: Buyer, policy: Policy, *, brief: bool = False) -> Assessment:
    state = for_buyer(market, buyer, policy, brief=brief)
    for step in BUYER_STEPS:
        state = step(state, policy)
    return state


class Pipeline:
    """One dataset and policy, on any date. It judges each month once, and never calls a language model."""

    def __init__(
        self, dataset: Dataset, policy: Policy, *, sample: bool = False, feeds: Sequence[FeedHealth] = ()
    ) -> None:
        self.policy = policy
        self.judge = Judge(dataset, policy)
        self.sample = sample
        self.feeds = feeds

    def market(self, area: Area, as_of: date, segments: Sequence[Segment] = SEGMENTS) -> Market:
        signals = compute_signals(self.judge, area, as_of, sample=self.sample, feeds=self.feeds, segments=segments)
        return finish_market(signals, self.policy)

    def brief_market(self, buyer: Buyer, as_of: date) -> Market:
        """All that this buyer's action depends on: their own segment, and condos."""
        return self.market(buyer.profile.area, as_of, [s for s in SEGMENTS if s in {"condo", buyer.profile.segment}])

    def assess(self, buyer: Buyer, as_of: date, *, brief: bool = False) -> Assessment:
        """`brief` gives the same action for less work."""
        market = self.brief_market(buyer, as_of) if brief else self.market(buyer.profile.area, as_of)
        return assess_buyer(market, buyer, self.policy, brief=brief)
