"""The five signs that a fall has ended, and the score they add up to."""

from collections.abc import Mapping
from functools import lru_cache

from hdis_shared.model import condition
from hdis_shared.model.condition import Condition
from hdis_shared.model.signals import Signals
from hdis_shared.policy.schema import Component, PlateauRules

Checks = dict[Component, tuple[Condition, ...]]

# A month is checked again with each of the 23 that follow it.
compare = lru_cache(4096)(condition.compare)


def checks(signals: Signals, rules: PlateauRules) -> Checks:
    price, supply, rates, cost = signals.momentum, signals.inventory, signals.rates, signals.affordability
    slope = "Recent monthly price change"
    ceiling = compare("slope_ceiling", slope, price.slope, "<=", rules.slope_band, "fraction")
    # fmt: off
    return {
        "PME": (
            compare("slope_floor", slope, price.slope, ">=", -rules.slope_band, "fraction"),
            *(() if rules.count_any_rise else (ceiling,)),
            compare("curvature", "Change in the price trend since last month",
                    price.curvature, ">=", rules.curvature_floor, "fraction"),
        ),
        "IS": (
            compare("moi_change", "Monthly change in months of inventory",
                    supply.moi_change, "<=", rules.moi_change_max, "months"),
        ),
        "SS": (
            compare("sales_change", "Change in sales since last month",
                    supply.sales_change, ">=", rules.sales_change_min, "fraction"),
            compare("sales_deviation", "Size of the swings in sales",
                    supply.sales_deviation, "<", supply.previous_sales_deviation, "fraction"),
        ),
        "RPN": (
            compare("policy_change", "Recent change in the policy rate",
                    rates.policy_change, "<=", rules.policy_rise_max, "points"),
            compare("mortgage_change", "Recent change in mortgage rates",
                    rates.mortgage_change, "<=", rules.mortgage_rise_max, "points"),
        ),
        "AR": (
            compare("affordability_z", "Strain of payments on income (z-score)", cost.z, "<=", rules.z_max, "score"),
            compare("rent_less_payment", "Rent less the mortgage payment", cost.rent_less_payment, ">=", 0, "dollars"),
        ),
    }
    # fmt: on


def components(checked: Checks) -> dict[Component, int]:
    return {name: int((any if name == "AR" else all)(c.met for c in group)) for name, group in checked.items()}


def probability(met: Mapping[Component, int], rules: PlateauRules) -> float:
    # Whole points are added first: as floats, 0.30 + 0.25 + 0.15 comes out above 0.70.
    score = sum(rules.points[name] * on for name, on in met.items()) / 100
    return score if met["RPN"] else min(score, rules.rising_rates_cap)


def detected(met: Mapping[Component, int]) -> bool:
    return bool(met["PME"] and met["IS"] and met["RPN"] and (met["SS"] or met["AR"]))
