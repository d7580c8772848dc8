"""Starts a market's state with its signals. No raw series goes past here."""

from collections.abc import Sequence
from datetime import date

from hdis_services.signal.judge import Judge
from hdis_services.signal.precedents import precedents_by_month
from hdis_services.signal.provenance import describe
from hdis_services.signal.turn import blind_spot
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.data.health import FeedHealth
from hdis_shared.data.series import SEGMENTS, Area, Segment
from hdis_shared.model.market import Market, SegmentSignals

EMPTY_STORE = "There is no market data yet."


def compute_signals(
    judge: Judge,
    area: Area,
    as_of: date,
    *,
    sample: bool = False,
    feeds: Sequence[FeedHealth] = (),
    segments: Sequence[Segment] = SEGMENTS,
) -> Market:
    signals: dict[Segment, SegmentSignals] = {}
    unavailable: dict[Segment, str] = {}
    for segment in segments:
        try:
            current = judge.current(segment, area, as_of)
        except NotEnoughDataError as error:
            unavailable[segment] = error.cause if judge.dataset.keys() else EMPTY_STORE
            continue
        month, source = current.inputs.month, current.inputs.area
        earlier = range(month - judge.policy.history.judged_months + 1, month)
        # Without supply to look back on, the charts still have prices and rates to show.
        past = (judge.earlier(segment, source, m, as_of, thin=not current.signals.supply_known) for m in earlier)
        data = describe(current, judge.dataset, segment, area, as_of, sample, feeds)
        notes = (*data.notes, *blind_spot(current.inputs, current.signals.turn, judge.policy))
        judged = [judgement for judgement in (*past, current) if judgement]
        signals[segment] = SegmentSignals(
            data=data.model_copy(update={"notes": notes}),
            months=tuple(judgement.signals for judgement in judged),
            precedents=precedents_by_month(judged[-2:], judge),
        )
    return Market(as_of=as_of, area=area, signals=signals, unavailable=unavailable)
