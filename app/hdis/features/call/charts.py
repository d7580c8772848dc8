"""The call's charts: the price, the falls that followed in past markets, and the two regrets."""

from collections.abc import Sequence

import numpy as np

from hdis.features.call.panels import describe
from hdis.features.call.price_history import PriceHistory
from hdis.features.call.timeline import RegretPoint
from hdis.web import plain
from hdis_shared import charts
from hdis_shared.base.dates import month_label, parse_month
from hdis_shared.base.formats import dollars, month_name, month_ranges
from hdis_shared.charts import Band, Chart, Line, Mark, Markers, Note, Shading, Spell
from hdis_shared.data.series import SEGMENT_LABELS, Segment
from hdis_shared.model.simulation import PrecedentOutcome


def price_chart(history: PriceHistory, segment: Segment) -> Chart:
    prices, peak, last = history.prices, history.peak, len(history.prices) - 1
    notes = [Note(last, prices[last], f"Now {charts.rounded_thousands(prices[last])}", below=peak != last)]
    if peak != last:
        notes.append(Note(peak, prices[peak], f"Peak {charts.rounded_thousands(prices[peak])}"))
    opened = [parse_month(month) for month, held in zip(history.months, history.turn_open, strict=True) if held]
    turns = f" The turn was open in {month_ranges(opened)}." if opened else ""
    return Chart(
        title=f"The typical price of {SEGMENT_LABELS[segment]}",
        description=f"Since {month_name(history.months[0])}. Now {price_line(history)}{turns}",
        periods=history.months,
        series=[Line("Price", prices)],
        tick=charts.thousands,
        spells=[Spell("The turn was open: a buy was possible", history.turn_open)] if opened else [],
        notes=notes,
    )


def price_line(history: PriceHistory) -> str:
    now, peak = history.prices[-1], history.prices[history.peak]
    if now == peak:
        return f"{dollars(round(now, -2))}, the highest so far."
    gap, month = 1 - now / peak, month_name(history.months[history.peak])
    return f"{dollars(round(now, -2))}, {gap:.1%} below the peak of {month}."


MONTHS_BEFORE = 36


def risk_chart(history: PriceHistory, found: PrecedentOutcome) -> Chart:
    """The band's edges are the lowest prices up to each month, so they end at the figures that the call uses."""
    past, now = history.prices[-MONTHS_BEFORE - 1 :], history.prices[-1]
    today, ahead, first = len(past) - 1, found.lows[-1].months, parse_month(history.months[-len(past)])

    def edge(changes: list[float]) -> list[float | None]:
        lows = np.interp(range(ahead + 1), [0, *(low.months for low in found.lows)], [0, *changes])
        return [*[None] * today, *(now * (1 + lows)).tolist()]

    level = edge([0.0] * len(found.lows))
    quarter, tenth = edge([low.p25 for low in found.lows]), edge([low.p10 for low in found.lows])
    bad, worse = (now * (1 + low) for low in (found.low_p25, found.low_p10))
    return Chart(
        title="Today's typical price, and how low past falls would take it",
        description=f"From {dollars(round(now, -2))} today, one past market in four fell to the like of "
        f"{dollars(round(bad, -3))} or lower, and one in ten to {dollars(round(worse, -3))} or lower.",
        periods=[month_label(first + step) for step in range(today + ahead + 1)],
        series=[Line("Price", [*past, *[None] * ahead])],
        tick=charts.thousands,
        notes=[Note(today, now, f"Now {charts.rounded_thousands(now)}")],
        areas=[
            Shading(f"1 in 4: {charts.rounded_thousands(bad)}", level, quarter, charts.RED, 0.3),
            Shading(f"1 in 10: {charts.rounded_thousands(worse)}", quarter, tenth, charts.RED, 0.13),
        ],
    )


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
