"""Lets a language model word the summary's lines about the market. It is told neither the call nor any figure."""

from pydantic import Field

from hdis_services.memo.content import Narration
from hdis_services.memo.opening import narration_by_rules
from hdis_services.memo.prose import check_prose
from hdis_shared import llm
from hdis_shared.base.settings import Settings
from hdis_shared.llm import packet
from hdis_shared.llm.question import Question, Reply
from hdis_shared.model.assessment import Assessment
from hdis_shared.wording.formats import capital
from hdis_shared.wording.labels import CONTROL_WORDS, PLATEAU_WORDS, trends

PROMPT_VERSION = 1
PROMPT = """You word a calm summary of the Toronto housing market from a JSON object of facts. \
Answer with one JSON object: {"lines": [...]}, holding one or two short sentences.
Say what prices are doing, then choose the other facts that matter most. Keep close to each fact's own words, state \
each once, and join them with "and", "but" or "while". Start each sentence with a capital and end it with a full stop.
Add nothing: no number, cause, forecast, opinion or advice."""


class NarratorReply(Reply):
    lines: list[str] = Field(min_length=1, max_length=2)  # the summary's first line is the call, and is ours


def narrate(state: Assessment, settings: Settings) -> Narration:
    """Blocks for one deadline at most."""
    by_rules = narration_by_rules(state)
    if (model := llm.begin(settings)) is None:
        return by_rules
    # A model writes in the present tense, which stale figures do not support.
    answer = "the data is stale" if state.data.stale else model.ask(question(state))
    if isinstance(answer, str):
        return by_rules.model_copy(update={"reason": answer})
    return Narration(lines=tuple(map(_sentence, answer.lines)), source="model")


def question(state: Assessment) -> Question[NarratorReply]:
    detected, control = state.plateau.detected, state.leverage.control
    facts = {"plateau": PLATEAU_WORDS[detected], "leverage": CONTROL_WORDS[control]}
    truth = packet.labels(state.signals) | {"plateau.detected": packet.yes_no(detected), "leverage.control": control}
    shown = trends(state.signals) | facts
    return Question("narrator", PROMPT_VERSION, PROMPT, shown, NarratorReply, lambda r: check_prose(r.lines, truth))


def _sentence(line: str) -> str:
    return f"{capital(line.strip().removesuffix('.'))}."
