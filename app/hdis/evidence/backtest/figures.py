"""A backtest's charts. They share one time axis, so a month reads straight down the page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hdis.evidence.backtest import findings
from hdis.evidence.backtest.model import Backtest, Month, Outcome
from hdis.evidence.yardstick import HORIZON, MOVE
from hdis_shared import charts
from hdis_shared.charts import Bars, Chart, Grid, Line, Mark, Markers, Threshold
from hdis_shared.model.decision import GUARDS
from hdis_shared.wording.labels import ACTION_WORDS, COMPONENT_WORDS

WIDTH, LEFT, RIGHT = 960, 88, 34
_STOPPED = "Guards stopped the table's BUY"
_CALLS = {
    ACTION_WORDS["WAIT"]: Mark("circle", charts.GREY, hollow=True),
    ACTION_WORDS["WAIT_OR_RENT"]: Mark("square", charts.GREY, hollow=True),
    ACTION_WORDS["PREPARE"]: Mark("diamond", charts.AMBER, hollow=True),
    _STOPPED: Mark("diamond", charts.AMBER),
    ACTION_WORDS["BUY_SELECTIVE"]: Mark("triangle", charts.GREEN),
    ACTION_WORDS["BUY_HIGH_CONVICTION"]: Mark("square", charts.GREEN),
}
_GUARD_MARKS = {
    "Failed, and stopped a BUY": Mark("square", charts.AMBER),
    "Failed, with no BUY to stop": Mark("cross", "#a9b2bc"),
}
_OUTCOMES: dict[Outcome, tuple[str, str]] = {
    "fell": (f"Fell more than {MOVE:.0%}", charts.RED),
    "held": ("Held", charts.BLUE),
    "open": ("Still open", charts.GREY),
}


class Figure(NamedTuple):
    title: str
    note: str
    svg: str


def figures(test: Backtest) -> list[Figure]:
    drawn = (draw(test.months) for draw in (_price, _followed, _components, _guards))
    # The title tells apart the hatching of charts that share a page, and goes with a chart that is copied out.
    place = findings.title(test) + ", synthetic sample" * test.sample
    return [
        Figure(
            chart.title,
            chart.description,
            replace(chart, title=f"{place}: {chart.title}", width=WIDTH, left=LEFT, right=RIGHT).svg(),
        )
        for chart in drawn
    ]


def _periods(months: Sequence[Month]) -> list[str]:
    return [month.month for month in months]


def _price(months: Sequence[Month]) -> Chart:
    calls = [_STOPPED if month.stopped else ACTION_WORDS[month.action] for month in months]
    markers = [
        Markers(
            label, [month.price if call == label else None for month, call in zip(months, calls, strict=True)], mark
        )
        for label, mark in _CALLS.items()
        if label in calls
    ]
    return Chart(
        title="The price, and each month's action",
        description="The seasonally adjusted benchmark price, from the newest vintage.",
        periods=_periods(months),
        series=[Line("Price", [month.price for month in months], charts.BLUE), *markers],
        tick=charts.thousands,
        height=300,
    )


def _followed(months: Sequence[Month]) -> Chart:
    return Chart(
        title="What followed",
        description=f"The worst price change in the {HORIZON} months after each month, as far as it is known.",
        periods=_periods(months),
        series=[
            Bars(label, [month.further_fall if month.outcome == outcome else None for month in months], colour)
            for outcome, (label, colour) in _OUTCOMES.items()
        ],
        guides=[Threshold(-MOVE, charts.per_cent(-MOVE))],
        tick=charts.per_cent,
        height=200,
    )


def _components(months: Sequence[Month]) -> Chart:
    return Chart(
        title="The five signs of a bottom",
        description="The points that each sign earned. They add up to the plateau score, capped while rates rise.",
        periods=_periods(months),
        series=[
            Bars(f"{name}: {meaning}", [month.points[name] for month in months])
            for name, meaning in COMPONENT_WORDS.items()
        ],
        include=(0, 100),
        height=220,
    )


def _guards(months: Sequence[Month]) -> Grid:
    stopped, idle = _GUARD_MARKS
    return Grid(
        title="The guards",
        description="Every month in which a guard failed. One failing guard lowers a BUY to PREPARE.",
        periods=_periods(months),
        rows={
            guard: [(stopped if m.stopped else idle) if guard in m.failed_guards else None for m in months]
            for guard in GUARDS
        },
        marks=_GUARD_MARKS,
    )
