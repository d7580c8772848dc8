"""The what-if's fields, as a form and as a query."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field

from hdis.actions.whatif import Axes, Grid
from hdis.actions.whatif_axes import read_axes
from hdis.web.results import Results
from hdis_shared.base.errors import UserError
from hdis_shared.buyers.profile import Buyer
from hdis_shared.policy.schema import Policy


class BadQuestionError(UserError):
    """The mistake is in the request, not in the home folder."""


class Question(BaseModel):
    """Each field takes one value or several, separated by spaces. Every combination is tried."""

    price: list[str] = Field([], title="Price", description="For example: 550k 650k")
    down_payment: list[str] = Field([], title="Down payment", description="For example: 60k 20%")
    mortgage_rate: list[str] = Field([], title="Mortgage rate", description="For example: 3.5% 4.5%")
    rent: list[str] = Field([], title="Monthly rent", description="For example: 2400")
    horizon_years: list[str] = Field([], title="Years you would stay", description="For example: 5 10")
    risk_tolerance_pct: list[str] = Field([], title="Fall you could bear", description="For example: 8% 15%")
    temperament: list[str] = Field([], title="Temperament", description="Any of those in the policy")
    buyer: str | None = Field(None, description="A profile's file name. Left out: the first.")

    @property
    def axes(self) -> Axes:
        return self.model_dump(exclude={"buyer"})

    def answer(self, results: Results, buyer: Buyer) -> Grid:
        results.market(buyer)  # so that a fault of the home folder is not blamed on the question
        try:
            return results.explore(buyer, self.axes)
        except UserError as error:
            raise BadQuestionError(str(error)) from error

    def mistakes(self, policy: Policy) -> dict[str, str]:
        """By field, so that the form shows them all at once and each in its place."""
        found = {}
        for axis, typed in self.axes.items():
            try:
                read_axes({axis: typed}, policy)
            except UserError as error:
                found[axis] = str(error).removeprefix(f"{axis}: ")
        return found


Asked = Annotated[Question, Query()]
