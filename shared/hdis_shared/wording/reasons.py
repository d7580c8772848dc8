"""Why the table or a guard answers as it does, as clauses. None holds an amount unless it is asked for."""

import math
from collections.abc import Iterator

from hdis_shared.base.formats import counted, dollars, listed
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Alert, GuardName
from hdis_shared.model.purchase import Financing
from hdis_shared.policy.schema import RulebookNumber
from hdis_shared.wording import turn

STALE = "Needed data is so overdue that the action can be no more than WAIT."
ROW_WORDS = {
    1: "too few signs show that the fall in prices has ended",
    2: "a bad outcome would cost more than you said you can bear",
    3: "buyers have too little room to negotiate",
    4: "the market has steadied, and the regrets of buying and of waiting are about even",
    5: "buying too early would be the greater regret",
    6: "the market has steadied, buyers can negotiate, and waiting is the greater regret",
    7: "signs of a bottom and room to negotiate are strong, and waiting is clearly the greater regret",
}
OPEN_ROW_WORDS = {
    1: "the market has turned, but too much of it looks weak this month",
    2: f"the market has turned, but {ROW_WORDS[2]}",
    5: "the market has turned, but on your numbers buying would still be the greater regret",
    6: "the market has turned: prices, supply and rates steadied together",
    7: "the market has turned, buyers can still negotiate, and buying pays even if prices grow slowly",
}
GUARD_WORDS: dict[GuardName, str] = {
    "plateau_gate": "no plateau is detected: prices, inventory and rates have not all steadied together",
    "persistence": "the signs of a bottom have not lasted long enough",
    "supply": "more homes are for sale than a year ago",
    "price_held": "prices are still slipping, or are below their level of some months ago",
    "condo_first": "condos lead the market, and they have shown no recent plateau",
    "data_health": "data that the decision needs is overdue",
    "financing": "the financing does not work",
    "short_stay": "the planned stay is too short to ride out a fall",
}
GUARD_TITLES: dict[GuardName, str] = {
    "plateau_gate": "The market has steadied",
    "persistence": "The signs have lasted",
    "supply": "Supply has eased",
    "price_held": "Prices have held",
    "condo_first": "Condos steadied first",
    "data_health": "The data is up to date",
    "financing": "The financing works",
    "short_stay": "The stay is long enough",
}
ALERT_WORDS: dict[RulebookNumber, dict[Alert, str]] = {
    1: {
        "plateau_reached": "Enough signs of a bottom are present to start preparing.",
        "inventory_flat": "Inventory has stopped rising.",
        "rates_stopped_rising": "Interest rates have stopped rising.",
    },
    2: {
        "plateau_reached": "All three signs of a turn now hold. It is time to get ready.",
        "inventory_flat": "No more homes are for sale than a year ago. That is one sign of a turn.",
        "rates_stopped_rising": "The Bank of Canada's rate has stopped rising. That is one sign of a turn.",
    },
}


def guard(name: GuardName, state: Assessment, *, amounts: bool = False) -> str:
    """What failing it means for this buyer."""
    purchase = need(state.purchase)
    if name == "persistence" and state.turn and not state.turn.open:
        return turn.why_not(state.turn)
    if name in {"supply", "data_health"} and not state.signals.supply_known:
        return turn.SUPPLY_UNKNOWN
    if name == "financing" and not purchase.financing.passed:
        return listed(_financing_faults(purchase.financing, amounts))
    if name == "short_stay" and amounts:
        return f"a stay of {counted(purchase.horizon_years, 'year')} is too short to ride out a fall"
    return GUARD_WORDS[name]


def _financing_faults(financing: Financing, amounts: bool) -> Iterator[str]:
    unmet = {condition.name: condition for condition in financing.conditions if not condition.met}
    if least := unmet.get("minimum_down"):
        amount = f" of {dollars(math.ceil(least.threshold))}" if amounts else ""
        yield f"your down payment is below the legal minimum{amount}"
    if "insured_amortization" in unmet:
        yield "an insured mortgage cannot be repaid over that many years"
    if cash := unmet.get("cash"):
        short = f"{dollars(math.ceil(cash.distance or 0))} " if amounts else ""
        yield f"you are {short}short of the cash to close"
    if financing.stress_test == "failed":
        yield "you would not qualify for the mortgage"
