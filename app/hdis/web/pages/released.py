"""The pages a person reads."""

from datetime import date

from fastapi import Response
from fastapi.responses import HTMLResponse

from hdis.actions import whatif_axes
from hdis.evidence.backtest import findings
from hdis.evidence.backtest.figures import figures
from hdis.evidence.backtest.html import render_html
from hdis.web.feature import Entry, page_router
from hdis.web.form import Asked, BadQuestionError, Question
from hdis.web.headers import document_policy
from hdis.web.panels import panels
from hdis.web.regret_chart import regret_chart
from hdis.web.visit import Visitor
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.data.series import Segment
from hdis_shared.model.memo import Format
from hdis_shared.stores.memos import list_memos, read_memo
from hdis_shared.wording.notices import stale_warning

router = page_router()
NAV = [
    Entry("The call", "/", "The market", 10),
    Entry("Why", "/why", "Behind the call", 10),
    Entry("Regret", "/regret", "Behind the call", 20),
    Entry("What if", "/whatif", "Your purchase", 30),
    Entry("Memos", "/memos", "Keeping up", 10),
    Entry("Record", "/backtest", "Behind the call", 30),
    Entry("Data", "/data", "Behind the call", 40),
]


@router.get("/")
def dashboard(visit: Visitor, segment: Segment | None = None) -> Response:
    """The banner is always the buyer's own. The switch changes only the market below it."""
    standing, policy = visit.results.standing(visit.buyer), visit.home.basis().policy
    own = visit.results.market(visit.buyer)
    try:
        shown, problem = visit.results.market(visit.buyer, segment), None
    except NotEnoughDataError as error:
        shown, problem = own, str(error)
    return visit.render(
        "dashboard",
        standing=standing,
        policy=policy,
        market=shown,
        segment=segment or own.segment,
        panels=[] if problem else panels(shown, policy),
        problem=problem,
        stale=stale_warning(own.data) or stale_warning(shown.data),
    )


@router.get("/why")
def why(visit: Visitor) -> Response:
    return visit.render("why", standing=visit.results.standing(visit.buyer))


@router.get("/regret")
def regret(visit: Visitor) -> Response:
    timeline, band = visit.results.timeline(visit.buyer), visit.home.basis().policy.regret.band
    return visit.render(
        "regret",
        standing=visit.results.standing(visit.buyer),
        timeline=timeline,
        band=band,
        monthly=regret_chart(timeline.months, band),
        weekly=regret_chart(timeline.weeks, band, weekly=True),
    )


@router.get("/whatif")
def whatif(visit: Visitor, question: Asked) -> Response:
    purchase = visit.results.today(visit.buyer).purchase
    policy = visit.home.basis().policy
    grid, mistakes = None, question.mistakes(policy)
    if not mistakes:
        try:
            grid = question.answer(visit.results, visit.buyer)
        except BadQuestionError as error:
            mistakes = {"all": str(error)}
    return visit.render(
        "whatif",
        422 if mistakes else 200,
        fields=Question.model_fields,
        typed=question.axes,
        purchase=purchase,
        temperaments=policy.buyer.temperaments,
        mistakes=mistakes,
        grid=grid,
        axes=whatif_axes,
    )


@router.get("/memos")
def memos(visit: Visitor) -> Response:
    return visit.render("memos", memos=list_memos(visit.home.settings, visit.buyer_id))


@router.get("/memos/draft")
def draft_memo(visit: Visitor) -> Response:
    return _document(visit.results.draft_memo(visit.buyer))


@router.get("/memos/{week}/{issue}/memo.{kind}")
def memo(visit: Visitor, week: date, issue: int, kind: Format) -> Response:
    content = read_memo(visit.home.settings, visit.buyer_id, week, issue, kind)
    if kind == "html":
        return _document(content.decode(errors="replace"))
    if kind == "md":
        return Response(content, media_type="text/plain")
    name = {"Content-Disposition": f'attachment; filename="memo-{week}.pdf"'}
    return Response(content, media_type="application/pdf", headers=name)


@router.get("/backtest")
def backtest(visit: Visitor, segment: Segment | None = None) -> Response:
    test = visit.results.backtest(visit.buyer, segment)
    return visit.render("backtest", test=test, figures=figures(test), findings=findings)


@router.get("/backtest/report")
def backtest_report(visit: Visitor, segment: Segment | None = None) -> Response:
    return _document(render_html([visit.results.backtest(visit.buyer, segment)]))


@router.get("/data")
def data(visit: Visitor, segment: Segment | None = None) -> Response:
    status = visit.results.status(visit.buyer_or_default(), segment)
    return visit.render("data", status=status, warnings=visit.data_warnings(segment))


def _document(html: str) -> Response:
    return HTMLResponse(html, headers=document_policy(html))
