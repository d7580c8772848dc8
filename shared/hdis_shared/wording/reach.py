"""Whether this buyer could ever be told to buy, and what in their own numbers would have to change."""

import math
from collections.abc import Iterator

from hdis_shared.base.formats import counted, dollars, listed
from hdis_shared.base.frozen import settle
from hdis_shared.base.money import dollars_up
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Guard, Reach
from hdis_shared.model.purchase import Financing


def warning(state: Assessment) -> str | None:
    """Only when no market could give this buyer a buy, unless that is already the reason for the call."""
    reach = need(state.decision).reach
    if reach is None or reach.leverage is not None or (state.turn and state.turn.open and not state.data.blocks_buy):
        return None
    return "On your present numbers, even a turn in the market would not make this a buy."


def cures(state: Assessment) -> Iterator[str]:
    decision = need(state.decision)
    return _cures(decision.reach, decision.guards, state) if decision.reach else iter(())


def summary(reach: Reach, guards: tuple[Guard, ...], state: Assessment) -> str:
    """For the JSON and the trace."""
    if reach.leverage is None:
        best = "an open turn" if state.turn else "a perfect plateau"
        return " ".join([f"Even {best} would not give you a BUY.", *_cures(reach, guards, state)])
    if state.turn is None:
        return _leverage_needed(reach, reach.leverage)
    if reach.slack_tolerance_pct is None:
        later = need(state.montecarlo).followed and not state.turn.open
        proviso = ", if the risk of a fall is then within your limit" if later else ""
        return f"Nothing in the numbers you gave stands in the way of a BUY while the turn is open{proviso}."
    return (
        "An open turn would give you a BUY, except while buyers still have the upper hand. Then the risk of a fall "
        f"counts, and you would have to be able to bear one of {reach.slack_tolerance_pct:g}%."
    )


def _cures(reach: Reach, guards: tuple[Guard, ...], state: Assessment) -> Iterator[str]:
    purchase, financed = need(state.purchase), "financing" not in reach.blocking_guards
    planned = "" if financed else _down_payment_kept(reach, state)
    ways = [f"a price of {dollars(reach.price)} or less{planned}"] if reach.price else []
    ways += [f"a rent of {dollars(reach.rent)} or more"] if reach.rent and financed else []
    plan = purchase.readiness and purchase.readiness.plan
    if plan and plan.possible_today and not financed:
        cheaper = f", or at {ways[0]}" if ways else ""
        yield f"Your financing would have to work, as it does with {dollars_up(plan.aim)} down{cheaper}."
    elif ways:
        yield f"It would take {', or '.join(ways)}."
    elif not financed:
        yield f"It would take {listed(_lacks(purchase.financing))}: a lower price alone is not enough."
    elif set(reach.blocking_rows) - {2}:
        yield f"Buying would have to cost you less beside {purchase.alternative}."
    binds = reach.slack_tolerance_pct if need(state.montecarlo).binding else None
    if tolerance := reach.risk_tolerance_pct or binds:
        yield f"You would have to be able to bear a fall of {tolerance:g}%, not {purchase.risk_tolerance_pct:g}%."
    if "short_stay" in reach.blocking_guards:
        yield f"You would have to stay {counted(_least_stay(guards), 'year')} or more."


def _down_payment_kept(reach: Reach, state: Assessment) -> str:
    """Why this price can be under the buyer's limit, which puts in all their cash."""
    if (share := state.buyer.profile.down_payment_pct) is not None:
        return f" with {share:g}% down"
    if state.buyer.profile.down is not None:
        return " with this down payment"
    ready = need(state.purchase).readiness
    limit = ready.highest if ready else None
    lower = limit and "cash" not in limit.limited_by and (reach.price or 0) < limit.round_price
    return " without putting more down" if lower else ""


def _lacks(financing: Financing) -> Iterator[str]:
    if financing.terms == "failed":
        yield "a larger down payment"
    if financing.cash == "failed":
        yield "more cash"
    if financing.stress_test == "failed":
        yield "more income"


def _least_stay(guards: tuple[Guard, ...]) -> float:
    return next(guard.conditions[0].threshold for guard in guards if guard.name == "short_stay")


def _leverage_needed(reach: Reach, leverage: float) -> str:
    """Under policy 1, leverage is the question."""
    needed = math.ceil(settle(100 * leverage)) / 100
    record = (
        f"reached that in {reach.months_reached} of the last {reach.months_judged} months"
        if reach.months_reached
        else f"has not reached that in the last {reach.months_judged} months; its best was {reach.highest_leverage:.2f}"
    )
    return f"On a perfect plateau you would get a BUY from a leverage of {needed:.2f}. Your segment {record}."
