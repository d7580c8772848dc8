"""Both mistakes in dollars: what following the call cost from each start, beside buying at once and never buying."""

from collections.abc import Callable, Sequence
from statistics import fmean

from hdis.features.record.backtest.hindsight import Hindsight
from hdis.features.record.backtest.model import Against, FalseBottoms, Mistakes, Rent, Start, Totals
from hdis.features.record.yardstick import MOVE, PATIENCE
from hdis_shared.base.dates import month_label, parse_month
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import is_buy

LEAST_MONTHS = 12  # after a start; sooner, waiting has had no time to go right or wrong


def mistakes(states: Sequence[Assessment], later: Hindsight) -> Mistakes:
    priced = [state for state in states if later.sequel(state.month).price is not None]
    months = [parse_month(state.month) for state in priced]
    buys = [month for month, state in zip(months, priced, strict=True) if is_buy(need(state.decision).action)]
    rents = _rents(priced)
    starts = [
        _start(state, min(PATIENCE, months[-1] - month), buys, rents, later)
        for month, state in zip(months, priced, strict=True)
        if months[-1] - month >= LEAST_MONTHS
    ]
    return Mistakes(
        rent=_kind_of_rent(states),
        all=_totals(starts),
        after_a_fall=_totals([start for start in starts if start.after_a_fall]),
        near_the_peak=_totals([start for start in starts if not start.after_a_fall]),
        starts=tuple(starts),
    )


def _rents(states: Sequence[Assessment]) -> dict[int, float]:
    """By month. One with no decision, or no rent, takes the nearest before it, else the first that is known."""
    known = {
        parse_month(state.month): rent
        for state in states
        if (rent := need(state.purchase).rent) is not None and not state.buyer.profile.owns
    }
    rents, rent = {}, next(iter(known.values()), 0.0)
    for month in range(parse_month(states[0].month), parse_month(states[-1].month)) if states else ():
        rents[month] = rent = known.get(month, rent)
    return rents


def _kind_of_rent(states: Sequence[Assessment]) -> Rent:
    profile = states[0].buyer.profile
    if profile.owns:
        return "owner"
    if profile.rent is not None:
        return "own"
    return "market" if any(need(state.purchase).rent is not None for state in states) else "unknown"


def _start(state: Assessment, horizon: int, buys: Sequence[int], rents: dict[int, float], later: Hindsight) -> Start:
    """The home is the one that the buyer had in mind at the start, and its price moves with the market's."""
    month = parse_month(state.month)

    def price(waited: int) -> int:
        return round(need(state.purchase).price * (1 + need(later.change(state.month, waited))))

    def rent(waited: int) -> int:
        return round(sum(rents[month + at] for at in range(waited)))

    def lost(waited: int) -> int:
        sequel = later.sequel(month_label(month + waited))
        return round(-price(waited) * need(sequel.further_fall)) if sequel.outcome == "fell" else 0

    bought = next((buy for buy in buys if month <= buy <= month + horizon), None)
    waited = horizon if bought is None else bought - month
    return Start(
        month=state.month,
        after_a_fall=later.below_peak(state.month) <= -MOVE,
        months=horizon,
        bought=None if bought is None else month_label(bought),
        months_waited=waited,
        price_paid=price(waited),
        rent_paid=rent(waited),
        followed=price(waited) + rent(waited),
        at_once=price(0),
        never=price(horizon) + rent(horizon),
        lost_at_once=lost(0),
        lost_following=0 if bought is None else lost(waited),
    )


def _totals(starts: Sequence[Start]) -> Totals | None:
    def mean(figure: Callable[[Start], float]) -> int:
        return round(fmean(map(figure, starts)))

    def against(rival: Callable[[Start], int]) -> Against:
        extra = {start.month: start.followed - rival(start) for start in starts}
        worst = max(extra, key=extra.__getitem__)
        return Against(
            cost=mean(rival),
            extra=mean(lambda start: start.followed) - mean(rival),
            dearer=sum(dollars > 0 for dollars in extra.values()),
            worst=max(0, extra[worst]),
            worst_start=worst if extra[worst] > 0 else None,
        )

    if not starts:
        return None
    return Totals(
        starts=len(starts),
        cut_short=sum(start.months < PATIENCE for start in starts),
        bought=sum(start.bought is not None for start in starts),
        months_waited=round(fmean(start.months_waited for start in starts), 1),
        rent_paid=mean(lambda start: start.rent_paid),
        followed=mean(lambda start: start.followed),
        at_once=against(lambda start: start.at_once),
        never=against(lambda start: start.never),
        false_bottoms_at_once=_false_bottoms({start.month: start.lost_at_once for start in starts}),
        false_bottoms_following=_false_bottoms({start.month: start.lost_following for start in starts}),
    )


def _false_bottoms(losses: dict[str, int]) -> FalseBottoms | None:
    lost = [loss for loss in losses.values() if loss]
    if not lost:
        return None
    worst = max(losses, key=losses.__getitem__)
    return FalseBottoms(starts=len(lost), mean_loss=round(fmean(lost)), worst_loss=losses[worst], worst_start=worst)
