"""Runs the production steps on each day that a month first came out."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from hdis.pipeline import Pipeline, assess_buyer
from hdis_shared.base.dates import month_label
from hdis_shared.base.errors import NotEnoughDataError, UserError
from hdis_shared.buyers.profile import Buyer
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Action
from hdis_shared.model.market import Market


class NoRecordError(NotEnoughDataError):
    """There is a call, but too little history to say what it would have been before."""


class Walk(NamedTuple):
    markets: list[Market]
    states: list[Assessment]
    refused: dict[str, str]  # month: why it has no decision

    @property
    def actions(self) -> dict[str, Action]:
        return {state.month: need(state.decision).action for state in self.states}


def walk(pipeline: Pipeline, buyer: Buyer, until: date) -> Walk:
    """Raises UserError if no month can be judged."""
    done = Walk([], [], {})
    for month, day in judging_days(pipeline, buyer, until):
        try:
            market = pipeline.brief_market(buyer, day)
            state = assess_buyer(market, pipeline.place(buyer, day), pipeline.policy, brief=True)
        except UserError as error:
            done.refused[month] = str(error)
            continue
        if state.month == month:
            done.markets.append(market)
            done.states.append(state)
        elif state.month > month:  # an earlier one means that the area's own figures lack this month
            done.refused[month] = f"{state.month} was already out on {day}, so this was never the current month."
    if not done.states:
        pipeline.assess(buyer, until, brief=True)  # its error says what is missing
        months = pipeline.policy.needed_activity_months
        raise NoRecordError(
            f"No month up to {until} could be judged on the day it came out. "
            f"The record needs {months} months or more of sales and listings."
        )
    return done


def judging_days(pipeline: Pipeline, buyer: Buyer, until: date) -> Iterator[tuple[str, date]]:
    try:
        calendar = pipeline.judge.calendar(buyer.profile.segment, buyer.profile.area)
    except NotEnoughDataError:
        return
    yield from ((month_label(month), day) for month, day in calendar.items() if day <= until)
