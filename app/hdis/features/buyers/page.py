"""All buyers, for an adviser or a household with two plans."""

from typing import NamedTuple

from fastapi import Response

from hdis.features.buyers import action as buyers
from hdis.home import FAULTS
from hdis.web.feature import Entry, page_router
from hdis.web.permission import OWNER
from hdis.web.posted import Posted
from hdis.web.visit import Visit, Visitor
from hdis_shared.base.errors import FieldError, NotEnoughDataError, UserError, cause_of
from hdis_shared.buyers.files import ProfileFile
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.memo import MemoRecord
from hdis_shared.stores import ledger
from hdis_shared.stores.memos import list_memos

router = page_router(OWNER)
NAV = [Entry("All buyers", "/buyers", "Keeping up", 30)]
SHOWN = 50  # buyers a page


class Line(NamedTuple):
    who: ProfileFile
    state: Assessment | None
    problem: str | None
    changes: list[ledger.Entry]  # the first decision, and each change of action since
    memo: MemoRecord | None


@router.get("/buyers")
def everyone(visit: Visitor, page: int = 1) -> Response:
    return _page(visit, 200, page)


@router.post("/buyers")
def add(visit: Visitor, form: Posted) -> Response:
    try:
        added = buyers.add_buyer(visit.home, form["name"])
    except FieldError as error:
        return _page(visit, 422, 1, typed=form.typed, mistakes=error.by_field)
    return visit.done(f"{form['name']} is added. Fill in what you know.", "/numbers", buyer=added)


@router.post("/buyers/remove")
def remove(visit: Visitor, form: Posted) -> Response:
    gone = next((file for file in visit.roster if file.id == form["id"]), None)
    if gone is None:
        raise UserError("That buyer has been removed already.")
    kept = buyers.remove_buyer(visit.home, gone.id)
    said = f"Removed: {gone.label}. A copy of the numbers is in the buyers folder, as {kept}."
    return visit.done(said, "/buyers", buyer=visit.whose.id if visit.whose and visit.whose != gone else None)


def _page(visit: Visit, code: int, page: int, **form: object) -> Response:
    files = sorted(visit.home.roster(), key=lambda file: file.label.casefold())
    pages = range(1, (len(files) - 1) // SHOWN + 2)
    page = page if page in pages else 1
    lines = [_line(visit, file) for file in files[(page - 1) * SHOWN : page * SHOWN]]
    return visit.render("buyers", code, lines=lines, page=page, pages=pages, **form)


def _line(visit: Visit, who: ProfileFile) -> Line:
    state, problem = None, None
    try:
        state = visit.results.current(who.buyer())
    except NotEnoughDataError:
        problem = "There is not enough market data yet."
    except FAULTS as error:
        problem = "Their numbers need correcting." if who.error else cause_of(error)
    changes = [entry for entry in visit.home.ledger().entries(who.id) if entry.changed]
    return Line(who, state, problem, changes, next(iter(list_memos(visit.home.settings, who.id)), None))
