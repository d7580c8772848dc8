"""What one simulation depends on. Equal scenarios have equal results, so they are the cache's keys."""

import math
from typing import NamedTuple

from hdis_shared.base.frozen import settle
from hdis_shared.buyers.profile import RiskModel
from hdis_shared.model.signals import Momentum
from hdis_shared.policy.schema import MonteCarloPolicy, Policy
from hdis_shared.rulebook import rulebook


class Hazard(NamedTuple):
    name: str
    chance: float  # of starting in any one month
    rate: float  # a month, while it lasts
    months: int


class Dice(NamedTuple):
    """What fixes the random draws. Markets that share it are replayed on the same ones."""

    seed: int
    paths: int
    months: int
    shocks: tuple[Hazard, ...]


class Scenario(NamedTuple):
    dice: Dice
    drift: float
    volatility: float  # of the noise in the long run
    persistence: float = 0.0  # the share of last month's noise that carries into this month's
    start: float = 0.0  # the noise of the month before the first

    @property
    def innovation(self) -> float:
        """The deviation of each month's new noise that keeps the total at `volatility`. Never quite 0: it is a unit."""
        return max(self.volatility * math.sqrt(1 - self.persistence**2), 1e-12)


def drift_for(probability: float, method: MonteCarloPolicy) -> float:
    if settle(probability) >= method.strong_probability:
        return method.strong_drift
    return method.neutral_drift if settle(probability) >= method.neutral_probability else method.weak_drift


def dice_for(model: RiskModel, method: MonteCarloPolicy) -> Dice:
    span = method.baseline_chance_months if model == "baseline" else method.stress_chance_months
    shocks = (
        Hazard(name, 1 - (1 - shock.chance) ** (1 / span), (1 + shock.effect) ** (1 / shock.months) - 1, shock.months)
        for name, shock in sorted(method.shocks.items())
    )
    return Dice(method.seed, method.paths, method.months, tuple(shocks))


def scenario_for(model: RiskModel, probability: float, momentum: Momentum, method: MonteCarloPolicy) -> Scenario:
    dice, drift = dice_for(model, method), drift_for(probability, method)
    if model == "baseline":
        return Scenario(dice, drift, min(momentum.volatility, method.volatility_cap))
    persistence = max(-method.persistence_cap, min(momentum.autocorrelation, method.persistence_cap))
    return Scenario(dice, drift, momentum.volatility, persistence, momentum.slope)


def perfect_plateau(model: RiskModel, momentum: Momentum, policy: Policy) -> Scenario:
    """Every sign lit, and the kindest slope that a BUY allows: what fails here fails on any plateau."""
    plateau = policy.plateau
    steepest = max(plateau.slope_band, momentum.slope) if rulebook(policy).counts_any_rise else plateau.slope_band
    slope = steepest if momentum.autocorrelation > 0 else policy.guards.slope_min
    return scenario_for(model, 1.0, momentum.model_copy(update={"slope": slope}), policy.montecarlo)
