"""One buyer's assessment: the JSON of `hdis decide`, and the state from montecarlo onward."""

from collections.abc import Callable
from datetime import date
from typing import TypeVar

from hdis_shared.buyer import Buyer
from hdis_shared.model.base import Frozen
from hdis_shared.model.data import Data
from hdis_shared.model.decision import Decision, Regret
from hdis_shared.model.market import Leverage, Phase, Plateau, PlateauMonth, Regime, Status
from hdis_shared.model.purchase import Purchase
from hdis_shared.model.signals import Signals
from hdis_shared.model.simulation import MonteCarlo
from hdis_shared.series import Area, Segment

T = TypeVar("T")


def need(section: T | None) -> T:
    """A section that an earlier step must have written."""
    if section is None:
        raise ValueError("an earlier step's section is missing")
    return section


class MonthPoint(PlateauMonth):
    """One judged month, reduced to what charts and gauges draw."""

    leverage: float
    price: float
    month_change: float
    slope: float
    moi: float
    moi_change: float
    policy_rate: float
    mortgage_rate: float
    affordability_z: float | None


class SegmentSummary(Frozen):
    month: str
    phase: Phase
    probability: float
    status: Status
    leverage: float


class Assessment(Frozen):
    as_of: date
    month: str
    segment: Segment
    area: Area
    policy_version: str
    policy_hash: str
    buyer: Buyer
    data: Data
    signals: Signals
    regime: Regime
    plateau: Plateau
    leverage: Leverage
    segments: dict[Segment, SegmentSummary]
    focus: Segment
    months_since_condo_plateau: int | None
    history: tuple[MonthPoint, ...]
    purchase: Purchase | None = None
    montecarlo: MonteCarlo | None = None
    regret: Regret | None = None
    decision: Decision | None = None
    # Confidence asks whether the action was also last month's, so last month travels through the same steps.
    last_month: "Assessment | None" = None
    brief: bool = False  # only the action is wanted: steps skip what merely explains it

    def write(self, section: str, compute: Callable[["Assessment"], Frozen]) -> "Assessment":
        """A copy with one section filled in, for last month first."""
        last = self.last_month.write(section, compute) if self.last_month else None
        state = self.model_copy(update={"last_month": last})
        return state.model_copy(update={section: compute(state)})
