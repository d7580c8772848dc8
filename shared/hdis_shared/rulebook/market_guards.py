"""The guards that read only the market. The plateau's status and the decision both use them."""

from collections.abc import Sequence

from hdis_shared.base.dates import parse_month
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.condition import Condition, compare
from hdis_shared.model.decision import GuardName
from hdis_shared.model.market import PlateauMonth
from hdis_shared.model.signals import Signals
from hdis_shared.policy.schema import GuardPolicy


def supply(signals: Signals, method: GuardPolicy) -> tuple[Condition, ...]:
    change, limit = signals.inventory.listings_year_change, method.listings_year_change_max
    return (compare("listings_year_change", "Homes for sale, against a year ago", change, "<=", limit, "fraction"),)


def price_held(signals: Signals, method: GuardPolicy) -> tuple[Condition, ...]:
    momentum = signals.momentum
    held = f"Price, against {method.held_months} months ago"
    return (
        compare("slope_held", "Recent monthly price change", momentum.slope, ">=", method.slope_min, "fraction"),
        compare("price_held", held, momentum.held_change, ">=", 0, "fraction"),
    )


def market_guards(
    state: Assessment, method: GuardPolicy, persistence: tuple[Condition, ...]
) -> dict[GuardName, tuple[Condition, ...]]:
    since, detected = "Months since condos last showed a plateau", state.plateau.detected
    condo = compare("condo_plateau", since, state.months_since_condo_plateau, "<", method.condo_first_months, "count")
    return {
        "plateau_gate": (compare("detected", "Plateaus detected this month", detected, ">=", 1, "count"),),
        "persistence": persistence,
        "supply": supply(state.signals, method),
        "price_held": price_held(state.signals, method),
        "condo_first": () if state.segment == "condo" else (condo,),
    }


def months_since_plateau(months: Sequence[PlateauMonth], month: str) -> int | None:
    """0 if one is detected in `month` itself; None if there is none up to then."""
    found = [m.month for m in months if m.detected and m.month <= month]
    return parse_month(month) - parse_month(found[-1]) if found else None
