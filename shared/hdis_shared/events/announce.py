"""The events that one decision gives rise to, given the buyer's last."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from hdis_shared.events import (
    AlertRaised,
    BuyerEvent,
    Call,
    DataFresh,
    DataStale,
    DecisionChanged,
    DecisionMade,
    Event,
    follow,
)
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Guard
from hdis_shared.model.week import Week
from hdis_shared.rulebook.alerts import AlertState, edges
from hdis_shared.wording.notices import stale_warning
from hdis_shared.wording.reasons import ALERT_WORDS

C = TypeVar("C", bound=Call)


class Announced(NamedTuple):
    """Where a buyer stands after a decision."""

    call: Call
    alert_state: AlertState | None


def told(state: Assessment) -> dict[str, Any]:
    """The facts of a decision that its public call carries."""
    return {
        **need(state.decision).model_dump(include={"action", "row", "table_action", "failed_guards", "confidence"}),
        **state.model_dump(include={"as_of", "month", "segment", "area", "policy_hash"}),
        "buyer": state.buyer.id,
        "turn": state.turn and state.turn.state,
    }


def without_finances(call: C, guards: Sequence[Guard]) -> C:
    """Anyone on the machine can read a public call, so it does not say whether the buyer could get a mortgage."""
    private = {guard.reason for guard in guards if guard.name == "financing"}
    failed = tuple(name for name in call.failed_guards if name != "financing")
    return call.model_copy(
        update={"failed_guards": failed, "reasons": tuple(r for r in call.reasons if r not in private)}
    )


def announce(decided: BuyerEvent, last: Announced | None, weeks: Sequence[Week]) -> tuple[Announced, list[Event]]:
    state = decided.assessment
    decision = need(state.decision)
    previous = last.call.action if last else None
    changed = decision.action != previous
    sequence = (last.call.sequence if last else 0) + changed
    call = follow(decided, Call, **told(state), reasons=decision.reasons, sequence=sequence)
    alert_state, alerts = edges(state, last.alert_state if last else None, decided.policy)
    events: list[Event] = [follow(call, DecisionChanged, previous=previous)] if changed else []
    events += [follow(call, AlertRaised, alert=alert, message=ALERT_WORDS[state.rules][alert]) for alert in alerts]
    events.append(follow(decided, DecisionMade, weeks=weeks))
    return Announced(call, alert_state), events


def staleness(decided: BuyerEvent, was_stale: bool) -> list[Event]:
    data, buyer = decided.assessment.data, decided.assessment.buyer.id
    if data.stale and not was_stale:
        return [follow(decided, DataStale, buyer=buyer, series=data.stale, message=stale_warning(data))]
    return [follow(decided, DataFresh, buyer=buyer)] if was_stale and not data.stale else []
