"""What a feature's page declares: its routers, and who may use them."""

from fastapi import APIRouter
from pydantic import Field

from hdis.web.permission import Audience
from hdis_shared.base.frozen import Frozen


class Problem(Frozen):
    error: str = Field(description="The cause and the cure.")


def page_router(rule: Audience | None = None) -> APIRouter:
    """`rule` says who may use its routes. One that differs says so itself, as in `tags=[OWNER]`."""
    return APIRouter(include_in_schema=False, tags=[rule] if rule else None)


def api_router(rule: Audience | None = None) -> APIRouter:
    return APIRouter(
        prefix="/api",
        tags=[rule] if rule else None,
        responses={
            404: {"model": Problem, "description": "There is no such buyer."},
            409: {"model": Problem, "description": "There is too little data, or a faulty profile, policy or store."},
            422: {"model": Problem, "description": "A value in the request cannot be used."},
        },
    )
