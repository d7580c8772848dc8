"""A backtest's charts. They share one time axis, so a month reads straight down the page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hdis.features.record.backtest import findings
from hdis.features.record.backtest.model import Backtest, BacktestMonth, WhatFollowed
from hdis.features.record.yardstick import HORIZON, MOVE
from hdis_shared import charts
from hdis_shared.base.formats import capital
from hdis_shared.charts import Bars, Chart, Line, Mark, Markers, MarkGrid, Spell, Threshold
from hdis_shared.model.assessment import need
from hdis_shared.model.decision import is_buy
from hdis_shared.wording.labels import ACTION_WORDS
from hdis_shared.wording.market import COMPONENT_WORDS
from hdis_shared.wording.turn import SIGN_LABELS

WIDTH, LEFT, RIGHT = 960, 124, 34
_STOPPED = "A check stopped a buy"
_CALLS = {
    ACTION_WORDS["WAIT"]: Mark("circle", charts.GREY, hollow=True),
    ACTION_WORDS["WAIT_OR_RENT"]: Mark("square", charts.GREY, hollow=True),
    ACTION_WORDS["PREPARE"]: Mark("diamond", charts.AMBER, hollow=True),
    _STOPPED: Mark("diamond", charts.AMBER),
    ACTION_WORDS["BUY_SELECTIVE"]: Mark("triangle", charts.GREEN),
    ACTION_WORDS["BUY_HIGH_CONVICTION"]: Mark("square", charts.GREEN),
}
_GUARD_MARKS = {
    "Failed, and stopped a buy": Mark("square", charts.AMBER),
    "Failed, with no buy to stop": Mark("cross", "#a9b2bc"),
}
_OUTCOMES: dict[WhatFollowed, tuple[str, str]] = {
    "fell": (f"Fell more than {MOVE:.0%}", charts.RED),
    "held": ("Held", charts.BLUE),
    "open": ("Too soon to tell", charts.GREY),
}


class DrawnChart(NamedTuple):
    title: str
    note: str
    svg: str


def figures(test: Backtest) -> list[DrawnChart]:
    months = test.months
    causes: list[Chart | MarkGrid] = [_signs(months)] if months[0].turn else [_components(months), _guards(months)]
    drawn: list[Chart | MarkGrid] = [_calls(months), *([costs(test)] if test.mistakes.starts else []), followed(months)]
    # The title tells apart the hatching of charts that share a page, and goes with a chart that is copied out.
    place = findings.title(test) + (", synthetic sample" if test.sample else "")
    return [
        DrawnChart(
            chart.title,
            chart.description,
            replace(chart, title=f"{place}: {chart.title}", width=WIDTH, left=LEFT, right=RIGHT).svg(),
        )
        for chart in drawn + causes
    ]


def _periods(months: Sequence[BacktestMonth]) -> list[str]:
    return [month.month for month in months]


def _calls(months: Sequence[BacktestMonth]) -> Chart:
    opened = [month.turn == "open" for month in months]
    calls = [_STOPPED if month.stopped else ACTION_WORDS[month.action] for month in months]
    markers = [
        Markers(
            label, [month.price if call == label else None for month, call in zip(months, calls, strict=True)], mark
        )
        for label, mark in _CALLS.items()
        if label in calls
    ]
    return Chart(
        title="The price, and each month's call",
        description="The seasonally adjusted benchmark price, as last revised.",
        periods=_periods(months),
        series=[Line("Price", [month.price for month in months], charts.BLUE), *markers],
        spells=[Spell("The turn was open", opened)] if any(opened) else [],
        tick=charts.thousands,
        height=300,
    )


def buys(months: Sequence[BacktestMonth]) -> Chart:
    """Only the months that matter most, which is all that a phone has room for."""
    kinds = {
        "It said buy": (Mark("triangle", charts.GREEN), [is_buy(month.action) for month in months]),
        "Your numbers blocked a buy": (Mark("diamond", charts.AMBER), [bool(month.blocked_by) for month in months]),
    }
    markers = [
        Markers(label, [month.price if on else None for month, on in zip(months, flags, strict=True)], mark)
        for label, (mark, flags) in kinds.items()
        if any(flags)
    ]
    return replace(
        _calls(months),
        title="The price, and when it said buy",
        series=[Line("Price", [month.price for month in months], charts.BLUE), *markers],
    )


def costs(test: Backtest) -> Chart:
    starts = {start.month: start for start in test.mistakes.starts}
    each = [starts.get(month.month) for month in test.months]
    at_once = Line("Against buying at once", [s.followed - s.at_once if s else None for s in each], charts.AMBER)
    never = Line("Against never buying", [s.followed - s.never if s else None for s in each], charts.PURPLE)
    rival = "the other way" if test.mistakes.ever_bought else "buying at once"
    return Chart(
        title="What following the call cost, by starting month",
        description=f"Above zero, following the call cost more than {rival}. Below zero, it saved.",
        periods=_periods(test.months),
        series=[at_once, never] if test.mistakes.ever_bought else [at_once],
        include=(0,),
        tick=charts.thousands,
        height=240,
    )


def followed(months: Sequence[BacktestMonth]) -> Chart:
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


def _signs(months: Sequence[BacktestMonth]) -> MarkGrid:
    held = {label: ["Holds" if need(m.signs)[sign] else None for m in months] for sign, label in SIGN_LABELS.items()}
    return MarkGrid(
        title="The three signs",
        description="After a fall, the turn opens once all three have held together.",
        periods=_periods(months),
        rows=held | {"Turn": ["Open" if month.turn == "open" else None for month in months]},
        marks={"Holds": Mark("square", charts.BLUE), "Open": Mark("triangle", charts.GREEN)},
    )


def _components(months: Sequence[BacktestMonth]) -> Chart:
    return Chart(
        title="The five signs of a bottom",
        description="The points that each sign earned. They add up to the plateau score, capped while rates rise.",
        periods=_periods(months),
        series=[
            Bars(capital(meaning), [month.points[name] for month in months])
            for name, meaning in COMPONENT_WORDS[1].items()
        ],
        include=(0, 100),
        height=220,
    )


def _guards(months: Sequence[BacktestMonth]) -> MarkGrid:
    stopped, idle = _GUARD_MARKS
    return MarkGrid(
        title="The checks",
        description="Every month in which a check failed. One failure lowers a buy to prepare.",
        periods=_periods(months),
        rows={
            name: [(stopped if m.stopped else idle) if guard in m.failed_guards else None for m in months]
            for guard, name in findings.GUARD_NAMES.items()
        },
        marks=_GUARD_MARKS,
    )
