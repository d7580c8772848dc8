"""One buyer's assessment: the JSON of `hdis decide`, and the state from montecarlo onward."""

from collections.abc import Callable
from datetime import date
from typing import Annotated, TypeVar

from pydantic import Field, computed_field

from hdis_shared.base.frozen import Frozen
from hdis_shared.base.prose import NotAFact
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.health import Data
from hdis_shared.data.place_figures import Local
from hdis_shared.data.series import Area, Segment
from hdis_shared.model.decision import Decision, Regret
from hdis_shared.model.market import Leverage, Phase, Plateau, PlateauStatus, Regime
from hdis_shared.model.precedents import Precedents
from hdis_shared.model.purchase import Purchase
from hdis_shared.model.signals import Signals
from hdis_shared.model.simulation import MonteCarlo
from hdis_shared.model.turn import SignName, Turn, TurnState
from hdis_shared.policy.schema import Component, RulebookNumber

T = TypeVar("T")


def need(section: T | None) -> T:
    """A section that an earlier step must have written."""
    if section is None:
        raise ValueError("an earlier step's section is missing")
    return section


class History(Frozen):
    """What charts and gauges draw: one column for each figure, with an entry for each judged month, oldest first."""

    month: tuple[str, ...] = ()
    components: dict[Component, tuple[int, ...]] = Field(default_factory=dict)
    probability: tuple[float, ...] = ()
    detected: tuple[bool, ...] = ()
    streak_months: tuple[int, ...] = ()
    status: tuple[PlateauStatus, ...] = ()
    leverage: tuple[float, ...] = ()
    price: tuple[float, ...] = ()
    month_change: tuple[float, ...] = ()
    slope: tuple[float, ...] = ()
    moi: tuple[float | None, ...] = ()
    moi_change: tuple[float | None, ...] = ()
    policy_rate: tuple[float, ...] = ()
    mortgage_rate: tuple[float, ...] = ()
    affordability_z: tuple[float | None, ...] = ()
    listings_year_change: tuple[float | None, ...] = ()
    # These two are empty under policy 1.
    turn: tuple[TurnState, ...] = ()
    signs: dict[SignName, tuple[bool, ...]] = Field(default_factory=dict)


class SegmentSummary(Frozen):
    month: str
    phase: Phase
    probability: float
    status: PlateauStatus
    leverage: float
    turn: TurnState | None = None
    supply_known: bool = True


class Assessment(Frozen):
    as_of: date
    month: str
    segment: Segment
    area: Area
    policy_version: str
    policy_hash: str
    rules: RulebookNumber = 1
    # Set on a buyer's first recorded decision after the rules changed. It comes from the ledger, not from the data.
    previous_rules: Annotated[RulebookNumber | None, NotAFact()] = None
    buyer: Buyer
    data: Data
    signals: Signals
    regime: Regime
    plateau: Plateau
    leverage: Leverage
    segments: dict[Segment, SegmentSummary]
    focus: Segment
    months_since_condo_plateau: int | None
    history: History
    precedents: Precedents | None = Field(None, exclude=True)  # until the montecarlo step has read them
    purchase: Purchase | None = None
    montecarlo: MonteCarlo | None = None
    regret: Regret | None = None
    decision: Decision | None = None
    # Confidence asks whether the action was also last month's, so last month travels through the same steps.
    last_month: "Assessment | None" = None
    brief: bool = False  # only the action is wanted: steps skip what merely explains it

    @computed_field  # type: ignore[prop-decorator]
    @property
    def turn(self) -> Turn | None:
        """None under policy 1."""
        return self.signals.turn

    @property
    def figures_area(self) -> Area:
        """Whose figures the call read: the buyer's area, or the GTA where that stands in."""
        return self.data.stand_in_area or self.area

    @property
    def local(self) -> Local | None:
        """The figures of the buyer's own place that were out on this day."""
        return self.buyer.local and self.buyer.local.on(self.as_of)

    def write(self, section: str, compute: Callable[["Assessment"], Frozen]) -> "Assessment":
        """A copy with one section filled in, for last month first."""
        last = self.last_month.write(section, compute) if self.last_month else None
        state = self.model_copy(update={"last_month": last})
        return state.model_copy(update={section: compute(state)})
