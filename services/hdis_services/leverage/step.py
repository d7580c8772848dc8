"""Writes `leverage`."""

from collections.abc import Mapping, Sequence

from hdis_shared.base.frozen import settle
from hdis_shared.model.market import Control, Leverage, Market, SegmentLeverage
from hdis_shared.model.signals import Signals
from hdis_shared.policy.schema import LeveragePolicy, Policy
from hdis_shared.rulebook import rulebook


def score_leverage(market: Market, policy: Policy) -> Market:
    scored = {segment: _segment(s.months, policy) for segment, s in market.signals.items()}
    return market.model_copy(update={"leverage": scored})


def leverage(signals: Signals, policy: Policy) -> Leverage:
    method, sale_to_list = policy.leverage, signals.inventory.sale_to_list_pct
    parts = _parts(signals, method)
    score = _score(parts, method)
    return Leverage(
        score=score,
        control=_control(score, method),
        parts={name: settle(part) for name, part in parts.items()},
        stand_in=_stands_in(signals),
        sale_to_list_pct=sale_to_list,
        **rulebook(policy).negotiating_range(score, sale_to_list, None).fields,
    )


def control_of(moi: float, sale_to_list_pct: float, days_on_market: float, method: LeveragePolicy) -> Control:
    """Who has the upper hand in any place that has these three figures."""
    return _control(_score(_scaled(moi, _stand_in(sale_to_list_pct, method), days_on_market, method), method), method)


def _control(score: float, method: LeveragePolicy) -> Control:
    return "seller_control" if score < method.balanced else "balanced" if score < method.buyer else "buyer_leverage"


def _segment(months: Sequence[Signals], policy: Policy) -> SegmentLeverage:
    method = policy.leverage
    return SegmentLeverage(
        scores=tuple(_score(_parts(signals, method), method) for signals in months),
        current=leverage(months[-1], policy),
        previous=leverage(months[-2], policy) if len(months) > 1 else None,
    )


def _parts(signals: Signals, method: LeveragePolicy) -> dict[str, float]:
    supply = signals.inventory
    counted = _line(supply.price_cut_pct, method.price_cuts.zero, method.price_cuts.one)
    cuts = _stand_in(supply.sale_to_list_pct, method) if _stands_in(signals) else counted
    return _scaled(supply.moi, cuts, supply.days_on_market, method)


def _scaled(moi: float | None, cuts: float, days: float | None, method: LeveragePolicy) -> dict[str, float]:
    return {
        "inventory": _line(moi, method.inventory.zero, method.inventory.one),
        "price_cuts": cuts,
        "days_on_market": _line(days, method.days_on_market.zero, method.days_on_market.one),
    }


def _stand_in(sale_to_list_pct: float | None, method: LeveragePolicy) -> float:
    return _line(sale_to_list_pct, method.sale_to_list_zero, method.sale_to_list_one)


def _stands_in(signals: Signals) -> bool:
    """Price cuts that went stale score 0. Switching to the stand-in could raise the score."""
    supply = signals.inventory
    return (
        supply.price_cut_pct is None and supply.sale_to_list_pct is not None and "price_cut_pct" not in signals.left_out
    )


def _score(parts: Mapping[str, float], method: LeveragePolicy) -> float:
    return settle(sum(getattr(method, name).weight * part for name, part in parts.items()))


def _line(value: float | None, zero: float, one: float) -> float:
    return 0.0 if value is None else min(1.0, max(0.0, (value - zero) / (one - zero)))
