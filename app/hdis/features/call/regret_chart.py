"""The regret timeline as a chart, with each point's action."""

from collections.abc import Sequence

from hdis.features.call.panels import describe
from hdis.features.call.timeline import RegretPoint
from hdis.web import plain
from hdis_shared import charts
from hdis_shared.charts import Band, Chart, Line, Mark, Markers
from hdis_shared.data.series import SEGMENT_LABELS, Segment

_MARKS = {
    "wait": Mark("circle", charts.GREY, hollow=True),
    "prepare": Mark("diamond", charts.AMBER),
    "buy": Mark("square", charts.GREEN),
}


def regret_chart(points: Sequence[RegretPoint], band: float, segment: Segment | None) -> Chart:
    """By month for one segment. With none it is by recorded week, in which the segment may have changed."""
    weekly = segment is None
    periods = [str(point.week_ending) if weekly else point.month for point in points]
    balance = [point.regret.rms for point in points]
    actions = [
        Markers(tone.title(), [p.regret.rms if plain.tone(p.action) == tone else None for p in points], mark)
        for tone, mark in _MARKS.items()
    ]
    return Chart(
        title=f"The balance of regret for {SEGMENT_LABELS[segment]}"
        if segment
        else "The balance of regret, as recorded",
        description=describe(periods, balance, "{:+z.2f}".format),
        periods=periods,
        series=[Line("Balance", balance), *actions],
        guides=[Band(-band, band, "Even")],
        include=(-2 * band, 2 * band),
    )
