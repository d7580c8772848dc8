"""A decision as the terminal shows it, and as JSON."""

import textwrap
from collections.abc import Iterator

from hdis_shared.base.text import printable
from hdis_shared.data.series import AREA_LABELS, SEGMENT_LABELS
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import is_buy
from hdis_shared.wording.conditions import condition_text
from hdis_shared.wording.formats import month_name, percent
from hdis_shared.wording.labels import COMPONENT_WORDS
from hdis_shared.wording.notices import SYNTHETIC, data_warnings, stale_warning

WIDTH = 100


def as_json(state: Assessment) -> str:
    return state.model_dump_json(indent=2, exclude={"last_month", "brief"})


def headline(state: Assessment) -> str:
    decision = need(state.decision)
    return (
        f"{decision.action} (row {decision.row}, {decision.confidence} confidence): "
        f"{SEGMENT_LABELS[state.segment]} in {AREA_LABELS[state.area]}, "
        f"{month_name(state.month)} figures, as of {state.as_of}"
    )


def as_text(state: Assessment) -> str:
    decision = need(state.decision)
    top = [stale_warning(state.data), SYNTHETIC if state.data.sample else None, headline(state)]
    lines = [line for line in top if line]
    reach = [decision.reach.summary] if decision.reach and not is_buy(decision.action) else []
    assumed = need(state.purchase).assumed
    sections = {
        "Why": list(_why(state)),
        "Where things stand": list(_scores(state)),
        "What would change the call": [*reach, *map(condition_text, decision.what_would_change)],
        "Assumed (set your own with `hdis init`)": ["; ".join(assumed.values())] * bool(assumed),
        "About the data": data_warnings(state.data),
    }
    for title, items in sections.items():
        if items:
            lines += ["", title]
            lines += [
                textwrap.fill(printable(i), WIDTH, initial_indent="  - ", subsequent_indent="    ") for i in items
            ]
    return "\n".join(
        [*lines, "", f"Policy {printable(state.policy_version)} ({state.policy_hash}). Not financial advice."]
    )


def _why(state: Assessment) -> Iterator[str]:
    decision = need(state.decision)
    if decision.table_action != decision.action:
        stopped = ", ".join(decision.failed_guards)
        yield f"The table alone says {decision.table_action}. Stopped by: {stopped}."
    guards = {guard.reason: guard.name for guard in decision.guards}
    for reason in decision.reasons:
        yield f"Guard {guards[reason]} fails. {reason}" if reason in guards else reason


def _scores(state: Assessment) -> Iterator[str]:
    plateau, leverage, simulated = state.plateau, state.leverage, need(state.montecarlo)
    purchase, regret = need(state.purchase), need(state.regret)
    signs = [COMPONENT_WORDS[name] for name, on in plateau.components.items() if on]
    yield (
        f"Plateau score {plateau.probability:.2f}, {plateau.status}, streak {plateau.streak_months}. "
        f"{len(signs)} of 5 signs{': ' if signs else ''}{', '.join(signs)}."
    )
    ratio = (
        f"homes sold at {leverage.sale_to_list_pct:g}% of asking" if leverage.sale_to_list_pct else "no sale-to-list"
    )
    yield (
        f"Leverage {leverage.score:.2f}, {_plain(leverage.control)}. Rule of thumb: {leverage.range_low:.0%} to "
        f"{leverage.range_high:.0%} off; {ratio}{' (a stand-in for price cuts)' if leverage.stand_in else ''}."
    )
    yield (
        f"Downside over {simulated.months} months, one outcome in four: {percent(simulated.baseline.p25)} "
        f"or worse (baseline), {percent(simulated.stress.p25)} (stress). Worst fall on record: "
        f"{percent(simulated.worst_fall_on_record)}. The {simulated.risk_model} model "
        f"{'can veto a purchase' if simulated.binding else 'is not binding yet'}."
    )
    yield f"Regret balance {regret.rms:+.2f} (below zero, buying early is the greater regret)."
    checks = purchase.financing
    yield f"Financing: loan terms {checks.terms}; cash to close {checks.cash}; stress test {checks.stress_test}."
    regime = state.regime
    origin = "model-labelled" if regime.source == "model" else "; ".join(filter(None, ("from rules", regime.reason)))
    yield f"Regime: {_plain(regime.regime)}, {_plain(regime.cycle_stage)} ({origin})."
    phases = ", ".join(f"{name} {segment.phase}" for name, segment in state.segments.items())
    yield f"Segments: {phases}. Focus on: {state.focus}."


def _plain(label: str) -> str:
    return label.replace("_", " ")
