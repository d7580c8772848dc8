"""Small SVG charts for the memo, the reports and the web page.

    Chart(
        title="Benchmark price",
        description="Fell 4% over three months.",
        periods=["2024-01", "2024-02", "2024-03"],  # months, or dates a week apart
        series=[Line("Price", [700e3, None, 672e3]), Markers("Prepare", [None, None, 672e3], Mark("diamond"))],
        guides=[Threshold(680e3, "Budget")],
        tick=thousands,
    ).svg()

    MarkGrid(
        title="Signs",
        description="Sales were steady in February.",
        periods=["2024-01", "2024-02"],
        rows={"Sales": ["no", "yes"]},
        marks={"yes": Mark("square"), "no": Mark("dot", GREY)},
    ).svg()

The result is standalone SVG with presentation attributes only, so it can sit in a PDF, or inline in a page that
forbids styles. Text is escaped. Lines differ by dash, bars by hatching and markers by shape, as well as by colour.
"""

from hdis_shared.charts.grid import MarkGrid
from hdis_shared.charts.parts import Band, Bars, Line, Mark, Markers, Note, Shading, Spell, Threshold
from hdis_shared.charts.plot import Chart
from hdis_shared.charts.scales import per_cent, plain, rounded_thousands, thousands
from hdis_shared.charts.svg import AMBER, BLUE, GREEN, GREY, INK, PALE_BLUE, PURPLE, RED

__all__ = [
    "AMBER",
    "BLUE",
    "GREEN",
    "GREY",
    "INK",
    "PALE_BLUE",
    "PURPLE",
    "RED",
    "Band",
    "Bars",
    "Chart",
    "Line",
    "Mark",
    "MarkGrid",
    "Markers",
    "Note",
    "Shading",
    "Spell",
    "Threshold",
    "per_cent",
    "plain",
    "rounded_thousands",
    "thousands",
]
