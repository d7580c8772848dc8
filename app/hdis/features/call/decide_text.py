"""A decision as the terminal shows it, on one screen, and as JSON."""

import shlex
from collections.abc import Iterator, Sequence

from hdis.terminal.layout import MARKS, paragraph
from hdis_shared.base.formats import day_name, dollars, month_name
from hdis_shared.base.text import printable
from hdis_shared.budget.household import Household
from hdis_shared.budget.words import advice, answer
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.mortgage import tenure_words as tenure
from hdis_shared.policy.schema import Policy
from hdis_shared.wording import briefing, call, risk, turn
from hdis_shared.wording.notices import data_warnings
from hdis_shared.wording.places import local_line

SCREEN = 80


def as_json(state: Assessment) -> str:
    return state.model_dump_json(indent=2, exclude={"last_month", "brief"})


def headline(state: Assessment) -> str:
    return (
        f"{call.title(state).upper()}: {briefing.market_of(state.segment, state.figures_area)}, {day_name(state.as_of)}"
    )


def as_text(state: Assessment, policy: Policy, flags: Sequence[str] = (), no_profile: bool = False) -> str:
    """`flags` ask another command about the same decision."""
    household = Household.of(state, policy)
    waiting = state.turn and state.turn.state == "waiting" and not state.data.blocks_buy
    why = turn.headline(need(state.turn)) if waiting else call.why(state)  # the signs that fail come next
    opening = " ".join(filter(None, (why, call.why_prepare(state) if waiting else None, advice(state, household))))
    blocks = (
        map(_line, (*call.notices(state), headline(state), opening)),
        (*_signs(state), *map(_line, _purchase(state, household))),
        _closing(state, flags, no_profile),
    )
    return "\n\n".join(filter(None, map("\n".join, blocks)))


def _line(text: str, indent: str = "") -> str:
    return paragraph(text, indent, SCREEN)


def _signs(state: Assessment) -> Iterator[str]:
    title, signs = briefing.signs(state)
    yield f"{title}, on the figures for {month_name(state.month)}:"
    yield from (_line(f"{sign.title} {sign.text}".strip(), f"  {MARKS[sign.holds]}  ") for sign in signs)


def _purchase(state: Assessment, household: Household) -> Iterator[str]:
    purchase = need(state.purchase)
    home = f"A {'typical ' if 'price' in purchase.assumed else ''}home at {dollars(purchase.price)}"
    yield f"{home} costs {dollars(purchase.monthly_cost)} a month. {tenure.tie(purchase)}"
    verdict = answer(household, purchase)
    yield f"{verdict.title}{'' if verdict.title.endswith('?') else '.'} {verdict.detail}"
    yield risk.summary(state)
    if state.local:
        yield local_line(state.local)


def _closing(state: Assessment, flags: Sequence[str], no_profile: bool) -> Iterator[str]:
    """A command is never wrapped, so that it can be copied."""
    title, lines = briefing.looking_ahead(state)
    if lines:
        yield _line(f"{title}: {' '.join(lines)}")
    yield from map(_line, data_warnings(state.data))
    if risk.lacks_library(state):
        yield "To measure the risk from past markets instead: hdis fetch"
    if no_profile:
        yield "To use your own numbers: hdis web, or hdis init"
    yield f"Not financial advice. For more: {printable(shlex.join(['hdis', 'memo', *flags]))}"
