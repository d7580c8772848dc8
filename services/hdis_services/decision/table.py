"""The decision table. The first row that matches wins."""

from typing import NamedTuple

from hdis_shared.model.condition import Condition, compare
from hdis_shared.model.decision import Action
from hdis_shared.model.purchase import Purchase
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook import rulebook


class Scores(NamedTuple):
    probability: float
    leverage: float
    p25: float
    binding: bool
    tolerance: float  # a fraction
    rms: float
    turn_open: bool = False
    break_even: float | None = None  # the yearly price growth at which owning matches renting
    owner: bool = False


class DecisionRow(NamedTuple):
    number: int
    action: Action


TOO_FEW_SIGNS = DecisionRow(1, "WAIT")
DOWNSIDE = DecisionRow(2, "WAIT_OR_RENT")
LOW_LEVERAGE = DecisionRow(3, "WAIT")
EARLY = DecisionRow(5, "WAIT")
NEUTRAL = DecisionRow(4, "PREPARE")
CONVICTION = DecisionRow(7, "BUY_HIGH_CONVICTION")
SELECTIVE = DecisionRow(6, "BUY_SELECTIVE")

_SIGNS, _ROOM, _BALANCE = "Plateau score", "Buyer leverage", "Regret balance"


def felt(change: float, purchase: Purchase) -> float:
    """A change in prices as a share of this purchase. An owner is exposed only to the gap between the two homes."""
    return change * (purchase.exposure / purchase.price)


def _hurdles(scores: Scores, policy: Policy) -> dict[DecisionRow, Condition]:
    """What gets a buyer past each row that stops a BUY, in order."""
    method, band = policy.decision, policy.regret.band
    downside = (
        "Loss on the step up in a bad case, against the next home's price"
        if scores.owner
        else "Price change in a bad case"
    )
    return {
        TOO_FEW_SIGNS: compare("probability", _SIGNS, scores.probability, ">=", method.min_probability, "score"),
        DOWNSIDE: compare("p25", downside, scores.p25, ">=", -scores.tolerance, "fraction"),
        LOW_LEVERAGE: compare("leverage", _ROOM, scores.leverage, ">=", method.min_leverage, "score"),
        EARLY: compare("rms", _BALANCE, scores.rms, ">", -band, "score"),
        NEUTRAL: compare("rms", _BALANCE, scores.rms, ">=", band, "score"),
    }


def gates(scores: Scores, policy: Policy) -> tuple[Condition, ...]:
    """What the table asks of any BUY, in row order. Where two rows test one score, the later asks more."""
    skipped = rulebook(policy).skipped_rows
    return tuple(
        {gate.name: gate for row, gate in _hurdles(scores, policy).items() if row.number not in skipped}.values()
    )


def conviction_gates(scores: Scores, policy: Policy) -> tuple[Condition, ...]:
    method, level = policy.decision, ", for high conviction"
    return (
        compare(
            "conviction_probability", _SIGNS + level, scores.probability, ">=", method.conviction_probability, "score"
        ),
        compare("conviction_leverage", _ROOM + level, scores.leverage, ">=", method.conviction_leverage, "score"),
        compare("conviction_rms", _BALANCE + level, scores.rms, ">=", method.conviction_rms, "score"),
        *rulebook(policy).conviction_checks(scores.break_even),
    )


def match_row(scores: Scores, policy: Policy) -> DecisionRow:
    skipped = rulebook(policy).skipped_rows if scores.turn_open else ()
    for row, hurdle in _hurdles(scores, policy).items():
        if not hurdle.met and row.number not in skipped and (scores.binding or row != DOWNSIDE):
            return row
    return CONVICTION if all(gate.met for gate in conviction_gates(scores, policy)) else SELECTIVE
