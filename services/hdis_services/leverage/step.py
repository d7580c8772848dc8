"""Writes `leverage`."""

from collections.abc import Mapping, Sequence

from hdis_shared.base.frozen import settle
from hdis_shared.model.market import Control, Leverage, Market, SegmentLeverage
from hdis_shared.model.signals import Signals
from hdis_shared.policy.schema import LeverageRules, Policy
from hdis_shared.rulebook import rulebook


def score_leverage(market: Market, policy: Policy) -> Market:
    scored = {segment: _segment(s.months, policy) for segment, s in market.signals.items()}
    return market.model_copy(update={"leverage": scored})


def leverage(signals: Signals, policy: Policy) -> Leverage:
    rules, sale_to_list = policy.leverage, signals.inventory.sale_to_list_pct
    parts = _parts(signals, rules)
    score = _score(parts, rules)
    return Leverage(
        score=score,
        control=_control(score, rules),
        parts={name: settle(part) for name, part in parts.items()},
        stand_in=_stands_in(signals),
        sale_to_list_pct=sale_to_list,
        **rulebook(policy).negotiating_range(score, sale_to_list, None).fields,
    )


def control_of(moi: float, sale_to_list_pct: float, days_on_market: float, rules: LeverageRules) -> Control:
    """Who has the upper hand in any place that has these three figures."""
    return _control(_score(_scaled(moi, _stand_in(sale_to_list_pct, rules), days_on_market, rules), rules), rules)


def _control(score: float, rules: LeverageRules) -> Control:
    return "seller_control" if score < rules.balanced else "balanced" if score < rules.buyer else "buyer_leverage"


def _segment(months: Sequence[Signals], policy: Policy) -> SegmentLeverage:
    rules = policy.leverage
    return SegmentLeverage(
        scores=tuple(_score(_parts(signals, rules), rules) for signals in months),
        current=leverage(months[-1], policy),
        previous=leverage(months[-2], policy) if len(months) > 1 else None,
    )


def _parts(signals: Signals, rules: LeverageRules) -> dict[str, float]:
    supply = signals.inventory
    counted = _line(supply.price_cut_pct, rules.price_cuts.zero, rules.price_cuts.one)
    cuts = _stand_in(supply.sale_to_list_pct, rules) if _stands_in(signals) else counted
    return _scaled(supply.moi, cuts, supply.days_on_market, rules)


def _scaled(moi: float | None, cuts: float, days: float | None, rules: LeverageRules) -> dict[str, float]:
    return {
        "inventory": _line(moi, rules.inventory.zero, rules.inventory.one),
        "price_cuts": cuts,
        "days_on_market": _line(days, rules.days_on_market.zero, rules.days_on_market.one),
    }


def _stand_in(sale_to_list_pct: float | None, rules: LeverageRules) -> float:
    return _line(sale_to_list_pct, rules.sale_to_list_zero, rules.sale_to_list_one)


def _stands_in(signals: Signals) -> bool:
    """Price cuts that went stale score 0. Switching to the stand-in could raise the score."""
    supply = signals.inventory
    return (
        supply.price_cut_pct is None and supply.sale_to_list_pct is not None and "price_cut_pct" not in signals.left_out
    )


def _score(parts: Mapping[str, float], rules: LeverageRules) -> float:
    return settle(sum(getattr(rules, name).weight * part for name, part in parts.items()))


def _line(value: float | None, zero: float, one: float) -> float:
    return 0.0 if value is None else min(1.0, max(0.0, (value - zero) / (one - zero)))
