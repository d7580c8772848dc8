"""The page's own words for the assessment's labels."""

from datetime import datetime

from hdis_shared.base import clock
from hdis_shared.data.series import Segment
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.condition import Condition
from hdis_shared.model.decision import Action, Decision, GuardName, Position, is_buy
from hdis_shared.model.market import Status
from hdis_shared.policy.schema import Component
from hdis_shared.wording.formats import day_name

READ_ONLY = "From here this page can only be read. Changes are allowed once whoever set it up gives it a password."
ADVICE: dict[Action, str] = {
    "WAIT": "Nothing to do this month.",
    "WAIT_OR_RENT": "Nothing to do this month.",
    "PREPARE": "Get ready, but make no offer yet.",
    "BUY_SELECTIVE": "An offer on the right home is reasonable.",
    "BUY_HIGH_CONVICTION": "An offer on the right home is reasonable.",
}
SEGMENTS: dict[Segment, str] = {
    "condo": "Condos",
    "townhouse": "Townhouses",
    "freehold": "Freehold",
    "all": "All homes",
}
COMPONENTS: dict[Component, str] = {"PME": "Prices", "IS": "Inventory", "SS": "Sales", "RPN": "Rates", "AR": "Payments"}
BREAKERS = {"closed": "Failing", "open": "Down; stored data is used", "half_open": "Down; about to be tried again"}
STATUS: dict[Status, str] = {
    "NO_BOTTOM": "No bottom in sight",
    "FORMING": "A bottom may be forming",
    "PREPARE": "Several signs of a bottom",
    "ACTION_ZONE": "Strong signs of a bottom, and holding",
}
POSITIONS: dict[Position, str] = {
    "late_decline": "Buying early is the greater regret",
    "decision_zone": "The two regrets are about even",
    "post_plateau": "Waiting is the greater regret",
}
GUARDS: dict[GuardName, str] = {
    "plateau_gate": "Plateau detected",
    "persistence": "Signs have lasted",
    "supply": "Listings not above last year",
    "price_held": "Prices have held",
    "condo_first": "Condos steadied first",
    "data_health": "Data up to date",
    "financing": "Financing",
    "short_stay": "Long enough stay",
}


def tone(action: Action) -> str:
    """The three answers that the five actions come down to."""
    return "buy" if is_buy(action) else "prepare" if action == "PREPARE" else "wait"


def moment(when: datetime) -> str:
    local = when.astimezone(clock.TORONTO)
    return f"{day_name(local)}, {local:%H:%M}"


def financing_unchecked(state: Assessment) -> bool:
    """The guard passes when the profile gives no income or cash, which must not read as an approval."""
    financing = need(state.purchase).financing
    return financing.passed and "not checked" in (financing.cash, financing.stress_test)


def main_reason(decision: Decision) -> str:
    """The first reason, unless a guard overruled the table: then the table's reason would argue for buying."""
    stopped = decision.action == "PREPARE" and decision.table_action != "PREPARE"
    return next(guard.reason for guard in decision.guards if not guard.passed) if stopped else decision.reasons[0]


def deciding_conditions(state: Assessment) -> tuple[Condition, ...]:
    """For a BUY, what it rests on. Otherwise what is unmet, with overdue data first, as it outranks the rest."""
    decision = need(state.decision)
    if is_buy(decision.action):
        return decision.gates
    return tuple(sorted(decision.what_would_change, key=lambda condition: condition.name != "overdue"))
