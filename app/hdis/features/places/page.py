"""Where to look: a shortlist for this buyer, a map, and one place to try and to make their own."""

from contextlib import suppress

from fastapi import Response

from hdis.features.cost import action as cost
from hdis.features.cost.page import market_of
from hdis.features.places import action as local
from hdis.features.places import shortlist, tiles, words
from hdis.features.places.charts import panels
from hdis.web.feature import api_router, page_router
from hdis.web.permission import BUYER
from hdis.web.posted import Posted
from hdis.web.visit import Visit, Visitor
from hdis_shared.base.errors import FieldError, NotEnoughDataError, UserError
from hdis_shared.buyers.keys import described
from hdis_shared.buyers.profile import Profile
from hdis_shared.data.places import (
    ANYWHERE,
    HOME_TYPE_LABELS,
    PLACES,
    HomeType,
    Place,
    find_anywhere,
    find_home_type,
    types_of,
)
from hdis_shared.forms.common import HOME_TYPE, PLACE
from hdis_shared.forms.reading import Fields, try_values
from hdis_shared.wording.places import homes_in

router, api = page_router(BUYER), api_router(BUYER)
WORDS = {"shortlist": words}
_ASKED: Fields = {"place": PLACE, "type": HOME_TYPE, "region": PLACE}
_SUGGESTIONS = [name for place in ANYWHERE.values() for name in (place.label, *place.holds[place.in_toronto :])]
_REGIONS = {
    place.id: place.name if place.parent else "Anywhere"
    for place in (PLACES["gta"], *PLACES["gta"].children, *(each for each in ANYWHERE.values() if each.districts))
}


@router.get("/local")
def page(visit: Visitor) -> Response:
    profile, query, day = visit.buyer_or_default().profile, visit.request.query_params, visit.results.basis.day
    asked, mistakes = try_values(_ASKED, {name: query.get(name) for name in _ASKED})
    segment = visit.segment or profile.segment
    kind = asked.get("type") or (local.usual_type(profile) if segment == profile.segment else types_of(segment)[0])
    place = ANYWHERE[asked["place"]] if asked.get("place") else None
    ticked = {name: "yes" for name in ("within_reach", "upper_hand") if query.get(name)}
    only = shortlist.Filters(ANYWHERE[asked.get("region") or "gta"], "within_reach" in ticked, "upper_hand" in ticked)
    report = table = None
    with suppress(NotEnoughDataError):
        table = _comparison(visit, profile, kind).filtered(only)
        report = visit.cached(local.report, visit.home, place, kind, day) if place else None
    return visit.render(
        "local",
        422 if mistakes else 200,
        profile=profile,
        place=place,
        kind=kind,
        report=report,
        costing=_costing(visit, profile, place, kind) if place and report else None,
        panels=panels(visit.cached(local.trend, visit.home, place, kind, day), place) if place and report else [],
        table=table,
        only=only,
        view={"type": kind, "region": only.region.id if only.region.parent else None, **ticked},
        tiles=tiles,
        kinds=HOME_TYPE_LABELS,
        regions=_REGIONS | ({only.region.id: only.region.name} if only.region.parent else {}),
        suggestions=_SUGGESTIONS,
        typed={"place": query["place"]} if "place" in mistakes else {},
        mistakes=mistakes,
    )


@router.post("/local")
def make_mine(visit: Visitor, form: Posted) -> Response:
    place, kind = find_anywhere(form["place"]), find_home_type(form["type"])
    try:
        gone = local.make_theirs(visit.home, visit.buyer, place, kind, keep_price=bool(form["keep_price"]))
    except UserError as error:
        return visit.done(f"Nothing was saved. {error.cause}", "/local", failed=True, place=place.id, type=kind)
    removed = f" These no longer apply, and were removed. {described(gone)}." if gone else ""
    said = f"Your call and your plan are now about {homes_in(place.id, [kind])}.{removed} {visit.record()}"
    return visit.done(said, "/local", place=place.id)


@api.get("/local")
def one_place(visit: Visitor, place: str, type: str = "all") -> local.PlaceReport:
    """The JSON of `hdis local PLACE`."""
    return visit.cached(local.report, visit.home, find_anywhere(place), find_home_type(type), visit.results.basis.day)


@api.get("/places")
def all_places(visit: Visitor, type: str = "all") -> shortlist.Comparison:
    """The JSON of `hdis local` with no place."""
    return _comparison(visit, visit.buyer.profile, find_home_type(type))


def _comparison(visit: Visit, profile: Profile, kind: HomeType) -> shortlist.Comparison:
    rate = shortlist.rate_for(profile, market_of(visit))
    return visit.cached(shortlist.compare, visit.home, profile, kind, rate, visit.results.basis.day)


def _costing(visit: Visit, profile: Profile, place: Place, kind: HomeType) -> cost.Costing | None:
    """As Cost would show it. None unless the place has a price that a call would use."""
    tried, market, basis = profile.looking_at(place, kind), market_of(visit), visit.results.basis
    if (going := market(tried)) and going.local:
        with suppress(FieldError):
            return cost.work_out(tried, {}, market, basis.day, basis.policy)
    return None
