"""What if: today's call for other numbers. Nothing is saved."""

from typing import Annotated

from fastapi import Query, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from hdis.features.cost import whatif, whatif_axes
from hdis.web.feature import Entry, api_router, page_router
from hdis.web.visit import Visit, Visitor
from hdis_shared.base.errors import UserError, by_field
from hdis_shared.base.text import printable
from hdis_shared.buyers.profile import Buyer
from hdis_shared.model.assessment import need
from hdis_shared.model.market import Market

router, api = page_router(), api_router()
NAV = [Entry("What if", "/whatif", "Your purchase", 30)]


class Question(BaseModel):
    """Each field takes one value or several, separated by spaces. Every combination is tried."""

    price: list[str] = Field([], title="Price", description="For example: 550k 650k")
    down_payment: list[str] = Field([], title="Down payment", description="For example: 60k 20%")
    mortgage_rate: list[str] = Field([], title="Mortgage rate", description="For example: 3.5% 4.5%")
    income: list[str] = Field([], title="Household income, a year", description="For example: 140k 160k")
    cash: list[str] = Field([], title="Savings for this purchase", description="For example: 100k 150k")
    rent: list[str] = Field([], title="Your rent, a month", description="For example: 2400")
    horizon_years: list[str] = Field([], title="Years you would stay", description="For example: 5 10")
    risk_tolerance_pct: list[str] = Field([], title="A fall you could live with", description="For example: 8% 15%")
    in_toronto: list[str] = Field([], title="In the City of Toronto", description="yes, no or both")
    first_time_buyer: list[str] = Field([], title="A first home", description="yes, no or both")
    temperament: list[str] = Field([], title="Temperament", description="Any of those in the policy")
    buyer: str | None = Field(None, description="A profile's file name. Left out: the first.")

    @property
    def axes(self) -> dict[str, list[str]]:
        return self.model_dump(exclude={"buyer"})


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
        fields={axis: Question.model_fields[axis] for axis in shown},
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
