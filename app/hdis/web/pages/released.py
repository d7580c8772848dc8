"""The pages a person reads."""

from fastapi import Response

from hdis.actions import whatif_axes
from hdis.web.feature import Entry, page_router
from hdis.web.form import Asked, BadQuestionError, Question
from hdis.web.visit import Visitor

router = page_router()
NAV = [
    Entry("What if", "/whatif", "Your purchase", 30),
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
