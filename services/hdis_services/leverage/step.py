"""Writes `leverage`."""

from collections.abc import Sequence

from hdis_shared.model.base import settle
from hdis_shared.model.market import Leverage, Market, SegmentLeverage
from hdis_shared.model.signals import Signals
from hdis_shared.policy import LeverageRules, Policy
from hdis_shared.rules.negotiation import negotiating_range


def score_leverage(market: Market, policy: Policy) -> Market:
    scored = {segment: _segment(s.months, policy.leverage) for segment, s in market.signals.items()}
    return market.model_copy(update={"leverage": scored})


def leverage(signals: Signals, rules: LeverageRules) -> Leverage:
    supply = signals.inventory
    ramps = {"inventory": rules.inventory, "price_cuts": rules.price_cuts, "days_on_market": rules.days_on_market}
    values = {"inventory": supply.moi, "price_cuts": supply.price_cut_pct, "days_on_market": supply.days_on_market}
    parts = {name: _line(values[name], ramp.zero, ramp.one) for name, ramp in ramps.items()}
    # Price cuts that went stale score 0. Switching to the stand-in could raise the score.
    stand_in = (
        supply.price_cut_pct is None and supply.sale_to_list_pct is not None and "price_cut_pct" not in signals.left_out
    )
    if stand_in:
        parts["price_cuts"] = _line(supply.sale_to_list_pct, rules.sale_to_list_zero, rules.sale_to_list_one)
    score = settle(sum(ramp.weight * parts[name] for name, ramp in ramps.items()))
    low, middle, high = negotiating_range(score, rules)
    return Leverage(
        score=score,
        control="seller_control" if score < rules.balanced else "balanced" if score < rules.buyer else "buyer_leverage",
        parts={name: settle(part) for name, part in parts.items()},
        stand_in=stand_in,
        sale_to_list_pct=supply.sale_to_list_pct,
        range_low=low,
        range_middle=middle,
        range_high=high,
    )


def _segment(months: Sequence[Signals], rules: LeverageRules) -> SegmentLeverage:
    scored = [leverage(signals, rules) for signals in months]
    previous = scored[-2] if len(scored) > 1 else None
    return SegmentLeverage(scores=tuple(month.score for month in scored), current=scored[-1], previous=previous)


def _line(value: float | None, zero: float, one: float) -> float:
    return 0.0 if value is None else min(1.0, max(0.0, (value - zero) / (one - zero)))
