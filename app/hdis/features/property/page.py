"""A buyer's properties, and the pages of each."""

from contextlib import suppress

from fastapi import Response

from hdis.features.plan.of_property import TestedReview
from hdis.features.property import forms
from hdis.features.property.action import Overview, Properties, calendar_of, closing_statement, offer_sheet
from hdis.features.property.waterfall import value_waterfall
from hdis.features.record.depart import depart
from hdis.home import FAULTS
from hdis.web.feature import api_router, page_router
from hdis.web.permission import BUYER
from hdis.web.posted import Posted
from hdis.web.visit import Visit, Visitor
from hdis_services.journey.words import advice as advice_words
from hdis_services.journey.words import fields
from hdis_services.journey.words import property as property_words
from hdis_services.journey.words.property import saved
from hdis_shared.base.errors import NotFoundError, StoreError, UserError
from hdis_shared.model.assessment import Assessment
from hdis_shared.property import deadline_words

router, api = page_router(BUYER), api_router(BUYER)
WORDS = {"advice": advice_words, "property": property_words, "property_fields": fields, "deadlines": deadline_words}
PARTS = {
    "": "Overview",
    "value": "Value",
    "mortgage": "Mortgage",
    "insurance": "Insurance",
    "inspection": "Inspection",
    "details": "Details",
}
_FILES = {
    "deadlines.ics": (calendar_of, "text/calendar"),
    "offer-sheet.pdf": (offer_sheet, "application/pdf"),
    "closing-statement.pdf": (closing_statement, "application/pdf"),
}
_COMPARED = 6
_SALES_LISTED = 60
_SHARED = {"forms": forms, "PARTS": PARTS}


def _properties(visit: Visit) -> Properties:
    return Properties(visit.home, visit.buyer_id, visit.results.pipeline)


def _path(token: str, part: str = "") -> str:
    return f"/properties/{token}/{part}".rstrip("/")


def _list(visit: Visit, code: int = 200, **failed: object) -> Response:
    """Only those that stand side by side are worked out in full: the ones ticked, or else the newest."""
    properties, ticked = _properties(visit), visit.request.query_params.getlist("compare")
    glances = properties.glances()
    chosen = [each for each in glances if each.token in ticked] or glances
    reviews = [properties.review(each.token) for each in chosen[-_COMPARED:]]
    return visit.render("properties", code, glances=glances, reviews=reviews, most=_COMPARED, **_SHARED, **failed)


def _call(visit: Visit) -> Assessment | None:
    with suppress(*FAULTS):
        return visit.results.today(visit.buyer)
    return None


def _page(visit: Visit, token: str, part: str, code: int = 200, **failed: object) -> Response:
    if part not in PARTS:
        raise NotFoundError("A property has no such page.")
    properties = _properties(visit)
    dossier = properties.dossier(token)
    review = properties.review_of(dossier)
    context = {
        "review": review,
        "state": dossier.property,
        "quotes": properties.quotes,
        "quote_removals": properties.quote_removals if part == "mortgage" else [],
        "part": part,
        "base": _path(token),
        "here": _path(token, part),
        "call": None if part else _call(visit),
        "coping": [] if part else properties.tested(review).rows,
        "chart": review.value and value_waterfall(review.value.valuation),
        "sales": dossier.sales if len(dossier.sales) <= _SALES_LISTED else (),
    }
    return visit.render(f"property_{part or 'overview'}", code, **_SHARED, **context, **failed)


@router.get("/properties")
def properties(visit: Visitor) -> Response:
    return _list(visit)


@router.post("/properties")
def add(visit: Visitor, form: Posted) -> Response:
    sent = forms.Sent(form)
    try:
        typed = dict(sent.submission.typed)
        review = _properties(visit).add(typed.pop("name", ""), typed)
    except StoreError:
        raise
    except UserError as error:
        return _list(visit, 422, **sent.refused(error))
    return visit.done("Added. Work through the checklist in any order.", _path(review.token))


@router.post("/properties/{token}/remove")
def remove(visit: Visitor, token: str, _: Posted) -> Response:
    _properties(visit).remove(token)
    return visit.done("Removed, with all that was entered about it.", "/properties")


@router.get("/properties/{token}")
@router.get("/properties/{token}/{part}")
def one(visit: Visitor, token: str, part: str = "") -> Response:
    if part not in _FILES:
        return _page(visit, token, part)
    make, media_type = _FILES[part]
    return visit.download(make(_properties(visit).review(token)), part, media_type)


@router.post("/properties/{token}")
@router.post("/properties/{token}/{part}")
def change(visit: Visitor, token: str, form: Posted, part: str = "") -> Response:
    sent, part = forms.Sent(form), part if part in PARTS else ""
    try:
        if sent.name == "depart":  # the ledger can never forget, so it is not told which home
            depart(visit.home, "Went ahead with a purchase", sent["why"], buyer=visit.buyer_id)
            return visit.done("Recorded beside the call, with your reason.", _path(token))
        _, made, notes = sent.save(_properties(visit), token)
    except (NotFoundError, StoreError):
        raise
    except UserError as error:
        if sent.name not in forms.WITH_FIELDS:
            return visit.done(str(error), _path(token, part), failed=True)
        return _page(visit, token, part, 422, **sent.refused(error))
    return visit.done("\n".join([*saved(made), *notes]), _path(token, part))


@api.get("/properties", summary="A buyer's properties, each reconciled")
def properties_json(visit: Visitor) -> Overview:
    return _properties(visit).overview()


@api.get("/properties/{token}", summary="One property, reconciled")
def property_json(visit: Visitor, token: str) -> TestedReview:
    properties = _properties(visit)
    return properties.tested(properties.review(token)).review
