"""Local: one place against its region and a year ago, and where this buyer can afford such a home."""

from contextlib import suppress
from functools import partial

from fastapi import Response

from hdis.features.cost.typed_purchase import market_figures
from hdis.features.places import action as local
from hdis.features.places.charts import panels
from hdis.web.feature import api_router, page_router
from hdis.web.permission import BUYER
from hdis.web.visit import Visit, Visitor
from hdis_shared.base.errors import NotEnoughDataError, UserError
from hdis_shared.buyers.profile import Profile
from hdis_shared.data.places import ANYWHERE, HOME_TYPE_LABELS, PLACES, HomeType, Place, find_home_type, find_place

router, api = page_router(BUYER), api_router(BUYER)
_SUGGESTIONS = [name for place in PLACES.values() for name in (place.label, *place.holds[place.in_toronto :])]


@router.get("/local")
def page(visit: Visitor, place: str = "", type: str = "") -> Response:
    profile, mistakes = visit.buyer_or_default().profile, {}
    where, kind = ANYWHERE[profile.place or profile.area], local.usual_type(profile)
    try:
        kind = find_home_type(type) if type else kind
    except UserError as error:
        mistakes["type"] = str(error)
    try:
        where = find_place(place) if place.strip() else where
    except UserError as error:
        mistakes["place"] = str(error)
    report, table, day = None, None, visit.results.basis.day
    with suppress(NotEnoughDataError):
        table = _comparison(visit, profile, kind)
        report = None if mistakes else visit.cached(local.report, visit.home, where, kind, day)
    return visit.render(
        "local",
        422 if mistakes else 200,
        place=where,
        kind=kind,
        report=report,
        panels=panels(visit.cached(local.trend, visit.home, where, kind, day), where) if report else [],
        table=table,
        kinds=HOME_TYPE_LABELS,
        suggestions=_SUGGESTIONS,
        typed={"place": place} if "place" in mistakes else {},
        mistakes=mistakes,
    )


@api.get("/local")
def one_place(visit: Visitor, place: str, type: str = "all") -> local.PlaceReport:
    """The JSON of `hdis local PLACE`."""
    where: Place = find_place(place)
    return visit.cached(local.report, visit.home, where, find_home_type(type), visit.results.basis.day)


@api.get("/places")
def all_places(visit: Visitor, type: str = "all") -> local.Comparison:
    """The JSON of `hdis local` with no place."""
    return _comparison(visit, visit.buyer.profile, find_home_type(type))


def _comparison(visit: Visit, profile: Profile, kind: HomeType) -> local.Comparison:
    day, policy = visit.results.basis.day, visit.results.basis.policy
    market = partial(visit.cached, market_figures, visit.results.pipeline, day)
    return visit.cached(local.compare, visit.home, kind, day, local.limits(profile, kind, market, day, policy))
