"""Who may do what. Every route names its rule, and one with none is open to nobody."""

from enum import StrEnum
from typing import NamedTuple

from fastapi import FastAPI
from fastapi.routing import RouteContext, iter_route_contexts
from starlette.routing import Match


class Audience(StrEnum):
    ANYONE = "anyone"
    BUYER = "a buyer or the owner"
    OWNER = "the owner"


ANYONE, BUYER, OWNER = Audience.ANYONE, Audience.BUYER, Audience.OWNER
_UNTAGGED = {"/static": BUYER, "/openapi.json": OWNER}  # the framework's own routes take no tags


class Actor(NamedTuple):
    """Who is asking. A stranger has no actor."""

    buyer: str | None = None  # an invited buyer's id; None is the owner

    @property
    def is_owner(self) -> bool:
        return self.buyer is None


def permits(rule: Audience | None, actor: Actor | None) -> bool:
    if rule is None or actor is None:
        return rule is ANYONE
    return rule is not OWNER or actor.is_owner


def audience_of(route: RouteContext | None) -> Audience | None:
    """A route's own tag comes after its router's, and wins."""
    if route is None:
        return None
    rules = [tag for tag in getattr(route, "tags", ()) if isinstance(tag, Audience)]
    return rules[-1] if rules else _UNTAGGED.get(route.path or "")


def route_for(app: FastAPI, method: str, path: str) -> RouteContext | None:
    """The one that the router will choose."""
    scope = {"type": "http", "method": method, "path": path}
    return next((route for route in iter_route_contexts(app.routes) if route.matches(scope)[0] is Match.FULL), None)
