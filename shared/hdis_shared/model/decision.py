"""Regret, and the call itself."""

from typing import Literal, get_args

from hdis_shared.base.frozen import Frozen
from hdis_shared.base.prose import Prose, Sentences
from hdis_shared.model.condition import Condition
from hdis_shared.model.market import Level

Action = Literal["WAIT", "WAIT_OR_RENT", "PREPARE", "BUY_SELECTIVE", "BUY_HIGH_CONVICTION"]
GuardName = Literal[
    "plateau_gate",
    "persistence",
    "supply",
    "price_held",
    "condo_first",
    "data_health",
    "financing",
    "short_stay",
]
Alert = Literal["plateau_reached", "inventory_flat", "rates_stopped_rising"]
Position = Literal["late_decline", "decision_zone", "post_plateau"]

GUARDS: tuple[GuardName, ...] = get_args(GuardName)
MARKET_GUARDS: tuple[GuardName, ...] = ("plateau_gate", "persistence", "supply", "price_held", "condo_first")
RANK: dict[Action, int] = {
    "WAIT": 0,
    "WAIT_OR_RENT": 0,
    "PREPARE": 1,
    "BUY_SELECTIVE": 2,
    "BUY_HIGH_CONVICTION": 3,
}


def is_buy(action: Action) -> bool:
    return RANK[action] > RANK["PREPARE"]


class Regret(Frozen):
    rms: float
    position: Position
    buy: float  # weighted dollars
    wait: float
    stress_weight: float
    parts: dict[str, float]  # dollars before weights: downside, extra_cost, lost_discount, rent, missed_gain


class Guard(Frozen):
    name: GuardName
    passed: bool
    reason: Prose  # what failing means, in plain words and with no amounts: it goes into public events
    conditions: tuple[Condition, ...]


class Reach(Frozen):
    """Whether this buyer could ever be told to buy: the table rerun for a perfect plateau, with the turn open."""

    leverage: float | None  # the lowest that gives a BUY; None if none does
    months_reached: int  # judged months in which the segment's leverage was at least that; 0 if there is none
    months_judged: int
    highest_leverage: float  # in those months
    # These say what stands in the way. They are empty while `leverage` is set.
    blocking_guards: tuple[GuardName, ...] = ()  # financing, short_stay: no market lifts them
    blocking_rows: tuple[int, ...] = ()  # of the table, at the highest leverage there can be
    # The nearest values that would lift them; None where one is not needed or would not help.
    price: float | None = None  # at most; lifts rows 4 and 5 and the financing guard
    rent: float | None = None  # at least; lifts rows 4 and 5
    risk_tolerance_pct: float | None = None  # at least; lifts row 2
    # At least; set with `leverage` when row 2 would veto only a market in which the downside binds.
    slack_tolerance_pct: float | None = None
    summary: Prose = ""  # all of the above in a sentence or two. It can hold amounts: keep it out of public events


class Decision(Frozen):
    action: Action
    row: int
    table_action: Action  # before guards and staleness
    failed_guards: tuple[GuardName, ...]
    confidence: Level
    confidence_score: float
    last_month_action: Action | None
    reasons: Sentences  # no amounts
    gates: tuple[Condition, ...]  # what the table asks of a BUY
    guards: tuple[Guard, ...]
    what_would_change: tuple[Condition, ...]  # every unmet condition
    reach: Reach | None = None  # None in a brief assessment and in last month's
