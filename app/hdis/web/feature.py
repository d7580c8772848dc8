"""What a module in `pages/` declares, and how those modules are found."""

import importlib
import pkgutil
from collections.abc import Iterable
from types import ModuleType
from typing import Literal, NamedTuple, get_args

from fastapi import APIRouter
from pydantic import Field

from hdis.web import pages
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


def page_router() -> APIRouter:
    return APIRouter(include_in_schema=False)


def api_router() -> APIRouter:
    return APIRouter(
        prefix="/api",
        responses={
            404: {"model": Problem, "description": "There is no such buyer."},
            409: {"model": Problem, "description": "There is too little data, or a faulty profile, policy or store."},
            422: {"model": Problem, "description": "A value in the request cannot be used."},
        },
    )


def find_features() -> list[ModuleType]:
    names = (module.name for module in pkgutil.iter_modules(pages.__path__))
    return [importlib.import_module(f"{pages.__name__}.{name}") for name in names]


def menu_of(features: Iterable[ModuleType]) -> dict[Section, list[Entry]]:
    entries = sorted((entry for feature in features for entry in getattr(feature, "NAV", ())), key=lambda e: e.order)
    return {section: [entry for entry in entries if entry.section == section] for section in get_args(Section)}
