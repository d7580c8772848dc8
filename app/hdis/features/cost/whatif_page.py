"""What if: today's call for other numbers. Nothing is saved."""

from typing import TYPE_CHECKING, Annotated, Any

from fastapi import Query, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, create_model

from hdis.features.cost import whatif, whatif_axes
from hdis.features.cost.fields import AXES
from hdis.web.feature import api_router, page_router
from hdis.web.permission import BUYER
from hdis.web.visit import Visit, Visitor
from hdis_shared.base.errors import UserError, by_field
from hdis_shared.base.text import printable
from hdis_shared.buyers.profile import Buyer
from hdis_shared.model.assessment import need
from hdis_shared.model.market import Market

router, api = page_router(BUYER), api_router(BUYER)


class _Whose(BaseModel):
    buyer: str | None = Field(None, description="A profile's file name. Left out: the first.")

    @property
    def axes(self) -> dict[str, list[str]]:
        return self.model_dump(exclude={"buyer"})


_ON_THE_PAGE = {axis: field for axis, field in AXES.items() if axis not in {"loss_aversion", "fomo_sensitivity"}}
_PARAMETERS: dict[str, Any] = {
    axis: (list[str], Field([], title=field.label, description=field.summary)) for axis, field in _ON_THE_PAGE.items()
}
if TYPE_CHECKING:
    Question = _Whose
else:
    Question = create_model("Question", __base__=_Whose, **_PARAMETERS)
Asked = Annotated[Question, Query()]


def _ready(visit: Visit) -> tuple[Market, Buyer]:
    """Read before the question is, so that a fault of the home is not blamed on what was typed."""
    return visit.results.ready(visit.buyer), visit.results.pipeline.place(visit.buyer, visit.results.basis.day)


@router.get("/whatif")
def page(visit: Visitor, question: Asked) -> Response:
    (market, buyer), policy = _ready(visit), visit.results.basis.policy
    state, grid, mistakes = visit.results.today(visit.buyer), None, {}
    shown = [axis for axis in question.axes if not (buyer.profile.owns and axis in {"rent", "first_time_buyer"})]
    try:
        grid = whatif.explore(market, buyer, question.axes, policy)
    except UserError as error:
        mistakes = by_field(error, shown)
    return visit.render(
        "whatif",
        422 if mistakes else 200,
        fields={axis: AXES[axis] for axis in shown},
        chosen=question.axes,
        typed={axis: " ".join(values) for axis, values in question.axes.items()},
        mistakes=mistakes,
        now=whatif_axes.as_they_are(buyer.profile, need(state.purchase)),
        temperaments={name: name.capitalize() for name in policy.buyer.temperaments},
        state=state,
        grid=grid,
        axes=whatif_axes,
    )


@api.get("/whatif", response_model=whatif.Grid, operation_id="whatif_api_whatif_get")
def whatif_json(visit: Visitor, question: Asked) -> whatif.Grid | Response:
    """Every combination of the values given, space-separated or repeated. With none, nearby values in turn."""
    (market, buyer), policy = _ready(visit), visit.results.basis.policy
    try:
        return whatif.explore(market, buyer, question.axes, policy)
    except UserError as error:
        return JSONResponse({"error": "\n".join(map(printable, str(error).splitlines()))}, 422)
