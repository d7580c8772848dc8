"""The pages a person reads."""

from fastapi import Response
from fastapi.responses import HTMLResponse

from hdis.actions import whatif_axes
from hdis.evidence.backtest import findings
from hdis.evidence.backtest.figures import figures
from hdis.evidence.backtest.html import render_html
from hdis.web.feature import Entry, page_router
from hdis.web.form import Asked, BadQuestionError, Question
from hdis.web.headers import document_policy
from hdis.web.visit import Visitor
from hdis_shared.data.series import Segment

router = page_router()
NAV = [
    Entry("What if", "/whatif", "Your purchase", 30),
    Entry("Record", "/backtest", "Behind the call", 30),
]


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


@router.get("/backtest")
def backtest(visit: Visitor, segment: Segment | None = None) -> Response:
    test = visit.results.backtest(visit.buyer, segment)
    return visit.render("backtest", test=test, figures=figures(test), findings=findings)


@router.get("/backtest/report")
def backtest_report(visit: Visitor, segment: Segment | None = None) -> Response:
    return _document(render_html([visit.results.backtest(visit.buyer, segment)]))


def _document(html: str) -> Response:
    return HTMLResponse(html, headers=document_policy(html))
