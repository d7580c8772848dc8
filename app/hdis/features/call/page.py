"""The call, and one step further in: the market's panels, the reasons and the two regrets."""

from fastapi import Response

from hdis.features.call import regret_words
from hdis.features.call.charts import price_chart, price_line, regret_chart, risk_chart
from hdis.features.call.panels import panels
from hdis.features.call.price_history import price_history
from hdis.features.call.thresholds import thresholds
from hdis.web.feature import page_router
from hdis.web.permission import BUYER
from hdis.web.visit import Visitor
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.budget.household import Household
from hdis_shared.budget.words import advice, answer
from hdis_shared.data.series import Segment
from hdis_shared.model.assessment import need
from hdis_shared.model.decision import MARKET_GUARDS

router = page_router(BUYER)
WORDS = {"scales": regret_words}


@router.get("/")
def call(visit: Visitor) -> Response:
    state, results = visit.results.current(visit.buyer), visit.results
    where = results.pipeline, state.segment, state.area, results.basis.day
    history, followed = visit.cached(price_history, *where), need(state.montecarlo).followed
    household = Household.of(state, results.basis.policy)
    return visit.render(
        "call",
        state=state,
        afford=answer(household, need(state.purchase)),
        advice=advice(state, household),
        chart=price_chart(history, state.segment),
        price=price_line(history),
        price_is_the_gtas=history.area != state.area,
        band=followed and risk_chart(history, followed),
        entries=[entry for entry in visit.home.ledger().entries(visit.buyer_id) if entry.changed],
    )


@router.get("/market")
def market(visit: Visitor, segment: Segment | None = None) -> Response:
    own, policy = visit.results.market(visit.buyer), visit.results.basis.policy
    try:
        shown, problem = visit.results.market(visit.buyer, segment), None
    except NotEnoughDataError as error:
        shown, problem = own, error
    return visit.render(
        "market",
        state=shown,
        own=own.segment,
        segment=segment or own.segment,
        panels=[] if problem else panels(shown, policy),
        problem=problem,
    )


@router.get("/why")
def why(visit: Visitor) -> Response:
    state = visit.results.current(visit.buyer)
    return visit.render("why", state=state, thresholds=thresholds(state), market_guards=MARKET_GUARDS)


@router.get("/regret")
def regret(visit: Visitor) -> Response:
    state, timeline = visit.results.current(visit.buyer), visit.results.timeline(visit.buyer)
    band = visit.results.basis.policy.regret.band
    return visit.render(
        "regret",
        state=state,
        timeline=timeline,
        monthly=regret_chart(timeline.months, band, state.segment),
        weekly=regret_chart(timeline.weeks, band, None),
    )
