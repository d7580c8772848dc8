"""Names and numbers as a buyer reads them, the same in the terminal, the memo and the web page."""

from collections.abc import Iterable
from datetime import date

from hdis_shared.dates import month_start, parse_month
from hdis_shared.model.base import Condition, Test, Unit
from hdis_shared.model.data import Data
from hdis_shared.model.decision import Action, Decision
from hdis_shared.model.market import BreakRisk, Control, RegimeName, Stage
from hdis_shared.model.signals import AffordabilityState, InventoryTrend, PriceTrend, RateTrend, Signals
from hdis_shared.policy import Component
from hdis_shared.series import ACTIVITY, SERIES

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
PRICE_WORDS: dict[PriceTrend, str] = {
    "accelerating_down": "prices are falling faster",
    "decline_decelerating": "prices are falling more slowly",
    "flat": "prices are about flat",
    "up": "prices are rising",
}
INVENTORY_WORDS: dict[InventoryTrend, str] = {
    "rising": "inventory is rising",
    "rising_slowing": "inventory is rising more slowly",
    "flat": "inventory is flat",
    "declining": "inventory is falling",
}
RATE_WORDS: dict[RateTrend, str] = {
    "rising": "interest rates are rising",
    "flat": "interest rates are flat",
    "falling": "interest rates are falling",
}
AFFORDABILITY_WORDS: dict[AffordabilityState, str] = {
    "frozen": "payments are far out of reach",
    "strained": "payments are a strain",
    "re_entry": "payments are within their usual range",
}
PLATEAU_WORDS = {True: "the market shows a plateau", False: "the market shows no plateau"}
CONTROL_WORDS: dict[Control, str] = {
    "seller_control": "sellers have the upper hand",
    "balanced": "neither side has the upper hand",
    "buyer_leverage": "buyers have room to negotiate",
}
REGIME_WORDS: dict[RegimeName, str] = {
    "affordability_freeze": "a market stalled by high payments",
    "rate_shock_correction": "a correction after a jump in rates",
    "liquidity_drought": "a slow market with few buyers",
    "demand_reacceleration": "a market where demand is returning",
    "speculative_unwind": "a boom unwinding",
}
STAGE_WORDS: dict[Stage, str] = {
    "early_decline": "early in a decline",
    "mid_decline": "midway through a decline",
    "late_decline": "late in a decline",
    "plateau": "on a plateau",
    "early_recovery": "early in a recovery",
}
BREAK_RISK_WORDS: dict[BreakRisk, str] = {
    "rates_rise": "rising rates",
    "listings_build": "more listings",
    "sales_fade": "fading sales",
    "prices_slip": "slipping prices",
    "affordability_strain": "strained budgets",
}
_TEST_WORDS: dict[Test, str] = {"<": "below", "<=": "at most", ">": "above", ">=": "at least"}
_DIGITS: dict[Unit, int] = {"fraction": 1, "points": 2, "score": 2, "months": 2, "days": 0}
_SUFFIX: dict[Unit, str] = {
    "fraction": "%",
    "points": " points",
    "months": " months",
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
    if unit == "years":  # a stay of 4.5 years is not one of 4
        return counted(value, "year")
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
    groups: dict[tuple[bool, str], list[str]] = {}
    for state in (state for state in data.freshness if state.series in data.stale):
        overdue = f"{_span(state.overdue_days)} overdue (last value: {state.last})"
        groups.setdefault((state.series in ACTIVITY, overdue), []).append(SERIES[state.series].label)
    late = [
        f"{listed(labels)} are {overdue}" if plural else f"the {' and the '.join(labels)} {_be(labels)} {overdue}"
        for (plural, overdue), labels in groups.items()
    ]
    return f"Stale data: {'; '.join(late)}. The action is at most WAIT until it is updated." if late else None


def reach_warning(decision: Decision) -> str | None:
    """Comes next after the stale warning, when no market could give this buyer a BUY. It can hold amounts."""
    if decision.reach is None or decision.reach.leverage is not None:
        return None
    return decision.reach.summary or "No market could give you a BUY with this profile."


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


def _be(subjects: list[str]) -> str:
    return "is" if len(subjects) == 1 else "are"


def _span(days: int) -> str:
    return f"{days // 30} months" if days >= 60 else f"{days} day{'' if days == 1 else 's'}"


def day_name(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def counted(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'' if number == 1 else 's'}"


def listed(items: Iterable[str]) -> str:
    """a, b and c"""
    *most, last = list(items) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def capital(text: str) -> str:
    """Unlike `str.capitalize`, it leaves GTA and BUY alone."""
    return text[:1].upper() + text[1:]


def trends(signals: Signals) -> dict[str, str]:
    """Each signal that is known, as a clause."""
    said = {
        "prices": PRICE_WORDS[signals.momentum.trend],
        "inventory": INVENTORY_WORDS[signals.inventory.trend],
        "rates": RATE_WORDS[signals.rates.trend],
    }
    state = signals.affordability.state
    return said | {"affordability": AFFORDABILITY_WORDS[state]} if state else said
