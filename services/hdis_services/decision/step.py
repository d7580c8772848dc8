"""Writes `decision`: the table, then the guards, then staleness."""

from hdis_services.decision.guards import check_guards
from hdis_services.decision.reach import find_reach
from hdis_services.decision.table import Scores, conviction_gates, gates, match_row
from hdis_shared.base.frozen import settle
from hdis_shared.data.freshness import staleness_band
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.condition import Condition
from hdis_shared.model.decision import RANK, Action, Decision, Guard, is_buy
from hdis_shared.model.market import Level
from hdis_shared.policy.schema import Policy

STALE = "Needed data is so overdue that the action can be no more than WAIT."


def decide(assessment: Assessment, policy: Policy) -> Assessment:
    return assessment.write("decision", lambda state: _decision(state, policy))


def scores_of(state: Assessment) -> Scores:
    simulated = need(state.montecarlo)
    return Scores(
        probability=state.plateau.probability,
        leverage=state.leverage.score,
        p25=simulated.chosen.p25,
        binding=simulated.binding,
        tolerance=need(state.purchase).risk_tolerance_pct / 100,
        rms=need(state.regret).rms,
    )


def _decision(state: Assessment, policy: Policy) -> Decision:
    scores = scores_of(state)
    row, guards = match_row(scores, policy), check_guards(state, policy)
    failed = [guard for guard in guards if not guard.passed]
    band, freshness = staleness_band(state.signals.overdue_days, policy.staleness)

    action: Action = "PREPARE" if is_buy(row.action) and failed else row.action
    if band == "stale" and RANK[action] > RANK["WAIT"]:
        action = "WAIT"
    last = need(state.last_month.decision).action if state.last_month else None
    certainty = settle(freshness * (policy.confidence.stand_in_factor if _uses_stand_in(state) else 1.0))
    return Decision(
        action=action,
        row=row.number,
        table_action=row.action,
        failed_guards=tuple(guard.name for guard in failed),
        confidence=_confidence(certainty, action == last, policy),
        confidence_score=certainty,
        last_month_action=last,
        reasons=(*([STALE] if band == "stale" else []), row.reason, *(guard.reason for guard in failed)),
        gates=gates(scores, policy),
        guards=guards,
        what_would_change=() if state.brief else _unmet(state, scores, action, failed, policy),
        reach=find_reach(state, guards, policy),
    )


def _uses_stand_in(state: Assessment) -> bool:
    """Having neither price cuts nor their stand-in is no better than having the stand-in."""
    return state.signals.inventory.price_cut_pct is None or state.signals.rates.mortgage_series != "mortgage_rate"


def _confidence(certainty: float, repeated: bool, policy: Policy) -> Level:
    if certainty >= policy.confidence.high and repeated:
        return "high"
    return "medium" if certainty >= policy.confidence.medium else "low"


def _unmet(
    state: Assessment, scores: Scores, action: Action, failed: list[Guard], policy: Policy
) -> tuple[Condition, ...]:
    if is_buy(action):
        return tuple(gate for gate in conviction_gates(scores, policy) if not gate.met)
    plateau, wanted = state.plateau, list(gates(scores, policy))
    if not plateau.detected or not wanted[0].met:
        wanted += [c for name, on in plateau.components.items() if not on for c in plateau.checks[name]]
    # The plateau gate has just been spelled out as its components.
    wanted += [c for guard in failed if guard.name != "plateau_gate" for c in guard.conditions]
    return tuple(condition for condition in wanted if not condition.met)
