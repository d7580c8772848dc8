"""One buyer's backtest, from the walk to the summary."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from typing import Literal

from hdis.features.call.decide import Situation
from hdis.features.record.backtest.calibration import calibration
from hdis.features.record.backtest.hindsight import Hindsight, hindsight
from hdis.features.record.backtest.mistakes import mistakes
from hdis.features.record.backtest.model import OWN_GUARDS, Backtest, BacktestMonth, Sequel, Summary
from hdis.features.record.backtest.rivals import any_rise_actions, buys_by_strategy
from hdis.features.record.backtest.score import Scorer, stopped_by_guards
from hdis.features.record.backtest.sensitivity import sensitivity
from hdis.features.record.backtest.stability import stability
from hdis.features.record.backtest.walk import Walk, walk
from hdis.pipeline import Pipeline
from hdis_shared.base.dates import month_label, parse_month
from hdis_shared.base.formats import month_name
from hdis_shared.buyers.profile import Buyer
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Action, is_buy
from hdis_shared.mortgage.rules import first_day
from hdis_shared.policy.schema import Policy

Study = Literal["calibration", "stability", "sensitivity"]


def run_backtest(pipeline: Pipeline, buyer: Buyer, until: date, *, studies: Collection[Study] = ()) -> Backtest:
    """Raises UserError if no month up to `until` can be judged."""
    policy, done = pipeline.policy, walk(pipeline, buyer, until)
    later = hindsight(pipeline, done.states[-1], until)
    scorer = Scorer.of(list(done.actions), later)
    months = tuple(
        _month(state, lenient, scorer.sequels[state.month])
        for state, lenient in zip(done.states, any_rise_actions(done, policy), strict=True)
    )
    return Backtest(
        until=until,
        segment=buyer.profile.segment,
        area=buyer.profile.area,
        figures_area=done.states[-1].figures_area,
        buyer=buyer,
        sample=pipeline.sample,
        policy_version=policy.version,
        policy_hash=policy.hash,
        rules=policy.rules,
        summary=_summary(months, done, scorer, later, policy),
        mistakes=mistakes(done.states, later),
        months=months,
        calibration=calibration(done, later, policy) if "calibration" in studies else None,
        stability=stability(pipeline, buyer, until, done.actions) if "stability" in studies else None,
        sensitivity=sensitivity(pipeline, buyer, until, done.actions, scorer) if "sensitivity" in studies else None,
    )


def _month(state: Assessment, any_rise_action: Action, sequel: Sequel) -> BacktestMonth:
    decision, plateau = need(state.decision), state.plateau
    only_own = is_buy(decision.table_action) and set(decision.failed_guards) <= set(OWN_GUARDS)
    return BacktestMonth(
        **dict(sequel),
        month=state.month,
        judged_on=state.as_of,
        action=decision.action,
        table_action=decision.table_action,
        any_rise_action=any_rise_action,
        row=decision.row,
        failed_guards=decision.failed_guards,
        probability=plateau.probability,
        points=plateau.points,
        detected=plateau.detected,
        leverage=state.leverage.score,
        rms=need(state.regret).rms,
        revised=state.data.revised,
        turn=state.turn.state if state.turn else None,
        signs=state.turn.signs.held if state.turn else None,
        blocked_by=decision.failed_guards if only_own else (),
    )


def _summary(months: Sequence[BacktestMonth], done: Walk, scorer: Scorer, later: Hindsight, policy: Policy) -> Summary:
    scores = {name: scorer.score(buys) for name, buys in buys_by_strategy(months, done.states).items()}
    return Summary(
        **dict(scores["policy"]),
        first_month=months[0].month,
        last_month=months[-1].month,
        months=len(months),
        revised_months=sum(month.revised for month in months),
        open_months=sum(month.outcome == "open" for month in months),
        outcome_vintage=later.vintage,
        troughs=scorer.troughs,
        strategies=scores,
        guards=stopped_by_guards(months),
        not_judged=_not_judged(done),
        notes=tuple(_notes(months, done, policy)),
    )


def _not_judged(done: Walk) -> dict[str, str]:
    judged = done.actions
    span = range(parse_month(min(judged)), parse_month(max([*judged, *done.refused])) + 1)
    absent = "Its price or its sales figures are not stored."
    return {month: done.refused.get(month, absent) for month in map(month_label, span) if month not in judged}


def _notes(months: Sequence[BacktestMonth], done: Walk, policy: Policy) -> Iterator[str]:
    first = months[0].month
    why = ""
    if policy.least_compared_months or any(month < first for month in done.refused):
        history = f"{policy.history.price_months} months of prices and {policy.history.activity_months} of sales"
        why = f" It needs {history} and listings."
    yield f"The record starts in {month_name(first)}, the first month that can be judged.{why}"
    if early := sum(month.judged_on < first_day() for month in months):
        yield f"The mortgage rules on record start on {first_day()}; they stand in for the first {early} months."
    if unpriced := sum(month.price is None for month in months):
        yield f"The newest edition of the prices lacks {unpriced} of the months, so those are not scored."
    if done.states[0].buyer.profile.price is not None:
        yield "The profile's price and other amounts are held the same in every month."


def backtest(case: Situation, studies: Collection[Study] = ()) -> Backtest:
    """Nothing is recorded. Raises UserError if no month up to the situation's day can be judged."""
    case.prepare()
    return run_backtest(case.pipeline, case.buyer, case.as_of, studies=studies)
