"""Every question that the policies answer differently."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

from hdis_shared.base.frozen import settle
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.condition import Condition
from hdis_shared.model.decision import Alert, Guard, GuardName
from hdis_shared.model.market import DiscountSource, Phase
from hdis_shared.model.purchase import Purchase
from hdis_shared.model.signals import Signals
from hdis_shared.policy.schema import Component, Policy

Checks = dict[Component, tuple[Condition, ...]]
Guards = dict[GuardName, tuple[Condition, ...]]


class Range(NamedTuple):
    """What a buyer might get off the asking price, as fractions of it."""

    low: float
    middle: float
    high: float
    source: DiscountSource

    @classmethod
    def around(cls, middle: float, spread: float, source: DiscountSource) -> Self:
        low, middle, high = (settle(max(0.0, middle + side * spread)) for side in (-1, 0, 1))
        return cls(low, middle, high, source)

    @property
    def fields(self) -> dict[str, Any]:
        """As `Leverage` names them."""
        return {f"range_{name}": value for name, value in self._asdict().items()}


@dataclass(frozen=True)
class Rulebook(ABC):
    policy: Policy

    skipped_rows: ClassVar[tuple[int, ...]]  # of the table, while the turn is open
    lifted_guards: ClassVar[
        tuple[GuardName, ...]
    ]  # they pass once `persistence` does, so they need no cure of their own

    @property
    @abstractmethod
    def counts_any_rise(self) -> bool:
        """Whether a fall has ended when prices are rising fast."""

    @abstractmethod
    def market_checks(self, signals: Signals) -> Checks:
        """Of PME, IS and SS. The first check of SS is the one on the level of sales."""

    @abstractmethod
    def bottom_holds(self, signals: Signals) -> bool:
        """What the action zone needs beyond a strong score."""

    @abstractmethod
    def phase(self, detected: bool, signals: Signals) -> Phase: ...

    @abstractmethod
    def negotiating_range(self, leverage: float, sale_to_list_pct: float | None, local_pct: float | None) -> Range:
        """`local_pct` is the discount in the buyer's own place, where enough homes sold there to tell."""

    @property
    def always_binds(self) -> bool:
        """Whether the downside can veto a purchase in any market. Before there were precedents, it could not."""
        return self.policy.precedents is not None

    def downside_binds(self, state: Assessment) -> bool:
        steady = settle(state.plateau.probability) >= self.policy.montecarlo.binding_probability
        return self.always_binds or (steady and self.leverage_binds(state))

    @abstractmethod
    def leverage_binds(self, state: Assessment) -> bool:
        """Whether leverage is high enough for the downside to veto a purchase."""

    @abstractmethod
    def owning_cost(self, purchase: Purchase) -> float:
        """The monthly cost that regret sets against rent."""

    @abstractmethod
    def conviction_checks(self, break_even: float | None) -> tuple[Condition, ...]:
        """What row 7 needs beyond its three scores."""

    @abstractmethod
    def market_guards(self, state: Assessment) -> Guards: ...

    @abstractmethod
    def guard_reason(self, name: GuardName, state: Assessment) -> str: ...

    @abstractmethod
    def reasons(self, row: int, failed: Sequence[Guard], state: Assessment) -> tuple[str, ...]:
        """For a decision's `reasons`, the weightiest first."""

    @abstractmethod
    def alerts(self, state: Assessment) -> dict[Alert, bool]:
        """Whether the condition behind each alert holds."""
