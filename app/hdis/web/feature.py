"""What a feature's page declares: its routers, who may use them, and its place in the menu."""

from collections.abc import Iterable
from types import ModuleType
from typing import Literal, NamedTuple, get_args

from fastapi import APIRouter
from pydantic import Field

from hdis.web.permission import Rule
from hdis_shared.base.frozen import Frozen

Section = Literal["The market", "Your purchase", "Keeping up", "Behind the call"]


class Entry(NamedTuple):
    """A page's place in the menu. It is the current one for every address under its path."""

    label: str
    path: str
    section: Section
    order: int = 50


class Problem(Frozen):
    error: str = Field(description="The cause and the cure.")


def page_router(rule: Rule | None = None) -> APIRouter:
    """`rule` says who may use its routes. One that differs says so itself, as in `tags=[OWNER]`."""
    return APIRouter(include_in_schema=False, tags=[rule] if rule else None)


def api_router(rule: Rule | None = None) -> APIRouter:
    return APIRouter(
        prefix="/api",
        tags=[rule] if rule else None,
        responses={
            404: {"model": Problem, "description": "There is no such buyer."},
            409: {"model": Problem, "description": "There is too little data, or a faulty profile, policy or store."},
            422: {"model": Problem, "description": "A value in the request cannot be used."},
        },
    )


def menu_of(features: Iterable[ModuleType]) -> dict[Section, list[Entry]]:
    entries = sorted((entry for feature in features for entry in getattr(feature, "NAV", ())), key=lambda e: e.order)
    return {section: [entry for entry in entries if entry.section == section] for section in get_args(Section)}
