"""The market beyond the signs: its distance from the peak, the buyer's place, bargaining, and a bad outcome."""

from collections.abc import Iterator

from hdis_services.memo.content import Item, Narration, Need, Section, section
from hdis_shared.base.formats import counted, dollars
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.wording import market
from hdis_shared.wording.labels import REGIME_WORDS
from hdis_shared.wording.places import local_line

_LEAST_LOSS = -0.01


def narration_by_rules(state: Assessment) -> Narration:
    if state.turn and state.turn.state == "no_correction" and not state.data.stale:  # the call's own sentence says it
        return Narration(lines=(), source="rules")
    fall = -state.signals.momentum.fall_from_peak
    level = f"{fall:.1%} below their peak" if round(fall, 3) else "at their peak"
    line = f"Prices were {level} when last known." if state.data.stale else f"Prices are {level}."
    return Narration(lines=(line,), source="rules")


def the_market(state: Assessment) -> Section:
    return section("The market", _items(state))


def _items(state: Assessment) -> Iterator[Item]:
    if state.local:
        yield Item(text=local_line(state.local), need=Need.CENTRAL)
    yield Item(text=market.negotiation(state), need=Need.USEFUL)
    # In a rising market the test shows no loss, which would read as a promise.
    if need(state.purchase).exposure and need(state.montecarlo).chosen.p25 <= _LEAST_LOSS:
        yield Item(text=_bad_outcome(state), need=Need.USEFUL)
    if state.regime.source == "model":
        yield Item(text=f"It looks like {REGIME_WORDS[state.regime.regime]} (model-labelled).", need=Need.DETAIL)


def _bad_outcome(state: Assessment) -> str:
    simulated, purchase = need(state.montecarlo), need(state.purchase)
    span = counted(simulated.months, "month") if simulated.months % 12 else counted(simulated.months // 12, "year")
    fall, worst = -simulated.chosen.p25, -simulated.worst_fall_on_record
    cost = f"{dollars(round(fall * purchase.exposure, -2))}{' on the step up' * bool(purchase.sale)}"
    tested = f"In a test of the downside, which is no forecast, one run in four lost {fall:.1%} ({cost}) or more"
    return f"{tested} in {span}." + f" Prices here have fallen as much as {worst:.1%}." * (worst > fall)
