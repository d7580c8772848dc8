"""The benchmark price, with its peak and the months in which a turn was open."""

from hdis_services.memo.content import Chart
from hdis_shared import charts
from hdis_shared.model.assessment import Assessment
from hdis_shared.wording.formats import dollars

MONTHS = 72


def price_chart(state: Assessment) -> Chart | None:
    history, now = state.history, state.signals.momentum
    months, prices = history.month[-MONTHS:], history.price[-MONTHS:]
    if len(months) < 2:
        return None
    peak, opened = now.price / (1 + now.fall_from_peak), [each == "open" for each in history.turn[-MONTHS:]]
    caption = f"Benchmark price, seasonally adjusted: {dollars(now.price)}. Peak: {dollars(round(peak, -2))}."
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
    return Chart(svg=drawing.svg(), caption=caption)
