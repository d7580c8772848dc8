"""Lets a language model name the regime, among the labels that the signals support."""

from typing import get_args

from pydantic import Field

from hdis_services.regime.rules import ANALOGUES
from hdis_shared import llm
from hdis_shared.base.settings import Settings
from hdis_shared.data.series import Segment
from hdis_shared.llm import packet
from hdis_shared.llm.question import Question, RejectedError, Reply
from hdis_shared.model.assessment import need
from hdis_shared.model.market import Analogue, Level, Market, Regime, RegimeName, Stage
from hdis_shared.model.signals import Signals
from hdis_shared.policy.schema import Policy, RegimePolicy

PROMPT_VERSION = 2
PROMPT = """You label a month of the Toronto housing market from a JSON object of signals. Answer with one JSON object.
regime, with its analogue:
- rate_shock_correction (2022-2023): the policy rate is up over the year and prices have fallen
- affordability_freeze (1989-1996): affordability is frozen or strained and prices are not rising
- speculative_unwind (2017-2018): prices are well below their peak and not rising
- liquidity_drought (2008-2009): inventory is rising or sales are falling, and prices are not rising
- demand_reacceleration (2020-2021): prices are rising
cycle_stage: early_decline (near the peak), mid_decline, late_decline (far below the peak, no longer worsening), \
plateau (prices, inventory and rates all steady) or early_recovery (prices up, inventory and rates steady).
A sales_year_change or listings_year_change is against a year earlier. turn.state is open once prices, supply and \
rates have turned together after a fall.
signals_used: one to four of the signals, each copied as name=value.
confidence: low, medium or high.
Where signals are mixed, choose the more cautious label."""
_STAGES: tuple[Stage, ...] = get_args(Stage)  # the most cautious first


class RegimeReply(Reply):
    regime: RegimeName
    cycle_stage: Stage
    analogue: Analogue
    signals_used: list[str] = Field(min_length=1, max_length=4)
    confidence: Level


def consult(market: Market, policy: Policy, settings: Settings, *, only: Segment | None = None) -> Market:
    """Blocks for one deadline at most. A segment that gets no good reply keeps the rules' answer, with the reason."""
    if (model := llm.begin(settings)) is None:
        return market
    regimes = dict(need(market.regime))
    for segment, by_rules in regimes.items():
        if only in {None, segment}:
            answer = model.ask(question(market.signals[segment].months[-1], by_rules, policy.regime))
            regimes[segment] = _merge(by_rules, answer)
    return market.model_copy(update={"regime": regimes})


def question(signals: Signals, by_rules: Regime, method: RegimePolicy) -> Question[RegimeReply]:
    def check(reply: RegimeReply) -> None:
        if reply.regime != by_rules.regime and not _supported(signals, method)[reply.regime]:
            raise RejectedError("label", f"The regime is not {reply.regime}.")
        if reply.cycle_stage not in _stages(signals, by_rules.cycle_stage, method):
            raise RejectedError("label", f"The stage is not {reply.cycle_stage}.")
        if reply.analogue != ANALOGUES[reply.regime]:
            raise RejectedError("label", "The analogue must be the one listed with the regime.")

    shown = packet.labels(signals) | packet.changes(signals)
    return Question("regime", PROMPT_VERSION, PROMPT, shown, RegimeReply, check)


def _supported(signals: Signals, method: RegimePolicy) -> dict[RegimeName, bool]:
    """The least that each label claims. Looser than the rules, which must choose one."""
    price, supply = signals.momentum, signals.inventory
    rising, building = price.trend == "up", supply.trend in {"rising", "rising_slowing"}
    return {
        "rate_shock_correction": (signals.rates.policy_year_change or 0.0) > 0 and price.fall_from_peak < 0,
        "affordability_freeze": signals.affordability.state in {"frozen", "strained"} and not rising,
        "speculative_unwind": price.fall_from_peak <= method.early_fall and not rising,
        "liquidity_drought": (building or supply.sales_move < 0) and not rising,
        "demand_reacceleration": rising and not building,
    }


def _stages(signals: Signals, by_rules: Stage, method: RegimePolicy) -> set[Stage]:
    """The rules' stage, or the next more cautious one if the fall from the peak does not belie it."""
    fall, cautious = signals.momentum.fall_from_peak, _STAGES[max(0, _STAGES.index(by_rules) - 1)]
    belied = {"early_decline": fall <= method.early_fall, "late_decline": fall > method.late_fall}
    return {by_rules} if belied.get(cautious) else {by_rules, cautious}


def _merge(by_rules: Regime, answer: RegimeReply | str) -> Regime:
    if isinstance(answer, str):
        return by_rules.model_copy(update={"reason": answer})
    cited = tuple(dict.fromkeys(answer.signals_used))
    return Regime(**answer.model_dump(exclude={"signals_used"}), signals_used=cited, source="model")
