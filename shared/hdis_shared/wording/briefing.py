"""The parts of a call that the memo and the terminal lay out alike, under either policy."""

from typing import NamedTuple

from hdis_shared.data.series import AREA_LABELS, SEGMENT_LABELS, Area, Segment
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import is_buy
from hdis_shared.wording import call, market, turn
from hdis_shared.wording.clauses import sentence


class Sign(NamedTuple):
    title: str  # empty under policy 1, whose signs have no figure to stand beside one
    text: str
    holds: bool | None  # None if it is not known


def market_of(segment: Segment, area: Area) -> str:
    return f"{SEGMENT_LABELS[segment]} in {AREA_LABELS[area]}"


def advice(state: Assessment) -> str:
    return call.advice(need(state.decision).action, None if state.data.blocks_buy else state.turn)


def signs(state: Assessment) -> tuple[str, list[Sign]]:
    """A heading, and the three signs of the turn. Policy 1 has five of its own."""
    if state.turn:
        return "The three signs", [Sign(f"{s.title}.", s.figure, s.holds) for s in turn.signs(state.turn)]
    words, components = market.COMPONENT_WORDS[state.rules], state.plateau.components
    return "The five signs of a bottom", [Sign("", sentence(words[name]), bool(on)) for name, on in components.items()]


def looking_ahead(state: Assessment) -> tuple[str, list[str]]:
    """A heading, and what would change the call. It follows the signs, so it does not list them again."""
    outlook = turn.outlook(state.turn, state.as_of) if state.turn and not state.data.stale else None
    lines = [*call.what_would_change(state, signs_shown=True), *filter(None, [outlook])]
    if not is_buy(need(state.decision).action):
        return "What would change the call", lines
    return ("How long this call lasts", [outlook]) if outlook else ("What would end this call", lines)
