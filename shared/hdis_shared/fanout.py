"""From one area's market to one buyer's view of it."""

from hdis_shared.buyer import Buyer
from hdis_shared.errors import NotEnoughDataError
from hdis_shared.model.assessment import Assessment, MonthPoint, SegmentSummary, need
from hdis_shared.model.market import Market
from hdis_shared.policy import Policy
from hdis_shared.rules.market_guards import months_since_plateau
from hdis_shared.series import Segment


def history(market: Market, segment: Segment) -> tuple[MonthPoint, ...]:
    months = zip(
        market.signals[segment].months,
        need(market.plateau).segments[segment].months,
        need(market.leverage)[segment].scores,
        strict=True,
    )
    return tuple(
        MonthPoint(
            **dict(plateau),
            leverage=leverage,
            price=signals.momentum.price,
            month_change=signals.momentum.month_change,
            slope=signals.momentum.slope,
            moi=signals.inventory.moi,
            moi_change=signals.inventory.moi_change,
            policy_rate=signals.rates.policy_rate,
            mortgage_rate=signals.rates.mortgage_rate,
            affordability_z=signals.affordability.z,
        )
        for signals, plateau, leverage in months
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
        buyer=buyer,
        data=signals.data,
        signals=signals.months[-1],
        regime=need(market.regime)[segment],
        plateau=plateau.current,
        leverage=leverage.current,
        segments={
            name: SegmentSummary(**dict(each.current), leverage=leverages[name].current.score)
            for name, each in plateaus.segments.items()
        },
        focus=plateaus.focus,
        months_since_condo_plateau=months_since_plateau(condo, plateau.current.month),
        history=() if brief else history(market, segment),
        brief=brief,
    )
    if brief or plateau.previous is None:
        return state
    before = signals.months[-2]
    last_month = {
        "as_of": before.judged_on,
        "month": before.month,
        "data": signals.data.model_copy(update=dict.fromkeys(("freshness", "sources", "watch", "notes", "feeds"), ())),
        "signals": before,
        "plateau": plateau.previous,
        "leverage": leverage.previous,
        "segments": {},
        "months_since_condo_plateau": months_since_plateau(condo, before.month),
        "history": (),
        "brief": True,
    }
    return state.model_copy(update={"last_month": state.model_copy(update=last_month)})
