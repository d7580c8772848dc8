"""Checks that lower a BUY to PREPARE. They never raise an action."""

from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.condition import Condition, compare
from hdis_shared.model.decision import Guard, GuardName
from hdis_shared.model.rules.market_guards import price_held, supply
from hdis_shared.policy.schema import Policy

REASONS: dict[GuardName, str] = {
    "plateau_gate": "No plateau is detected: prices, inventory and rates have not all steadied together.",
    "persistence": "The signs of a bottom have not lasted long enough.",
    "supply": "More homes are for sale than a year ago.",
    "price_held": "Prices are still slipping, or are below their level of some months ago.",
    "condo_first": "Condos lead the market, and they have shown no recent plateau.",
    "data_health": "Data that the decision needs is overdue.",
    "financing": "The buyer lacks the cash to close or would not qualify for the mortgage.",
    "short_stay": "The planned stay is too short to ride out a fall.",
}


def check_guards(state: Assessment, policy: Policy) -> tuple[Guard, ...]:
    rules, plateau, purchase = policy.guards, state.plateau, need(state.purchase)
    streak, overdue = plateau.streak_months, state.signals.overdue_days
    since = "Months since condos last showed a plateau"
    condo = compare("condo_plateau", since, state.months_since_condo_plateau, "<", rules.condo_first_months, "count")
    conditions: dict[GuardName, tuple[Condition, ...]] = {
        "plateau_gate": (compare("detected", "Plateaus detected this month", plateau.detected, ">=", 1, "count"),),
        "persistence": (compare("streak", "Steady months in a row", streak, ">=", rules.streak_months, "count"),),
        "supply": supply(state.signals, rules),
        "price_held": price_held(state.signals, rules),
        "condo_first": () if state.segment == "condo" else (condo,),
        "data_health": (compare("overdue", "Delay of needed data", overdue, "<=", rules.overdue_days, "days"),),
        "financing": purchase.financing.conditions,
        "short_stay": (compare("horizon", "Planned stay", purchase.horizon_years, ">=", rules.stay_years, "years"),),
    }
    return tuple(
        Guard(name=name, passed=all(c.met for c in group), reason=REASONS[name], conditions=group)
        for name, group in conditions.items()
    )
