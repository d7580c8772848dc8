"""The decision table. The first row that matches wins."""

from typing import NamedTuple

from hdis_shared.base.frozen import settle
from hdis_shared.model.condition import Condition, compare
from hdis_shared.model.decision import Action
from hdis_shared.policy.schema import Policy


class Scores(NamedTuple):
    probability: float
    leverage: float
    p25: float
    binding: bool
    tolerance: float  # a fraction
    rms: float


class Row(NamedTuple):
    number: int
    action: Action
    reason: str


TOO_FEW_SIGNS = Row(1, "WAIT", "Too few signs show that the fall in prices has ended.")
DOWNSIDE = Row(2, "WAIT_OR_RENT", "The simulated downside is more than the buyer's risk tolerance.")
LOW_LEVERAGE = Row(3, "WAIT", "Buyers have too little room to negotiate.")
EARLY = Row(5, "WAIT", "Buying too early would be the greater regret.")
NEUTRAL = Row(4, "PREPARE", "The market has steadied, and the regrets of buying and of waiting are about even.")
CONVICTION = Row(
    7,
    "BUY_HIGH_CONVICTION",
    "Signs of a bottom and room to negotiate are strong, and waiting is clearly the greater regret.",
)
SELECTIVE = Row(6, "BUY_SELECTIVE", "The market has steadied, buyers can negotiate, and waiting is the greater regret.")

_SIGNS, _ROOM, _BALANCE = "Plateau score", "Buyer leverage", "Regret balance"


def gates(scores: Scores, policy: Policy) -> tuple[Condition, ...]:
    """What the table asks of any BUY, in row order."""
    rules, downside = policy.decision, "Simulated price change in a bad quarter of outcomes"
    return (
        compare("probability", _SIGNS, scores.probability, ">=", rules.min_probability, "score"),
        compare("p25", downside, scores.p25, ">=", -scores.tolerance, "fraction"),
        compare("leverage", _ROOM, scores.leverage, ">=", rules.min_leverage, "score"),
        compare("rms", _BALANCE, scores.rms, ">=", policy.regret.band, "score"),
    )


def conviction_gates(scores: Scores, policy: Policy) -> tuple[Condition, ...]:
    rules, level = policy.decision, ", for high conviction"
    return (
        compare(
            "conviction_probability", _SIGNS + level, scores.probability, ">=", rules.conviction_probability, "score"
        ),
        compare("conviction_leverage", _ROOM + level, scores.leverage, ">=", rules.conviction_leverage, "score"),
        compare("conviction_rms", _BALANCE + level, scores.rms, ">=", rules.conviction_rms, "score"),
    )


def match_row(scores: Scores, policy: Policy) -> Row:
    signs, downside, room, balance = gates(scores, policy)
    if not signs.met:
        return TOO_FEW_SIGNS
    if scores.binding and not downside.met:
        return DOWNSIDE
    if not room.met:
        return LOW_LEVERAGE
    if settle(scores.rms) <= -policy.regret.band:
        return EARLY
    if not balance.met:
        return NEUTRAL
    return CONVICTION if all(gate.met for gate in conviction_gates(scores, policy)) else SELECTIVE
