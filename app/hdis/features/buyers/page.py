"""All buyers, for an adviser or a household with two plans."""

from fastapi import Response

from hdis.features.buyers import action as buyers
from hdis.features.buyers import removal, table, words, worklist
from hdis.features.buyers.download import everything_about
from hdis.features.buyers.importing import import_buyers
from hdis.web.feature import page_router
from hdis.web.permission import BUYER, OWNER
from hdis.web.posted import Posted
from hdis.web.visit import Visit, Visitor
from hdis_shared.base.errors import FieldError, UserError

router = page_router(OWNER)
WORDS = {"buyers": words}
SHOWN = 50  # buyers a page
_REASON_PAGES = {
    "deadline": "/properties",
    "rate_hold": "/quotes",
    "call_changed": "/",
    "newly_able": "/plan",
    "channel": "/notifications",
    "profile": "/numbers",
}


@router.get("/buyers")
def everyone(visit: Visitor, page: int = 1, find: str = "") -> Response:
    return _page(visit, 200, page, find.strip())


@router.post("/buyers")
def add(visit: Visitor, form: Posted) -> Response:
    try:
        added = buyers.add_buyer(visit.home, form["name"])
    except FieldError as error:
        return _page(visit, 422, typed=form.typed, mistakes=error.by_field)
    return visit.done(f"{form['name']} is added. Fill in what you know.", "/numbers", buyer=added)


@router.post("/buyers/import")
def import_table(visit: Visitor, form: Posted) -> Response:
    try:
        if not (files := form.files("file")):
            raise UserError("Choose a CSV or Excel file first.")
        imported = import_buyers(visit.home, files[0].content, files[0].name)
    except UserError as error:
        return _page(visit, 422, refused=error.cause.splitlines())
    return visit.done(f"Buyers: {imported.summary}", "/buyers", buyer=None)


@router.get("/buyers/export")
def export_table(visit: Visitor, kind: table.TableFormat = "xlsx") -> Response:
    return visit.download(table.export_table(visit.home, kind), f"buyers.{kind}", table.MEDIA_TYPES[kind])


@router.get("/buyers/remove")
def ask_to_remove(visit: Visitor, id: str = "") -> Response:
    return visit.render("removal", removal=removal.preview(visit.home, id or visit.buyer_id))


@router.post("/buyers/remove")
def remove(visit: Visitor, form: Posted) -> Response:
    stays = visit.whose.id if visit.whose and visit.whose.id != form["id"] else None
    done = removal.remove(visit.home, form["id"])
    return visit.done(
        " ".join([f"{done.label} is removed.", *done.left]), "/buyers", failed=bool(done.left), buyer=stays
    )


@router.get("/numbers/everything.zip", tags=[BUYER])
def download(visit: Visitor) -> Response:
    return visit.download(everything_about(visit.home, visit.buyer_id), "my-data.zip", "application/zip")


def _page(visit: Visit, code: int, page: int = 1, find: str = "", **form: object) -> Response:
    roster = visit.roster or visit.home.roster()  # which says why there is none
    ranked = worklist.ranking(visit.home, roster)
    found = [each for each in ranked if find.casefold() in f"{each.label} {each.id}".casefold()]
    pages = range(1, max(len(found) - 1, 0) // SHOWN + 2)
    page = page if page in pages else 1
    return visit.render(
        "buyers",
        code,
        lines=worklist.with_figures(visit.home, found[(page - 1) * SHOWN : page * SHOWN], visit.results.today),
        count=sum(bool(each.attention) for each in ranked),
        without_profile=worklist.without_profile(visit.home, roster),
        page=page,
        pages=pages,
        find=find,
        leads_to=_REASON_PAGES,
        **form,
    )
