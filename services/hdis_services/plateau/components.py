"""The five signs that a fall has ended, and the score they add up to."""

from collections.abc import Mapping

from hdis_shared.model.condition import recompare
from hdis_shared.model.signals import Signals
from hdis_shared.policy.schema import Component, PlateauPolicy, Policy
from hdis_shared.rulebook import rulebook
from hdis_shared.rulebook.base import Checks


def checks(signals: Signals, policy: Policy) -> Checks:
    method, rates, cost = policy.plateau, signals.rates, signals.affordability
    # fmt: off
    return {
        **rulebook(policy).market_checks(signals),
        "RPN": (
            recompare("policy_change", "Recent change in the policy rate",
                      rates.policy_change, "<=", method.policy_rise_max, "points"),
            recompare("mortgage_change", "Recent change in mortgage rates",
                      rates.mortgage_change, "<=", method.mortgage_rise_max, "points"),
        ),
        "AR": (
            recompare("affordability_z", "Strain of payments on income (z-score)", cost.z, "<=", method.z_max, "score"),
            recompare("rent_less_payment", "Rent less the mortgage payment",
                      cost.rent_less_payment, ">=", 0, "dollars"),
        ),
    }
    # fmt: on


def components(checked: Checks) -> dict[Component, int]:
    return {name: int((any if name == "AR" else all)(c.met for c in group)) for name, group in checked.items()}


def probability(met: Mapping[Component, int], method: PlateauPolicy) -> float:
    # Whole points are added first: as floats, 0.30 + 0.25 + 0.15 comes out above 0.70.
    score = sum(method.points[name] for name, on in met.items() if on) / 100
    return score if met["RPN"] else min(score, method.rising_rates_cap)


def detected(met: Mapping[Component, int]) -> bool:
    return bool(met["PME"] and met["IS"] and met["RPN"] and (met["SS"] or met["AR"]))
