"""Simulated outcomes. Price changes and falls are fractions, negative for a loss."""

from hdis_shared.model.base import Frozen
from hdis_shared.model.purchase import RiskModel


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


class MonteCarlo(Frozen):
    binding: bool
    risk_model: RiskModel
    drift: float
    paths: int
    months: int
    baseline: Outcome
    stress: Outcome
    worst_fall_on_record: float

    @property
    def chosen(self) -> Outcome:
        """The model that can veto and that feeds regret."""
        return self.baseline if self.risk_model == "baseline" else self.stress
