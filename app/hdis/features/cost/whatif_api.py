"""The what-if as JSON. Its page is Cost."""

from typing import TYPE_CHECKING, Annotated, Any

from fastapi import Query, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, create_model

from hdis.features.cost import whatif
from hdis.features.cost.fields import AXES
from hdis.web.feature import api_router
from hdis.web.permission import BUYER
from hdis.web.visit import Visitor
from hdis_shared.base.errors import UserError
from hdis_shared.base.text import printable

api = api_router(BUYER)


class _Whose(BaseModel):
    buyer: str | None = Field(None, description="A profile's file name. Left out: the first.")

    @property
    def axes(self) -> dict[str, list[str]]:
        return self.model_dump(exclude={"buyer"})


_ASKED = {axis: field for axis, field in AXES.items() if axis not in {"loss_aversion", "fomo_sensitivity"}}
_PARAMETERS: dict[str, Any] = {
    axis: (list[str], Field([], title=field.label, description=field.summary)) for axis, field in _ASKED.items()
}
if TYPE_CHECKING:
    Question = _Whose
else:
    Question = create_model("Question", __base__=_Whose, **_PARAMETERS)
Asked = Annotated[Question, Query()]


@api.get("/whatif", response_model=whatif.Grid, operation_id="whatif_api_whatif_get")
def whatif_json(visit: Visitor, question: Asked) -> whatif.Grid | Response:
    """Every combination of the values given, space-separated or repeated. With none, nearby values in turn."""
    results = visit.results
    results.ready(visit.buyer)  # outside the try: a fault of the home is not blamed on what was asked
    try:
        return whatif.explore(results.pipeline, visit.buyer, results.basis.day, question.axes)
    except UserError as error:
        return JSONResponse({"error": "\n".join(map(printable, str(error).splitlines()))}, 422)
