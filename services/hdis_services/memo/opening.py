"""The top of the memo: what must be said first, and the summary."""

from collections.abc import Iterator

from hdis_services.memo.content import Narration
from hdis_shared import words
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import is_buy

ROW_WORDS = {
    1: "too few signs show that the fall in prices has ended",
    2: "the simulated downside is beyond your limit",
    3: "buyers have too little room to negotiate",
    4: "the market has steadied, and the regrets of buying and of waiting are about even",
    5: "buying too early would be the greater regret",
    6: "the market has steadied, buyers can negotiate, and waiting is the greater regret",
    7: "the signs of a bottom and the room to negotiate are strong, and waiting is clearly the greater regret",
}


def notices(state: Assessment) -> Iterator[str]:
    if stale := words.stale_warning(state.data):
        yield stale
    if unreachable := words.reach_warning(need(state.decision)):
        yield unreachable
    if state.data.sample:
        yield words.SYNTHETIC


def verdict(state: Assessment) -> str:
    """The summary's first line. A language model never writes it."""
    decision = need(state.decision)
    if state.data.stale:
        return "Do nothing for now: the data is too old to act on."
    if decision.action != decision.table_action:
        checks = words.counted(len(decision.failed_guards), "safety check")
        return f"Get ready, but make no offer: the scores alone would say buy, and {checks} stopped it."
    if is_buy(decision.action):
        return f"Buying is reasonable, though prices can still fall: {ROW_WORDS[decision.row]}."
    lead = "Get ready, but make no offer" if decision.action == "PREPARE" else "Do nothing for now"
    return f"{lead}: {ROW_WORDS[decision.row]}."


def narration_by_rules(state: Assessment) -> Narration:
    trends = words.trends(state.signals)
    market = words.listed(trends[name] for name in ("prices", "inventory", "rates"))
    control = words.CONTROL_WORDS[state.leverage.control]
    bottom = words.capital(words.PLATEAU_WORDS[state.plateau.detected])
    when = "On the last figures we have, " if state.data.stale else ""
    return Narration(lines=(words.capital(f"{when}{market}."), f"{bottom}, and {control}."), source="rules")
