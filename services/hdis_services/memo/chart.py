"""The benchmark price, with its peak and the months in which a turn was open."""

from functools import lru_cache

from hdis_services.memo.content import MemoChart
from hdis_shared import charts
from hdis_shared.base.formats import dollars
from hdis_shared.model.assessment import Assessment


def price_chart(state: Assessment) -> MemoChart | None:
    history, now = state.history, state.signals.momentum
    if len(history.month) < 2:
        return None
    opened = tuple(each == "open" for each in history.turn)
    return _drawn(history.month, history.price, opened, peak=now.price / (1 + now.fall_from_peak))


@lru_cache(32)  # all the buyers in one market share it
def _drawn(months: tuple[str, ...], prices: tuple[float, ...], opened: tuple[bool, ...], peak: float) -> MemoChart:
    now, highest = (dollars(round(price, -2)) for price in (prices[-1], peak))
    caption = f"Benchmark, seasonally adjusted: {now}. Peak: {highest}."
    drawing = charts.Chart(
        title="Benchmark price",
        description=caption,
        periods=months,
        series=[charts.Line("Benchmark price", prices)],
        guides=[charts.Threshold(peak, "Peak")],
        spells=[charts.Spell("Turn open", opened)] if any(opened) else [],
        tick=charts.thousands,
        width=320,
        height=140,
        font="'Libertinus Serif', Charter, Georgia, serif",
    )
    return MemoChart(svg=drawing.svg(), caption=caption)
