"""Why the call is what it is, and what would change it."""

from collections.abc import Iterator

from hdis_services.memo.content import Item, Section, section
from hdis_services.memo.figures import roughly
from hdis_services.memo.opening import ROW_WORDS
from hdis_shared import words
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.base import Condition
from hdis_shared.model.decision import is_buy

# The decision's own labels are written for the trace. These are for a reader who has never seen a z-score.
_LABELS = {
    "p25": "1-in-4 downside",
    "curvature": "Change in the price trend",
    "affordability_z": "Strain of payments on income (0 is usual)",
    "rent_less_payment": "Or else, typical rent less payment",
    "gds": "Housing costs to income, in the lender's stress test",
    "tds": "The same with your other debts",
}
_FINANCING = "You lack the cash to close, or would not qualify for the mortgage."


def why(state: Assessment) -> Section:
    buying = is_buy(need(state.decision).action)
    return section("Why we are buying" if buying else "Why we are not buying", _reasons(state))


def _reasons(state: Assessment) -> Iterator[Item | str]:
    decision, financing = need(state.decision), need(state.purchase).financing
    if state.data.stale:
        yield "Data that the call needs is too old to act on."
    row = f"{words.capital(ROW_WORDS[decision.row])}."
    if is_buy(decision.table_action) and not is_buy(decision.action):
        stopped = words.listed(decision.failed_guards) or "stale data"
        yield f"The table alone says {decision.table_action}. It was stopped by {stopped}."
    else:
        yield row if decision.failed_guards else f"{row} No safety check fails."
    for guard in decision.guards:
        if not guard.passed:
            reason = _FINANCING if guard.name == "financing" else guard.reason
            yield Item(lead=f"The {guard.name} check fails", text=reason)
    halves = {"your cash to close": financing.cash, "whether you qualify for the mortgage": financing.stress_test}
    if unchecked := [half for half, verdict in halves.items() if verdict == "not checked"]:
        yield Item(lead="Not checked", text=f"{words.capital(words.listed(unchecked))}.")


def what_would_change(state: Assessment) -> Section:
    return section("What would change the call", _conditions(state))


def _conditions(state: Assessment) -> Iterator[Item | str]:
    decision = need(state.decision)
    if is_buy(decision.action):
        limits = "; ".join(_limit(gate) for gate in decision.gates)
        yield f"It stays a buy only while every safety check passes and these hold: {limits}."
    guarded = {condition.name: guard.name for guard in decision.guards for condition in guard.conditions}
    for condition in decision.what_would_change:
        yield _unmet(condition, guarded.get(condition.name), need(state.purchase).price)
    if (reach := decision.reach) and reach.leverage is not None and not is_buy(decision.action):
        yield reach.summary


def _label(condition: Condition) -> str:
    return _LABELS.get(condition.name, words.capital(condition.label))


def _limit(gate: Condition) -> str:
    value, needed, _ = words.condition_parts(gate)
    return f"{_label(gate).lower()} {needed} (now {value})"


def _unmet(condition: Condition, guard: str | None, price: float) -> Item:
    value, needed, distance = words.condition_parts(condition)
    if condition.name == "p25" and condition.distance:
        distance += f" or {roughly(condition.distance * price)}"
    away = f" ({distance} away)" if distance else ""
    return Item(lead=_label(condition), text=f"{value}; needs {needed}{f' for {guard}' if guard else ''}{away}.")
