"""The market beyond the signs: its distance from the peak, the buyer's place, a bad outcome, regret and bargaining."""

from collections.abc import Iterator, Sequence

from hdis_services.memo.content import Item, Narration, Need, Section, section
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.week import Week
from hdis_shared.wording import market, regret, risk
from hdis_shared.wording.clauses import sentence
from hdis_shared.wording.labels import REGIME_WORDS
from hdis_shared.wording.notices import as_last_known, too_old
from hdis_shared.wording.places import local_line


def narration_by_rules(state: Assessment) -> Narration:
    if state.turn and state.turn.state == "no_correction" and not state.data.blocks_buy:
        return Narration(lines=(), source="rules")  # the call's own sentence says it
    fall = -state.signals.momentum.fall_from_peak
    level = f"{fall:.1%} below their peak" if round(fall, 3) else "at their peak"
    line = f"Prices were {level} when last known." if too_old(state.data) else f"Prices are {level}."
    return Narration(lines=(line,), source="rules")


def the_market(state: Assessment, weeks: Sequence[Week]) -> Section:
    return section(as_last_known("Risk and the market", state.data), _items(state, weeks))


def _items(state: Assessment, weeks: Sequence[Week]) -> Iterator[Item]:
    yield _risk(state)
    yield Item(text=_regret(state, weeks), need=Need.CENTRAL)
    if state.local:
        yield Item(text=local_line(state.local), need=Need.IMPORTANT)
    yield Item(text=_bargaining(state), need=Need.USEFUL)
    if state.regime.source == "model":
        yield Item(text=f"It looks like {REGIME_WORDS[state.regime.regime]} (model-labelled).", need=Need.DETAIL)


def _bargaining(state: Assessment) -> str:
    """Where the range is the place's own, the line above has said what homes there sold for against asking."""
    if state.leverage.range_source == "place":
        return f"{sentence(market.room(state))} {market.expected_discount(state)}"
    return market.negotiation(state)


def _risk(state: Assessment) -> Item:
    """Alone, a mild figure would read as a promise. The opening has said the worst fall, if it is the present one."""
    if not need(state.purchase).exposure:
        return Item(text=need(risk.for_an_owner(state)), need=Need.CENTRAL)
    simulated, said = need(state.montecarlo), risk.summary(state)
    worst = simulated.worst_fall_on_record
    if worst >= simulated.downside or risk.size(worst) == risk.size(state.signals.momentum.fall_from_peak):
        return Item(text=said, need=Need.CENTRAL)
    return Item(text=f"{said} {risk.worst_here(state)}", brief=said, need=Need.CENTRAL)


def _regret(state: Assessment, weeks: Sequence[Week]) -> str:
    """The trend goes back as far as the weeks carried are of the same market and rules."""
    now, same = need(state.regret), (state.segment, state.area, state.rules)
    first = next((week for week in weeks if (week.segment, week.area, week.rules) == same), None)
    return regret.balance(now) + (f" {regret.trend(now, first.regret, first.as_of)}" if first else "")
