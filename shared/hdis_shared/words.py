"""Names and numbers as a buyer reads them, the same in the terminal, the memo and the web page."""

from hdis_shared.dates import month_start, parse_month
from hdis_shared.model.base import Condition, Test, Unit
from hdis_shared.model.data import Data
from hdis_shared.model.decision import Action
from hdis_shared.policy import Component
from hdis_shared.series import SERIES

SYNTHETIC = "SYNTHETIC SAMPLE DATA: not the real market."
ACTION_WORDS: dict[Action, str] = {
    "WAIT": "Wait",
    "WAIT_OR_RENT": "Wait, or keep renting",
    "PREPARE": "Prepare",
    "BUY_SELECTIVE": "Buy, selectively",
    "BUY_HIGH_CONVICTION": "Buy, with high conviction",
}
COMPONENT_WORDS: dict[Component, str] = {
    "PME": "prices have levelled off",
    "IS": "inventory has stopped rising",
    "SS": "sales are steady",
    "RPN": "rates are not rising",
    "AR": "payments are back within reach",
}
_TEST_WORDS: dict[Test, str] = {"<": "below", "<=": "at most", ">": "above", ">=": "at least"}
_DIGITS: dict[Unit, int] = {"fraction": 1, "points": 2, "score": 2, "months": 2, "years": 0, "days": 0}
_SUFFIX: dict[Unit, str] = {
    "fraction": "%",
    "points": " points",
    "months": " months",
    "years": " years",
    "days": " days",
}


def dollars(amount: float) -> str:
    return f"{'-' if round(amount) < 0 else ''}${abs(amount):,.0f}"


def percent(fraction: float, digits: int = 1) -> str:
    """Signed: -0.052 is -5.2%."""
    return f"{fraction * 100:+z.{digits}f}%"


def month_name(label: str) -> str:
    return f"{month_start(parse_month(label)):%B %Y}"


def quantity(value: float | None, unit: Unit, extra_digits: int = 0) -> str:
    if value is None:
        return "not known"
    if unit == "dollars":
        return dollars(value)
    digits = _DIGITS.get(unit, 0) + extra_digits
    return f"{value * 100 if unit == 'fraction' else value:z.{digits}f}{_SUFFIX.get(unit, '')}"


def condition_parts(condition: Condition) -> tuple[str, str, str]:
    """The value, what it must be and the distance, with enough digits that a near miss does not look met."""
    value, threshold, unit = condition.value, condition.threshold, condition.unit
    extra = next(
        (n for n in range(3) if value == threshold or quantity(value, unit, n) != quantity(threshold, unit, n)), 3
    )
    distance = quantity(condition.distance, unit, extra).replace("%", " points") if condition.distance else ""
    return quantity(value, unit, extra), f"{_TEST_WORDS[condition.test]} {quantity(threshold, unit, extra)}", distance


def condition_text(condition: Condition) -> str:
    value, needed, distance = condition_parts(condition)
    return f"{condition.label}: {value}; needs to be {needed}" + (f" ({distance} away)" if distance else "")


def stale_warning(data: Data) -> str | None:
    """The line that comes first in any output when a needed series is too old to act on."""
    late = [
        f"the {SERIES[s.series].label} is {_span(s.overdue_days)} overdue (last value: {s.last})"
        for s in data.freshness
        if s.series in data.stale
    ]
    return f"Stale data: {'; '.join(late)}. The action is at most WAIT until it is updated." if late else None


def data_warnings(data: Data) -> list[str]:
    """Everything else that a reader should know about the data."""
    lines = []
    for state in data.freshness:
        late = f"The {SERIES[state.series].label} figure is {_span(state.overdue_days)} overdue (last: {state.last})"
        if state.series in data.left_out:
            lines.append(f"{late}, so it earns no points." if state.band == "stale" else _late_arrival(state.series))
        elif state.band == "warning":
            lines.append(f"{late}.")
    lines += [f"The {feed.feed} feed is down; stored data is used." for feed in data.feeds if feed.breaker != "closed"]
    if data.revised:
        lines.append("Prices are revised: they come from an edition published after this date.")
    return [*lines, *data.notes]


def _late_arrival(series: str) -> str:
    return f"The {SERIES[series].label} figure was overdue when this month was judged; it counts again next month."


def _span(days: int) -> str:
    return f"{days // 30} months" if days >= 60 else f"{days} day{'' if days == 1 else 's'}"
