"""What a reader must know before trusting a call."""

from collections.abc import Iterable, Iterator

from hdis_shared.base.formats import counted, listed
from hdis_shared.data.health import Data, Freshness, Gap
from hdis_shared.data.series import ACTIVITY, SERIES
from hdis_shared.policy.schema import Policy, RulebookNumber
from hdis_shared.wording.clauses import month_spans, period_name, sentence

SYNTHETIC = "SYNTHETIC SAMPLE DATA: not the real market."


def stale_warning(data: Data) -> str | None:
    """The line that comes first in any output when a needed series is too old to act on, or supply is not known."""
    late = "; ".join(clause for clause, _ in _late(too_old(data)))
    if data.supply_known:
        return f"Stale data: {late}. Until it is updated, the call is to wait." if late else None
    unknown = f"Supply is not known: {missing_figures(data.gaps)}."
    if late:
        return f"Stale data: {late}. {unknown} Until both are put right, the call is to wait."
    return f"{unknown} Until they are added, the call is to wait."


def too_old(data: Data) -> list[Freshness]:
    """While supply is not known, that says all there is to say of sales and listings."""
    return [s for s in data.freshness if s.series in data.stale and (data.supply_known or s.series not in ACTIVITY)]


def as_last_known(title: str, data: Data) -> str:
    return f"{title}, when last known" if too_old(data) else title


def missing_figures(gaps: Iterable[Gap]) -> str:
    """A clause."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for gap in gaps:
        groups.setdefault(gap.series, []).append(gap.month)
    each = (f"the {listed(SERIES[s].label for s in series)} for {month_spans(when)}" for series, when in groups.items())
    return f"{', and '.join(each)} are missing"


def rules_changed(before: RulebookNumber, now: RulebookNumber) -> str:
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
    left_out = [state for state in data.freshness if state.series in data.left_out]
    warned = (state for state in data.freshness if state.band == "warning" and state not in left_out)
    lines = [sentence(clause) for clause, _ in _late(warned)]
    lines += [
        sentence(f"{clause}, so {'they are' if plural else 'it is'} left out")
        for clause, plural in _late(state for state in left_out if state.band == "stale")
    ]
    lines += [_late_arrival(state.series) for state in left_out if state.band != "stale"]
    lines += [f"The {feed.feed} feed is down; stored data is used." for feed in data.feeds if feed.breaker != "closed"]
    if data.gaps and data.supply_known:
        lines.append(
            sentence(f"{missing_figures(data.gaps)}, so only months that are stored in both years are compared")
        )
    if data.revised:
        lines.append("Prices are revised: they come from an edition published after this date.")
    return [*lines, *data.notes]


def _late_arrival(series: str) -> str:
    return f"The {SERIES[series].label} figure was overdue when this month was judged; it counts again next month."


def _late(states: Iterable[Freshness]) -> Iterator[tuple[str, bool]]:
    """A clause for each group of series that are equally late, and whether its subject is plural."""
    groups: dict[str, list[str]] = {}
    for state in states:
        groups.setdefault(_overdue(state), []).append(state.series)
    for overdue, names in groups.items():
        plural = len(names) > 1 or names[0] in ACTIVITY
        yield f"the {listed(SERIES[name].label for name in names)} {'are' if plural else 'is'} {overdue}", plural


def _overdue(state: Freshness) -> str:
    days = state.overdue_days
    span = counted(days // 30, "month") if days >= 60 else counted(days, "day")
    return f"{span} overdue (last: {period_name(state.last)})"
