"""The services' steps, run in order in one process."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from datetime import date
from functools import cached_property, lru_cache
from typing import Self

from hdis_services.decision import decide
from hdis_services.leverage import score_leverage
from hdis_services.montecarlo import simulate
from hdis_services.plateau import assess_plateau
from hdis_services.regime import classify_regime
from hdis_services.regret import score_regret
from hdis_services.signal import Judge, compute_signals
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.health import FeedHealth, SnapshotRef
from hdis_shared.data.observations import snapshot_of
from hdis_shared.data.series import AREAS, SEGMENTS, Area, Segment
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.market import Market
from hdis_shared.mortgage.plan import plan
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook.buyer_view import for_buyer

MARKET_STEPS = (classify_regime, assess_plateau, score_leverage)
BUYER_STEPS = (plan, simulate, score_regret, decide)


def finish_market(market: Market, policy: Policy) -> Market:
    for step in MARKET_STEPS:
        market = step(market, policy)
    return market


def assess_buyer(market: Market, buyer: Buyer, policy: Policy, *, brief: bool = False) -> Assessment:
    state = for_buyer(market, buyer, policy, brief=brief)
    for step in BUYER_STEPS:
        state = step(state, policy)
    return state


def _unplaced(buyer: Buyer, day: date) -> Buyer:
    return buyer


@dataclass(eq=False)
class Pipeline:
    """One dataset and policy, on any date. It judges each month once, and never calls a language model."""

    dataset: Dataset
    policy: Policy
    _: KW_ONLY
    sample: bool = False
    feeds: Sequence[FeedHealth] = ()
    place: Callable[[Buyer, date], Buyer] = _unplaced  # gives a buyer their place's figures, as out on a day

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.dataset, self.policy)

    @cached_property
    def snapshot(self) -> SnapshotRef:
        return snapshot_of(self.dataset.observations)

    def varied(self, dataset: Dataset | None = None, policy: Policy | None = None) -> Self:
        return replace(self, dataset=dataset or self.dataset, policy=policy or self.policy)

    def market(self, area: Area, as_of: date, segments: Sequence[Segment] = SEGMENTS) -> Market:
        return self._recent_markets(area, as_of, tuple(segments))

    @cached_property
    def _recent_markets(self) -> Callable[[Area, date, tuple[Segment, ...]], Market]:
        """Every buyer of an area shares one."""
        return lru_cache(2 * len(AREAS))(self._market)

    def _market(self, area: Area, as_of: date, segments: tuple[Segment, ...]) -> Market:
        signals = compute_signals(self.judge, area, as_of, sample=self.sample, feeds=self.feeds, segments=segments)
        return finish_market(signals, self.policy)

    def brief_market(self, buyer: Buyer, as_of: date) -> Market:
        """All that this buyer's action depends on: their own segment, and condos."""
        return self.market(buyer.profile.area, as_of, [s for s in SEGMENTS if s in {"condo", buyer.profile.segment}])

    def assess(self, buyer: Buyer, as_of: date, *, brief: bool = False) -> Assessment:
        """`brief` gives the same action for less work."""
        market = self.brief_market(buyer, as_of) if brief else self.market(buyer.profile.area, as_of)
        return assess_buyer(market, self.place(buyer, as_of), self.policy, brief=brief)
