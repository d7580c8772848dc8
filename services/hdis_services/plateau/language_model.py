"""Lets a language model say how well a plateau might hold. It may be more cautious than the rules, never less."""

from typing import Literal, get_args

from pydantic import Field

from hdis_shared import llm
from hdis_shared.base.settings import Settings
from hdis_shared.data.series import Segment
from hdis_shared.llm import packet
from hdis_shared.llm.question import Question, RejectedError, Reply
from hdis_shared.model.assessment import need
from hdis_shared.model.market import BreakRisk, Level, Market, Plateau, Quality
from hdis_shared.model.signals import Signals
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook.market_guards import price_held, supply

PROMPT_VERSION = 2
PROMPT = """You judge how well a plateau in Toronto home prices might hold, from a JSON object of signals. \
Answer with one JSON object.
quality: fragile (no plateau is detected, or it lacks support), forming (detected, with listings eased or prices \
held) or durable (detected for three months or more, with both, and turn.state open if it is given).
downside_risk: high if fragile, medium if forming, low only if durable.
upside_risk: low, unless inventory is declining or prices are up (medium) or both (high).
break_risks: only those that a signal shows. rates_rise if rates are rising; listings_build if inventory is rising or \
listings have not eased; sales_fade if sales fell sharply; prices_slip if prices have not held; affordability_strain \
if payments are not within reach.
Where signals are mixed, choose the more cautious label."""
Grade = Literal["fragile", "forming", "durable"]
_GRADES: tuple[Grade, ...] = get_args(Grade)
_LEVELS: tuple[Level, ...] = get_args(Level)


class QualityReply(Reply):
    quality: Grade
    downside_risk: Level
    upside_risk: Level
    break_risks: list[BreakRisk] = Field(max_length=len(get_args(BreakRisk)))


def consult(market: Market, policy: Policy, settings: Settings, *, only: Segment | None = None) -> Market:
    """Blocks for one deadline at most. It writes nothing but the current month's `quality`."""
    if (model := llm.begin(settings)) is None:
        return market
    plateaus = need(market.plateau)
    segments = dict(plateaus.segments)
    for segment, scored in segments.items():
        if only in {None, segment}:
            answer = model.ask(question(scored.current, market.signals[segment].months[-1], policy))
            current = scored.current.model_copy(update={"quality": _merge(scored.current.quality, answer)})
            segments[segment] = scored.model_copy(update={"current": current})
    return market.model_copy(update={"plateau": plateaus.model_copy(update={"segments": segments})})


def question(plateau: Plateau, signals: Signals, policy: Policy) -> Question[QualityReply]:
    by_rules = plateau.quality

    def check(reply: QualityReply) -> None:
        if _GRADES.index(reply.quality) > _GRADES.index(by_rules.quality):
            raise RejectedError("label", f"The quality is not as good as {reply.quality}.")
        if _LEVELS.index(reply.downside_risk) < _LEVELS.index(by_rules.downside_risk):
            raise RejectedError("label", f"The downside risk is above {reply.downside_risk}.")
        if _LEVELS.index(reply.upside_risk) > _LEVELS.index(by_rules.upside_risk):
            raise RejectedError("label", f"The upside risk is below {reply.upside_risk}.")
        if unseen := [risk for risk in reply.break_risks if risk not in by_rules.break_risks]:
            raise RejectedError("signal", f"No signal shows {unseen[0]}.")
        if by_rules.break_risks and not reply.break_risks:
            raise RejectedError("label", "The signals show at least one break risk.")

    facts = {
        "plateau.detected": plateau.detected,
        "plateau.listings_eased": all(c.met for c in supply(signals, policy.guards)),
        "plateau.prices_held": all(c.met for c in price_held(signals, policy.guards)),
        "plateau.sales_fell_sharply": "sales_fade" in by_rules.break_risks,
        "plateau.payments_within_reach": plateau.components["AR"],
    }
    shown = packet.labels(signals) | {name: packet.yes_no(fact) for name, fact in facts.items()}
    shown["plateau.streak_months"] = str(plateau.streak_months)
    return Question("plateau", PROMPT_VERSION, PROMPT, shown, QualityReply, check)


def _merge(by_rules: Quality, answer: QualityReply | str) -> Quality:
    if isinstance(answer, str):
        return by_rules.model_copy(update={"reason": answer})
    risks = tuple(dict.fromkeys(answer.break_risks))
    return Quality(**answer.model_dump(exclude={"break_risks"}), break_risks=risks, source="model")
