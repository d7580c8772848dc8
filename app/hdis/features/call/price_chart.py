"""The price, with its peak, today, and the months when the turn was open."""

from hdis.features.call.price_history import PriceHistory
from hdis_shared import charts
from hdis_shared.base.dates import parse_month
from hdis_shared.base.formats import dollars, month_name, month_ranges
from hdis_shared.charts import Chart, Line, Note, Spell
from hdis_shared.data.series import SEGMENT_LABELS, Segment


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
