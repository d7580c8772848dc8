"""What one simulation depends on. Equal scenarios have equal results, so they are the cache's keys."""

import math
from typing import NamedTuple

from hdis_shared.base.frozen import settle
from hdis_shared.buyers.profile import RiskModel
from hdis_shared.model.signals import Momentum
from hdis_shared.policy.schema import MonteCarloRules, Policy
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


def drift_for(probability: float, rules: MonteCarloRules) -> float:
    if settle(probability) >= rules.strong_probability:
        return rules.strong_drift
    return rules.neutral_drift if settle(probability) >= rules.neutral_probability else rules.weak_drift


def dice_for(model: RiskModel, rules: MonteCarloRules) -> Dice:
    span = rules.baseline_chance_months if model == "baseline" else rules.stress_chance_months
    shocks = (
        Hazard(name, 1 - (1 - shock.chance) ** (1 / span), (1 + shock.effect) ** (1 / shock.months) - 1, shock.months)
        for name, shock in sorted(rules.shocks.items())
    )
    return Dice(rules.seed, rules.paths, rules.months, tuple(shocks))


def scenario_for(model: RiskModel, probability: float, momentum: Momentum, rules: MonteCarloRules) -> Scenario:
    dice, drift = dice_for(model, rules), drift_for(probability, rules)
    if model == "baseline":
        return Scenario(dice, drift, min(momentum.volatility, rules.volatility_cap))
    persistence = max(-rules.persistence_cap, min(momentum.autocorrelation, rules.persistence_cap))
    return Scenario(dice, drift, momentum.volatility, persistence, momentum.slope)


def perfect_plateau(model: RiskModel, momentum: Momentum, policy: Policy) -> Scenario:
    """Every sign lit, and the kindest slope that a BUY allows: what fails here fails on any plateau."""
    plateau = policy.plateau
    steepest = max(plateau.slope_band, momentum.slope) if rulebook(policy).counts_any_rise else plateau.slope_band
    slope = steepest if momentum.autocorrelation > 0 else policy.guards.slope_min
    return scenario_for(model, 1.0, momentum.model_copy(update={"slope": slope}), policy.montecarlo)
