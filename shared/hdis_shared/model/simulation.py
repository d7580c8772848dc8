"""Simulated outcomes. Price changes and falls are fractions, negative for a loss."""

from typing import Annotated

from hdis_shared.base.frozen import Frozen
from hdis_shared.base.prose import PROSE
from hdis_shared.buyers.profile import RiskModel
from hdis_shared.model.precedents import PrecedentBasis


class Outcome(Frozen):
    p10: float
    p25: float
    median: float
    mean_deepest_fall: float
    p95_deepest_fall: float
    chance_of_loss: float
    chance_of_negative_equity: float
    worst_tenth_shock: str | None
    volatility: float


class Low(Frozen):
    """The lowest price within some number of months, against today's."""

    months: int
    p10: float
    p25: float


class PrecedentOutcome(Outcome, PrecedentBasis):
    paths: int
    further_fall: float  # the share of paths that go below `fall` within `fall_months`
    fall: float
    fall_months: int
    low_p25: float
    low_p10: float
    lows: tuple[Low, ...] = ()  # by the half-year; they only explain, so a brief assessment has none


class Spread(Frozen):
    """The price change after some number of months."""

    months: int
    p10: float
    p25: float
    median: float


class WealthGap(Frozen):
    """The owner's wealth after selling, less the renter's, in dollars at the end of the stay. Negative: renting won."""

    p10: float
    p25: float
    median: float
    chance_buying_wins: float


class RentVsBuy(Frozen):
    years: float
    rent: float  # in the first year, a month; for an owner, the cost of staying
    risk_model: RiskModel  # whose paths these are
    gap: WealthGap
    break_even_yearly_change: float  # of the price: above it, buying wins
    break_even_rent: float  # on the median path: above it, buying wins. 0 if it always does, and for an owner
    renewals: int  # within the stay; with none, the two stressed figures equal the plain ones
    renewal_stress_points: float
    stressed_gap: WealthGap  # renewing at a rate that many points higher
    stressed_break_even_yearly_change: float
    assumptions: Annotated[dict[str, str], PROSE]  # profile key: the value used, in words


class MonteCarlo(Frozen):
    binding: bool
    risk_model: RiskModel  # the one in force: baseline stands in for precedents while there is no library
    drift: float  # of baseline and stress
    paths: int
    months: int
    baseline: Outcome
    stress: Outcome
    precedents: PrecedentOutcome | None = None
    worst_fall_on_record: float
    # The rest only explains, so a brief assessment and last month's have none of it.
    at_horizon: Spread | None = None  # the chosen model at the end of the buyer's stay
    rent_vs_buy: RentVsBuy | None = None  # also None with no rent known, or for an owner who is not moving up
    perfect_plateau_p25: float | None = None  # `downside` on a perfect plateau

    @property
    def followed(self) -> PrecedentOutcome | None:
        """The precedents, if they are the model in force."""
        return self.precedents if self.risk_model == "precedents" else None

    @property
    def chosen(self) -> Outcome:
        return self.followed or (self.stress if self.risk_model == "stress" else self.baseline)

    @property
    def downside(self) -> float:
        """The one-in-four loss, which the tolerance is held against and regret weighs."""
        return self.followed.low_p25 if self.followed else self.chosen.p25

    @property
    def deep_downside(self) -> float:
        """The one-in-ten loss."""
        return self.followed.low_p10 if self.followed else self.chosen.p10
