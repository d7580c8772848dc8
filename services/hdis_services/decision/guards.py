"""Checks that lower a BUY to PREPARE. They never raise an action."""

from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.condition import Condition, compare
from hdis_shared.model.decision import Guard, GuardName
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook import rulebook


def check_guards(state: Assessment, policy: Policy) -> tuple[Guard, ...]:
    book, method, purchase, overdue = rulebook(policy), policy.guards, need(state.purchase), state.signals.overdue_days
    health = [compare("overdue", "Delay of needed data", overdue, "<=", method.overdue_days, "days")]
    if not state.signals.supply_known:
        label, least = "Months of listings that compare with a year ago", need(policy.least_compared_months)
        health.append(compare("supply_months", label, None, ">=", least, "count"))
    conditions: dict[GuardName, tuple[Condition, ...]] = {
        **book.market_guards(state),
        "data_health": tuple(health),
        "financing": purchase.financing.conditions,
        "short_stay": (compare("horizon", "Planned stay", purchase.horizon_years, ">=", method.stay_years, "years"),),
    }
    return tuple(
        Guard(name=name, passed=all(c.met for c in group), reason=book.guard_reason(name, state), conditions=group)
        for name, group in conditions.items()
    )
