"""From each start, what each rule paid and whether the price then fell further."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, get_args

import numpy as np

from hdis.features.record.market_history import MarketHistory
from hdis.features.record.markets import policy_1
from hdis.features.record.markets.judged import JudgedMarket, lowest_ahead
from hdis.features.record.markets.model import (
    RULES,
    BuyingRule,
    Evidence,
    EvidenceSource,
    MarketScore,
    OddsGroup,
    RuleScore,
    Span,
)
from hdis.features.record.markets.odds import count_odds
from hdis.features.record.markets.risk import LibraryOn, score_risk
from hdis.features.record.yardstick import DEEP, HORIZON, MOVE, PATIENCE
from hdis_shared.base.dates import month_label
from hdis_shared.base.frozen import settle
from hdis_shared.data.dataset import Floats, Ints
from hdis_shared.model.assessment import need
from hdis_shared.model.turn import SIGNS
from hdis_shared.policy.loading import override
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook.turn import Flags


class Purchases(NamedTuple):
    """An entry for each start."""

    over_low: Floats
    waited: Ints
    further_fall: Floats
    finished: Flags


def score_markets(
    markets: Sequence[MarketHistory],
    policy: Policy,
    source: EvidenceSource,
    notes: Iterable[str],
    library_on: LibraryOn,
) -> Evidence:
    """The policy's own rules are scored with its numbers, and the other policy's with their defaults."""
    first, second = (override(policy, {"rules": rules}) for rules in (1, 2))
    all_judged = [JudgedMarket(market, need(second.turn)) for market in markets]
    starts = [_starts(judged) for judged in all_judged]
    monthly = all(market.step == 1 for market in markets)  # policy 1 has no quarterly form
    bought = [_purchases(judged, at, first if monthly else None) for judged, at in zip(all_judged, starts, strict=True)]
    falls = [_falls(judged, at) for judged, at in zip(all_judged, starts, strict=True)]
    return Evidence(
        source=source,
        sample=source == "sample",
        policy_hash=policy.hash,
        starts=sum(map(len, starts)),
        falls=sum(map(len, falls)),
        downturns=_spans(month for own in falls for fall in own for month in fall),
        rules={rule: _score(_joined(each[rule] for each in bought)) for rule in RULES},
        skipped_signs=tuple(sign for sign in SIGNS if any(sign in judged.skipped for judged in all_judged)),
        odds={like: count_odds(all_judged, like, source) for like in get_args(OddsGroup)},
        risk=score_risk(all_judged, library_on, second),
        markets=tuple(map(_market, all_judged, bought, falls)),
        notes=tuple(notes),
    )


def _starts(judged: JudgedMarket) -> Ints:
    months = judged.followed_by(PATIENCE)
    return months[judged.turns.fall[months] <= -MOVE]


def _purchases(judged: JudgedMarket, starts: Ints, first_policy: Policy | None) -> dict[BuyingRule, Purchases]:
    price = judged.price
    months, low = np.arange(price.size), lowest_ahead(price, PATIENCE + 1)[starts]

    def following(allowed: Flags) -> Purchases:
        next_allowed = np.minimum.accumulate(np.where(allowed, months, price.size + PATIENCE)[::-1])[::-1]
        buys = np.minimum(next_allowed[starts], starts + PATIENCE)
        return Purchases(price[buys] / low - 1, buys - starts, judged.further_fall[buys], buys + HORIZON < price.size)

    none = Purchases._make(values[:0] for values in following(judged.priced))
    return {
        "turn": following(judged.may_buy),
        "at_once": following(judged.priced),
        "never": following(np.zeros(price.size, np.bool_)),
        "policy_1": following(policy_1.passes(judged, first_policy)) if first_policy else none,
    }


def _joined(parts: Iterable[Purchases]) -> Purchases:
    return Purchases._make(map(np.concatenate, zip(*parts, strict=True)))


def _score(purchases: Purchases) -> RuleScore:
    def mean(values: Floats | Ints | Flags) -> float | None:
        return settle(values.sum() / values.size) if values.size else None

    bought = purchases.waited < PATIENCE
    further = purchases.further_fall[bought]
    return RuleScore(
        over_low=mean(purchases.over_low),
        months_waited=mean(purchases.waited),
        bought=mean(bought),
        fell_5=mean(further < -MOVE),
        fell_10=mean(further < -DEEP),
        unfinished=int(np.count_nonzero(bought & ~purchases.finished)),
    )


def _falls(judged: JudgedMarket, starts: Ints) -> list[range]:
    """The months from the first start to the last, in each correction that has any."""
    groups = np.split(judged.history.first + starts, np.flatnonzero(np.diff(judged.spell[starts])) + 1)
    return [range(group[0], group[-1] + 1) for group in groups if group.size]


def _spans(months: Iterable[int]) -> tuple[Span, ...]:
    """Each run of consecutive months."""
    known = set(months)
    firsts, lasts = (sorted(month for month in known if month + step not in known) for step in (-1, 1))
    return tuple(Span(first=month_label(a), last=month_label(b)) for a, b in zip(firsts, lasts, strict=True))


def _market(judged: JudgedMarket, bought: dict[BuyingRule, Purchases], falls: Sequence[range]) -> MarketScore:
    history = judged.history
    return MarketScore(
        name=history.name,
        first_month=month_label(history.first),
        last_month=month_label(history.last),
        starts=bought["turn"].waited.size,
        falls=len(falls),
        skipped_signs=judged.skipped,
        rules={rule: _score(purchases) for rule, purchases in bought.items()},
        open=_spans((history.first + np.flatnonzero(judged.turns.open)).tolist()),
        price=judged.price.tolist(),
    )
