"""The thresholds behind a call, as the page lists them."""

from hdis.web import plain
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.condition import Condition
from hdis_shared.model.decision import is_buy
from hdis_shared.wording.conditions import condition_parts

_OUT_OF_100 = {"probability", "leverage"}


def thresholds(state: Assessment) -> list[tuple[str, str, str]]:
    """Each figure once, with its value and what it must be. Where two checks read one figure, the harder stands."""
    decision, hardest = need(state.decision), dict[str, Condition]()
    for condition in decision.gates if is_buy(decision.action) else decision.what_would_change:
        other = hardest.setdefault(condition.label, condition)
        hardest[condition.label] = max(other, condition, key=lambda each: each.distance or 0)
    return [_row(condition) for condition in hardest.values()]


def _row(condition: Condition) -> tuple[str, str, str]:
    if condition.name in _OUT_OF_100:
        points = {"value": plain.points(need(condition.value)), "threshold": plain.points(condition.threshold)}
        condition = condition.model_copy(update=points | {"label": f"{condition.label}, out of 100", "unit": "count"})
    value, needed, _ = condition_parts(condition)
    return condition.label, value, needed
