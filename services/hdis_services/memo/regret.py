"""Which mistake would hurt more, and how that has moved."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from hdis_services.memo.content import Item, Section, section
from hdis_services.memo.figures import balance, roughly
from hdis_shared.base.dates import week_ending
from hdis_shared.base.frozen import settle
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Position, Regret, is_buy
from hdis_shared.model.week import Week
from hdis_shared.policy.schema import Policy
from hdis_shared.wording.formats import capital, day_name, listed

_POSITIONS: dict[Position, str] = {
    "late_decline": "buying early is the greater regret",
    "decision_zone": "the two regrets are about even",
    "post_plateau": "waiting is the greater regret",
}
_PARTS = {
    "downside": "the possible loss",
    "extra_cost": "the extra cost of owning",
    "lost_discount": "the discount you could lose",
    "rent": "the rent paid meanwhile",
    "missed_gain": "the allowance for being late",
}
_CAUSES_SHOWN = 2


def regret_balance(state: Assessment, weeks: Sequence[Week], policy: Policy) -> Section:
    regret, decision = need(state.regret), need(state.decision)
    now = (
        f"{balance(regret.rms)} on a scale of -1 to +1: {_POSITIONS[regret.position]}. Weighed by your temperament, "
        f"buying early risks {roughly(regret.buy)} and waiting {roughly(regret.wait)}."
    )
    items: list[Item | str] = [Item(lead="Now", text=now), *_history(state, weeks, policy)]
    if regret.position == "post_plateau" and not is_buy(decision.action):
        items.append(f"Regret favours acting, but {_gate(state)} blocks it. Risk comes before regret.")
    return section("Regret balance", items)


def _history(state: Assessment, weeks: Sequence[Week], policy: Policy) -> Iterator[Item]:
    if not weeks:
        yield Item(lead="Last week", text="Not on record, so there is no trend yet.")
        return
    regret, last = need(state.regret), weeks[-1]
    adjacent = week_ending(state.as_of) - last.week_ending == timedelta(weeks=1)
    drift = round(regret.rms, 2) - round(weeks[0].regret.rms, 2)
    trend = "level" if not drift else "toward acting" if drift > 0 else "toward waiting"
    steps = ", ".join(balance(week.regret.rms) for week in weeks)
    yield Item(
        lead="Last week" if adjacent else f"Week ending {day_name(last.week_ending)}",
        text=f"{balance(last.regret.rms)}. Four-week trend: {trend} ({steps}, now {balance(regret.rms)}).",
    )
    if abs(settle(regret.rms - last.regret.rms)) >= policy.memo.regret_move:
        yield Item(lead="Why it moved", text=_causes(regret, last.regret))


def _causes(now: Regret, before: Regret) -> str:
    """The largest changes that pushed the balance the way it went."""
    toward_acting = now.rms > before.rms
    moves = {name: dollars - before.parts.get(name, 0.0) for name, dollars in now.parts.items() if name in _PARTS}
    pushed = [
        name
        for name, move in moves.items()
        if abs(move) >= 100 and (move < 0 if name in {"downside", "extra_cost"} else move > 0) == toward_acting
    ]
    largest = sorted(pushed, key=lambda name: -abs(moves[name]))[:_CAUSES_SHOWN]
    causes = [
        f"{_PARTS[name]} {'rose' if moves[name] > 0 else 'fell'} by {roughly(abs(moves[name]))}" for name in largest
    ]
    if any(a and b and a != b for a, b in zip(_weights(now), _weights(before), strict=True)):
        causes.append("the weight that your profile gives each side changed")
    return f"{capital(listed(causes))}." if causes else "Several small amounts changed."


def _weights(regret: Regret) -> tuple[float, ...]:
    """A week keeps no profile, but its totals give the weights away. A side with no dollars gives 0."""
    parts = regret.parts
    buy = parts["downside"] + parts["extra_cost"] * regret.stress_weight
    wait = parts["lost_discount"] + parts["rent"] + parts["missed_gain"]
    return tuple(round(x, 2) for x in (regret.buy / (buy or 1), regret.wait / (wait or 1), regret.stress_weight))


def _gate(state: Assessment) -> str:
    if state.data.stale:
        return "stale data"
    table = {1: "the plateau score", 2: "your limit on the downside", 3: "low buyer leverage"}
    return table.get(need(state.decision).row, "a safety check")
