"""Why the call is what it is, and what would change it."""

from collections.abc import Iterator

from hdis_services.memo.content import Item, Section, section
from hdis_services.memo.figures import roughly
from hdis_services.memo.opening import ROW_WORDS
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.condition import Condition
from hdis_shared.model.decision import Decision, is_buy
from hdis_shared.wording.conditions import condition_parts
from hdis_shared.wording.formats import capital, listed

# The decision's own labels are written for the trace. These fit a table, and a reader who has never seen a z-score.
_LABELS = {
    "probability": "Plateau score",
    "leverage": "Buyer leverage",
    "rms": "Regret balance",
    "p25": "1-in-4 downside",
    "slope_floor": "Monthly price trend",
    "slope_ceiling": "Monthly price trend",
    "slope_held": "Monthly price trend, to hold",
    "curvature": "Change in the price trend",
    "moi_change": "Inventory growth, months",
    "sales_change": "Sales, against last month",
    "sales_deviation": "Swings in sales",
    "policy_change": "Policy rate rise, in points",
    "mortgage_change": "Mortgage rate rise, in points",
    "affordability_z": "Payment strain (0 is usual)",
    "rent_less_payment": "or else rent less payment",
    "listings_year_change": "Listings, against a year ago",
    "condo_plateau": "Condo plateau, months ago",
    "minimum_down": "Down payment",
    "insured_amortization": "Time to repay, if insured",
    "gds": "Housing costs to income",
    "tds": "All debt costs to income",
}
_FINANCING = "You lack the cash to close, or would not qualify for the mortgage."


def why(state: Assessment) -> Section:
    buying = is_buy(need(state.decision).action)
    return section("Why we are buying" if buying else "Why we are not buying", _reasons(state))


def _reasons(state: Assessment) -> Iterator[Item | str]:
    decision, financing = need(state.decision), need(state.purchase).financing
    if state.data.stale:
        yield "Data that the call needs is too old to act on."
    row = f"{capital(ROW_WORDS[decision.row])}."
    if is_buy(decision.table_action) and not is_buy(decision.action):
        stopped = listed(decision.failed_guards) or "stale data"
        yield f"The table alone says {decision.table_action}. It was stopped by {stopped}."
    else:
        yield row if decision.failed_guards else f"{row} No safety check fails."
    for guard in decision.guards:
        if not guard.passed:
            reason = _FINANCING if guard.name == "financing" else guard.reason
            yield Item(lead=f"The {guard.name} check fails", text=reason)
    versus = need(state.montecarlo).rent_vs_buy
    if is_buy(decision.action) and versus and versus.gap.median < 0:
        yield "The call is about timing. In the middle case, renting would still leave you with more."
    halves = {"your cash to close": financing.cash, "whether you qualify for the mortgage": financing.stress_test}
    if unchecked := [half for half, verdict in halves.items() if verdict == "not checked"]:
        yield Item(lead="Not checked", text=f"{capital(listed(unchecked))}.")


def what_would_change(state: Assessment) -> Section:
    decision, price = need(state.decision), need(state.purchase).price
    rows = [_unmet(condition, price) for condition in decision.what_would_change]
    heading = ("For high conviction" if is_buy(decision.action) else "For a buy", "Now", "Needs", "Gap")
    return section("What would change the call", _outlook(decision), [heading, *rows] if rows else [])


def _outlook(decision: Decision) -> Iterator[str]:
    if is_buy(decision.action):
        limits = "; ".join(_limit(gate) for gate in decision.gates)
        yield f"It stays a buy only while every safety check passes and these hold: {limits}."
    elif decision.reach and decision.reach.leverage is not None:  # otherwise it is the memo's first notice
        yield decision.reach.summary


def _label(condition: Condition) -> str:
    return _LABELS.get(condition.name.removeprefix("conviction_"), capital(condition.label))


def _limit(gate: Condition) -> str:
    value, needed, _ = condition_parts(gate)
    return f"{_label(gate).lower()} {needed} (now {value})"


def _unmet(condition: Condition, price: float) -> tuple[str, ...]:
    value, needed, gap = condition_parts(condition)
    if condition.name == "p25" and condition.distance:
        gap = roughly(condition.distance * price)
    if condition.name == "condo_plateau" and condition.value is None:
        value = "none seen"
    if condition.unit in {"months", "points"}:  # the label holds the unit
        value, needed, gap = (cell.removesuffix(f" {condition.unit}") for cell in (value, needed, gap))
    return _label(condition), value, needed, gap.replace(" points", " pts")
