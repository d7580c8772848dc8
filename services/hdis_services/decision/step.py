"""Writes `decision`: the table, then the guards, then staleness."""

from hdis_services.decision.guards import check_guards
from hdis_services.decision.reach import find_reach
from hdis_services.decision.table import Scores, conviction_gates, felt, gates, match_row
from hdis_shared.base.frozen import settle
from hdis_shared.data.health import Lateness
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.condition import Condition
from hdis_shared.model.decision import RANK, Action, Decision, Guard, is_buy
from hdis_shared.model.market import Level
from hdis_shared.policy.freshness import staleness_band
from hdis_shared.policy.schema import Policy, RulebookNumber
from hdis_shared.rulebook import rulebook
from hdis_shared.wording.clauses import sentence
from hdis_shared.wording.notices import rules_changed, too_old
from hdis_shared.wording.reasons import STALE
from hdis_shared.wording.turn import SUPPLY_UNKNOWN


def decide(assessment: Assessment, policy: Policy) -> Assessment:
    return assessment.write("decision", lambda state: _decision(state, policy))


def after(previous: RulebookNumber | None, assessment: Assessment) -> Assessment:
    """A decision that follows one made under `previous` rules. If they were other rules, it says so."""
    if previous is None or previous == assessment.rules:
        return assessment
    decision = need(assessment.decision)
    said = decision.model_copy(update={"reasons": (*decision.reasons, rules_changed(previous, assessment.rules))})
    return assessment.model_copy(update={"previous_rules": previous, "decision": said})


def scores_of(state: Assessment) -> Scores:
    simulated, purchase = need(state.montecarlo), need(state.purchase)
    return Scores(
        probability=state.plateau.probability,
        leverage=state.leverage.score,
        p25=felt(simulated.downside, purchase),
        binding=simulated.binding,
        tolerance=purchase.risk_tolerance_pct / 100,
        rms=need(state.regret).rms,
        turn_open=bool(state.turn and state.turn.open),
        break_even=purchase.break_even_yearly_change,
        owner=purchase.sale is not None,
    )


def _decision(state: Assessment, policy: Policy) -> Decision:
    scores = scores_of(state)
    row, guards = match_row(scores, policy), check_guards(state, policy)
    failed = [guard for guard in guards if not guard.passed]
    band, freshness = staleness_band(state.signals.overdue_days, policy.staleness)

    action: Action = "PREPARE" if is_buy(row.action) and failed else row.action
    if (band == "stale" and RANK[action] > RANK["WAIT"]) or not state.signals.supply_known:
        action = "WAIT"
    freshness = freshness if state.signals.supply_known else 0.0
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
        reasons=(*_data_reasons(state, band), *rulebook(policy).reasons(row.number, failed, state)),
        gates=gates(scores, policy),
        guards=guards,
        what_would_change=() if state.brief else _unmet(state, scores, action, failed, policy),
        reach=find_reach(state, guards, policy),
    )


def _data_reasons(state: Assessment, band: Lateness) -> list[str]:
    if state.signals.supply_known:
        return [STALE] if band == "stale" else []
    return [sentence(SUPPLY_UNKNOWN), *([STALE] if too_old(state.data) else [])]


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
    spelled_out = ("plateau_gate", *rulebook(policy).lifted_guards)
    # The plateau gate is given as its components, unless the turn will lift it anyway.
    if not wanted[0].met or not (plateau.detected or "plateau_gate" in rulebook(policy).lifted_guards):
        wanted += [c for name, on in plateau.components.items() if not on for c in plateau.checks[name]]
    wanted += [c for guard in failed if guard.name not in spelled_out for c in guard.conditions]
    return tuple(condition for condition in wanted if not condition.met)
