"""From one area's market to one buyer's view of it."""

from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.series import Segment
from hdis_shared.model.assessment import Assessment, History, SegmentSummary, need
from hdis_shared.model.market import Leverage, Market
from hdis_shared.model.turn import SIGNS
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook import rulebook
from hdis_shared.rulebook.market_guards import months_since_plateau
from hdis_shared.wording.notices import unread_keys


def history(market: Market, segment: Segment) -> History:
    signals, plateaus = market.signals[segment].months, need(market.plateau).segments[segment].months
    turns = [s.turn for s in signals if s.turn]
    return History(
        month=tuple(p.month for p in plateaus),
        components={name: tuple(p.components[name] for p in plateaus) for name in plateaus[-1].components},
        probability=tuple(p.probability for p in plateaus),
        detected=tuple(p.detected for p in plateaus),
        streak_months=tuple(p.streak_months for p in plateaus),
        status=tuple(p.status for p in plateaus),
        leverage=need(market.leverage)[segment].scores,
        price=tuple(s.momentum.price for s in signals),
        month_change=tuple(s.momentum.month_change for s in signals),
        slope=tuple(s.momentum.slope for s in signals),
        moi=tuple(s.inventory.moi for s in signals),
        moi_change=tuple(s.inventory.moi_change for s in signals),
        policy_rate=tuple(s.rates.policy_rate for s in signals),
        mortgage_rate=tuple(s.rates.mortgage_rate for s in signals),
        affordability_z=tuple(s.affordability.z for s in signals),
        listings_year_change=tuple(s.inventory.listings_year_change for s in signals),
        turn=tuple(turn.state for turn in turns),
        signs={name: tuple(turn.signs.held[name] for turn in turns) for name in SIGNS if turns},
    )


def _summary(market: Market, segment: Segment) -> SegmentSummary:
    turn = market.signals[segment].months[-1].turn
    return SegmentSummary(
        **dict(need(market.plateau).segments[segment].current),
        leverage=need(market.leverage)[segment].current.score,
        turn=turn.state if turn else None,
        supply_known=market.signals[segment].data.supply_known,
    )


def for_buyer(market: Market, buyer: Buyer, policy: Policy, *, brief: bool = False) -> Assessment:
    """`brief` leaves out the history and last month, so confidence is then at most medium."""
    segment = buyer.profile.segment
    if segment in market.unavailable:
        raise NotEnoughDataError(market.unavailable[segment])
    plateaus, leverages = need(market.plateau), need(market.leverage)
    signals, plateau, leverage = market.signals[segment], plateaus.segments[segment], leverages[segment]
    condo = plateaus.segments["condo"].months if "condo" in plateaus.segments else ()
    state = Assessment(
        as_of=market.as_of,
        month=plateau.current.month,
        segment=segment,
        area=market.area,
        policy_version=policy.version,
        policy_hash=policy.hash,
        rules=policy.rules,
        buyer=buyer,
        data=signals.data.model_copy(update={"notes": (*signals.data.notes, *unread_keys(policy))}),
        signals=signals.months[-1],
        regime=need(market.regime)[segment],
        plateau=plateau.current,
        leverage=leverage.current,
        segments={name: _summary(market, name) for name in plateaus.segments},
        focus=plateaus.focus,
        months_since_condo_plateau=months_since_plateau(condo, plateau.current.month),
        history=History() if brief else history(market, segment),
        precedents=signals.precedents.get(plateau.current.month),
        brief=brief,
    )
    if brief or plateau.previous is None:
        return _in_their_place(state, policy)
    before = signals.months[-2]
    last_month = {
        "as_of": before.judged_on,
        "month": before.month,
        "data": signals.data.model_copy(update=dict.fromkeys(("freshness", "sources", "watch", "notes", "feeds"), ())),
        "signals": before,
        "plateau": plateau.previous.model_copy(update={"checks": {}}),
        "leverage": leverage.previous,
        "segments": {},
        "months_since_condo_plateau": months_since_plateau(condo, before.month),
        "history": History(),
        "precedents": signals.precedents.get(before.month),
        "brief": True,
    }
    return _in_their_place(state.model_copy(update={"last_month": state.model_copy(update=last_month)}), policy)


def _in_their_place(assessment: Assessment, policy: Policy) -> Assessment:
    """With the negotiating range of the buyer's own place, where it has one."""

    def leverage(state: Assessment) -> Leverage:
        area, local = state.leverage, state.local.discount_pct if state.local else None
        span = rulebook(policy).negotiating_range(area.score, area.sale_to_list_pct, local)
        return area.model_copy(update=span.fields)

    return assessment.write("leverage", leverage) if assessment.buyer.local else assessment
