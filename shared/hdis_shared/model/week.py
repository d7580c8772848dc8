"""What a memo needs to remember about an earlier week."""

from datetime import date

from hdis_shared.base.dates import week_ending
from hdis_shared.base.frozen import Frozen
from hdis_shared.buyers.comparing import numbers_hash
from hdis_shared.data.health import Watch
from hdis_shared.data.series import Area, Segment
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Action, GuardName, Regret
from hdis_shared.model.market import Level
from hdis_shared.model.purchase import Purchase
from hdis_shared.model.signals import Signals
from hdis_shared.model.turn import Turn
from hdis_shared.policy.schema import Component, RulebookNumber

WEEKS_CARRIED = 4


class OwnFigures(Frozen):
    """The buyer's purchase, as their memo showed it."""

    price: float
    cash_to_close: float
    mortgage_rate: float | None  # None if nothing is borrowed
    lender_limit: float | None
    exposure: float

    @classmethod
    def of(cls, purchase: Purchase) -> "OwnFigures":
        highest = purchase.readiness and purchase.readiness.highest
        return cls(
            price=purchase.price,
            cash_to_close=purchase.cash_to_close,
            mortgage_rate=purchase.mortgage_rate if purchase.loan else None,
            lender_limit=highest.round_price if highest else None,
            exposure=purchase.exposure,
        )


class Week(Frozen):
    week_ending: date
    as_of: date
    segment: Segment
    area: Area
    policy_hash: str
    profile_hash: str
    signals: Signals
    stale: tuple[str, ...]
    components: dict[Component, int]
    probability: float
    leverage: float
    p25: float
    regret: Regret
    action: Action
    row: int
    failed_guards: tuple[GuardName, ...]
    confidence: Level
    rules: RulebookNumber = 1
    monthly_cost: float | None = None
    numbers_hash: str | None = None
    # Weeks that earlier releases recorded have neither of these.
    own: OwnFigures | None = None
    watch: tuple[Watch, ...] | None = None

    @property
    def turn(self) -> Turn | None:
        return self.signals.turn

    @classmethod
    def of(cls, state: Assessment) -> "Week":
        decision = need(state.decision)
        return cls(
            week_ending=week_ending(state.as_of),
            as_of=state.as_of,
            segment=state.segment,
            area=state.area,
            policy_hash=state.policy_hash,
            profile_hash=state.buyer.profile.hash,
            numbers_hash=numbers_hash(state.buyer.profile),
            signals=state.signals,
            stale=state.data.stale,
            components=state.plateau.components,
            probability=state.plateau.probability,
            leverage=state.leverage.score,
            p25=need(state.montecarlo).downside,
            regret=need(state.regret),
            action=decision.action,
            row=decision.row,
            failed_guards=decision.failed_guards,
            confidence=decision.confidence,
            rules=state.rules,
            monthly_cost=need(state.purchase).monthly_cost,
            own=OwnFigures.of(need(state.purchase)),
            watch=state.data.watch,
        )
