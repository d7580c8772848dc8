"""Lets a language model word the summary's lines about the market. It is told neither the call nor any figure."""

from pydantic import Field

from hdis_services.memo.content import Narration
from hdis_services.memo.market import narration_by_rules
from hdis_services.memo.prose import Fact, check_prose
from hdis_shared import llm
from hdis_shared.base.formats import capital
from hdis_shared.base.settings import Settings
from hdis_shared.llm.question import Question, Reply
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.turn import TurnState
from hdis_shared.wording import market, turn

PROMPT_VERSION = 2
PROMPT = """You word a calm summary of the Toronto housing market from a JSON object of facts. \
Answer with one JSON object: {"lines": [...]}, holding one or two short sentences.
Say what prices are doing, then choose the other facts that matter most. Keep close to each fact's own words, state \
each once, and join them with "and", "but" or "while". Start each sentence with a capital and end it with a full stop.
Add nothing: no number, cause, forecast, opinion or advice."""
_TURN: dict[TurnState, str] = {
    "no_correction": "there has been no real fall",
    "waiting": "the market has not turned",
    "first_month": "the turn is not confirmed",
    "open": "the market has turned",
}


class NarratorReply(Reply):
    lines: list[str] = Field(min_length=1, max_length=2)  # the summary's first line is the call, and is ours


def narrate(state: Assessment, settings: Settings) -> Narration:
    """Blocks for one deadline at most."""
    by_rules = narration_by_rules(state)
    if (model := llm.begin(settings)) is None:
        return by_rules
    # A model writes in the present tense, which stale figures do not support.
    unfit = "the data is stale" if state.data.stale else "supply is not known"
    answer = unfit if state.data.blocks_buy else model.ask(question(state))
    if isinstance(answer, str):
        return by_rules.model_copy(update={"reason": answer})
    return Narration(lines=tuple(map(_sentence, answer.lines)), source="model")


def question(state: Assessment) -> Question[NarratorReply]:
    known = facts(state)
    shown = {name: fact.words for name, fact in known.items()}
    return Question("narrator", PROMPT_VERSION, PROMPT, shown, NarratorReply, lambda r: check_prose(r.lines, known))


def facts(state: Assessment) -> dict[str, Fact]:
    """Only what the rules in force read, so that the model cannot contradict the signs printed below its lines."""
    signals = state.signals
    trends = {name: words.partition(",")[0] for name, words in market.trends(signals).items()}
    both = {"prices": Fact(trends["prices"], signals.momentum.trend)}
    both["leverage"] = Fact(market.room(state), state.leverage.control)
    if state.turn:
        signs: dict[str, Fact] = {
            sign.name: Fact(_clause(sign.title)) for sign in turn.signs(state.turn) if sign.name != "prices"
        }
        return {**both, **signs, "turn": Fact(_TURN[state.turn.state])}
    plateau = "yes" if state.plateau.detected else "no"
    return both | {
        "inventory": Fact(trends["inventory"], signals.inventory.trend or ""),
        "rates": Fact(trends["rates"], signals.rates.trend),
        "plateau": Fact(f"the market shows {'a' if state.plateau.detected else 'no'} plateau", plateau),
    }


def _clause(title: str) -> str:
    return title[:1].lower() + title[1:]


def _sentence(line: str) -> str:
    return f"{capital(line.strip().removesuffix('.'))}."
