"""The top of the memo: what must be said first, and the summary."""

from collections.abc import Iterator

from hdis_services.memo.content import Narration
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import is_buy
from hdis_shared.wording.formats import capital, counted, listed
from hdis_shared.wording.labels import CONTROL_WORDS, PLATEAU_WORDS, trends
from hdis_shared.wording.notices import SYNTHETIC, reach_warning, stale_warning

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
    if stale := stale_warning(state.data):
        yield stale
    if unreachable := reach_warning(need(state.decision)):
        yield unreachable
    if state.data.sample:
        yield SYNTHETIC


def verdict(state: Assessment) -> str:
    """The summary's first line. A language model never writes it."""
    decision = need(state.decision)
    if state.data.stale:
        return "Do nothing for now: the data is too old to act on."
    if decision.action != decision.table_action:
        checks = counted(len(decision.failed_guards), "safety check")
        return f"Get ready, but make no offer: the scores alone would say buy, and {checks} stopped it."
    if is_buy(decision.action):
        return f"Buying is reasonable, though prices can still fall: {ROW_WORDS[decision.row]}."
    lead = "Get ready, but make no offer" if decision.action == "PREPARE" else "Do nothing for now"
    return f"{lead}: {ROW_WORDS[decision.row]}."


def narration_by_rules(state: Assessment) -> Narration:
    market = listed(trends(state.signals)[name] for name in ("prices", "inventory", "rates"))
    control = CONTROL_WORDS[state.leverage.control]
    bottom = capital(PLATEAU_WORDS[state.plateau.detected])
    when = "On the last figures we have, " if state.data.stale else ""
    return Narration(lines=(capital(f"{when}{market}."), f"{bottom}, and {control}."), source="rules")
