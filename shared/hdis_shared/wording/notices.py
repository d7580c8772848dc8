"""What a reader must know before trusting a call."""

from hdis_shared.data.series import ACTIVITY, SERIES
from hdis_shared.model.data import Data, Freshness
from hdis_shared.policy.schema import Policy, Rules
from hdis_shared.wording.clauses import period_name
from hdis_shared.wording.formats import counted, listed

SYNTHETIC = "SYNTHETIC SAMPLE DATA: not the real market."


def stale_warning(data: Data) -> str | None:
    """The line that comes first in any output when a needed series is too old to act on."""
    groups: dict[tuple[bool, str], list[str]] = {}
    for state in (state for state in data.freshness if state.series in data.stale):
        groups.setdefault((state.series in ACTIVITY, _overdue(state)), []).append(SERIES[state.series].label)
    late = [
        f"{listed(labels)} are {overdue}" if plural else f"the {' and the '.join(labels)} {_be(labels)} {overdue}"
        for (plural, overdue), labels in groups.items()
    ]
    return f"Stale data: {'; '.join(late)}. Until it is updated, the call is to wait." if late else None


def rules_changed(before: Rules, now: Rules) -> str:
    return (
        f"The rules have changed since your last call (from policy {before} to policy {now}), "
        "so the call can differ even where the market has not moved."
    )


def unread_keys(policy: Policy) -> list[str]:
    if not policy.unread:
        return []
    effect = "it has" if len(policy.unread) == 1 else "they have"
    return [f"Policy {policy.rules} does not read {listed(policy.unread)} in your policy file, so {effect} no effect."]


def data_warnings(data: Data) -> list[str]:
    """Everything else that a reader should know about the data."""
    lines = []
    for state in data.freshness:
        late = f"The {SERIES[state.series].label} figure is {_overdue(state)}"
        if state.series in data.left_out:
            lines.append(f"{late}, so it earns no points." if state.band == "stale" else _late_arrival(state.series))
        elif state.band == "warning":
            lines.append(f"{late}.")
    lines += [f"The {feed.feed} feed is down; stored data is used." for feed in data.feeds if feed.breaker != "closed"]
    if data.revised:
        lines.append("Prices are revised: they come from an edition published after this date.")
    return [*lines, *data.notes]


def _late_arrival(series: str) -> str:
    return f"The {SERIES[series].label} figure was overdue when this month was judged; it counts again next month."


def _be(subjects: list[str]) -> str:
    return "is" if len(subjects) == 1 else "are"


def _overdue(state: Freshness) -> str:
    days = state.overdue_days
    span = counted(days // 30, "month") if days >= 60 else counted(days, "day")
    return f"{span} overdue (last: {period_name(state.last)})"
