"""Other ways to choose a month, scored beside the policy."""

from collections.abc import Sequence
from itertools import pairwise

from hdis.features.record.backtest.model import BacktestMonth, Strategy
from hdis.features.record.backtest.walk import Walk
from hdis.pipeline import assess_buyer
from hdis_services.plateau import assess_plateau
from hdis_shared.base.dates import parse_month
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Action, is_buy
from hdis_shared.policy.loading import override
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook import rulebook


def any_rise_actions(done: Walk, policy: Policy) -> list[Action]:
    """The switch changes no signal, so the same judgements go through the later steps again."""
    if rulebook(policy).counts_any_rise:
        return list(done.actions.values())
    lenient = override(policy, {"plateau": {"count_any_rise": True}})
    return [
        need(assess_buyer(assess_plateau(market, lenient), state.buyer, lenient, brief=True).decision).action
        for market, state in zip(done.markets, done.states, strict=True)
    ]


def first_up_months(states: Sequence[Assessment]) -> list[str]:
    """Each rise that follows a month with none, as the prices stood then."""
    return [
        now.month
        for before, now in pairwise(states)
        if parse_month(now.month) - parse_month(before.month) == 1
        and before.signals.momentum.month_change <= 0 < now.signals.momentum.month_change
    ]


def buys_by_strategy(months: Sequence[BacktestMonth], states: Sequence[Assessment]) -> dict[Strategy, list[str]]:
    opened: dict[Strategy, list[str]] = {"turn": [month.month for month in months if month.turn == "open"]}
    return {
        "policy": [month.month for month in months if is_buy(month.action)],
        **(opened if months[0].turn else {}),
        "no_guards": [month.month for month in months if is_buy(month.table_action)],
        "any_rise": [month.month for month in months if is_buy(month.any_rise_action)],
        "first_up_month": first_up_months(states),
        "always_buy": [month.month for month in months],
        "always_wait": [],
    }
