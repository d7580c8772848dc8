"""The events that one decision gives rise to, given the buyer's last."""

from collections.abc import Sequence
from typing import NamedTuple

from hdis_shared.events import AlertRaised, BuyerEvent, Call, DecisionChanged, DecisionMade, Event, follow
from hdis_shared.model.assessment import need
from hdis_shared.model.rules.alerts import MESSAGES, AlertState, edges
from hdis_shared.model.week import Week


class Standing(NamedTuple):
    """Where a buyer stands after a decision."""

    call: Call
    lamps: AlertState | None


def announce(decided: BuyerEvent, last: Standing | None, weeks: Sequence[Week]) -> tuple[Standing, list[Event]]:
    state = decided.assessment
    decision = need(state.decision)
    previous = last.call.action if last else None
    changed = decision.action != previous
    call = follow(
        decided,
        Call,
        **decision.model_dump(include=set(Call.model_fields)),
        **state.model_dump(include={"as_of", "month", "segment", "area", "policy_hash"}),
        buyer=state.buyer.id,
        sequence=(last.call.sequence if last else 0) + changed,
    )
    lamps, alerts = edges(state, last.lamps if last else None, decided.policy)
    events: list[Event] = [follow(call, DecisionChanged, previous=previous)] if changed else []
    events += [follow(call, AlertRaised, alert=alert, message=MESSAGES[alert]) for alert in alerts]
    events.append(follow(decided, DecisionMade, weeks=weeks))
    return Standing(call, lamps), events
