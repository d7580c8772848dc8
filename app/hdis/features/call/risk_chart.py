"""The recent price, and under it the band of falls that followed in past markets. It draws no likely price."""

import numpy as np

from hdis.features.call.price_history import PriceHistory
from hdis_shared import charts
from hdis_shared.base.dates import month_label, parse_month
from hdis_shared.base.formats import dollars
from hdis_shared.charts import Chart, Line, Note, Shading
from hdis_shared.model.simulation import PrecedentOutcome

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
