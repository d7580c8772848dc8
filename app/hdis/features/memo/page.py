"""Today's memo, and the weekly ones on file."""

from datetime import date

from fastapi import Response

from hdis.features.memo import action as actions
from hdis.web.feature import api_router, page_router
from hdis.web.permission import BUYER, OWNER
from hdis.web.templating import TEMPLATES
from hdis.web.visit import Visit, Visitor
from hdis_services.memo import words
from hdis_services.memo.words import replaced
from hdis_shared.buyers.comparing import has_other_numbers
from hdis_shared.model.memo import MemoFormat, MemoRecord
from hdis_shared.stores.memos import Shelved, find_memo, list_memos, read_memo

router, api = page_router(BUYER), api_router(BUYER)
WORDS = {"memos": words}
RECENT = 8  # the rest are shown on request


@api.get("/memos")
def listed(visit: Visitor) -> list[MemoRecord]:
    """Newest first. Each is served at `/memos/{week_ending}/{issue}/memo.html`, `.md` and `.pdf`."""
    return list_memos(visit.home.settings, visit.buyer_id)


@router.get("/memos")
def memos(visit: Visitor) -> Response:
    filed = listed(visit)
    edited = bool(filed) and has_other_numbers(visit.buyer_or_default().profile, filed[0].profile_hash)
    return visit.render("memos", recent=filed[:RECENT], older=filed[RECENT:], edited=edited)


@router.get("/memos/draft")
def today(visit: Visitor) -> Response:
    return _with_bar(visit, _today(visit, "html").content, None)


@router.get("/memos/today.pdf")
def todays_pdf(visit: Visitor) -> Response:
    return _download(visit, _today(visit, "pdf"))


@router.get("/memos/all.zip", tags=[OWNER])
def all_pdfs(visit: Visitor) -> Response:
    return _download(visit, actions.all_pdfs(visit.home))


@router.get("/memos/{week}/{issue}")
def filed_page(visit: Visitor, week: date, issue: int) -> Response:
    found = find_memo(visit.home.settings, visit.buyer_id, week, issue)
    return _with_bar(visit, read_memo(visit.home.settings, visit.buyer_id, week, issue, "html"), found)


@router.get("/memos/{week}/{issue}/memo.{kind}")
def filed_file(visit: Visitor, week: date, issue: int, kind: MemoFormat) -> Response:
    """As it was filed, except that a replaced memo never passes for the one that stands."""
    found = find_memo(visit.home.settings, visit.buyer_id, week, issue)
    content = read_memo(visit.home.settings, visit.buyer_id, week, issue, kind)
    if kind == "pdf":
        name = found.memo.file_name(kind, actions.called(visit.buyer_or_default()))
        return visit.download(content, name, actions.MEDIA_TYPES[kind])
    if kind == "md":
        mark = f"> {replaced(found.replaced_by)}\n\n" if found.replaced_by else ""
        return Response(mark.encode() + content, media_type=actions.MEDIA_TYPES[kind])
    return _with_bar(visit, content, found) if found.replaced_by else visit.document(content.decode(errors="replace"))


def _today(visit: Visit, kind: MemoFormat) -> actions.Document:
    case = visit.results.situation(visit.buyer)
    return actions.as_document(case, actions.todays_memo(case, visit.results.today(visit.buyer)), kind)


def _download(visit: Visit, document: actions.Document) -> Response:
    return visit.download(document.content, document.name, document.media_type)


def _with_bar(visit: Visit, page: bytes, found: Shelved | None) -> Response:
    """A memo is a page of its own, from whichever release filed it. The way back and on goes above it."""
    parts = TEMPLATES.get_template("memo_bar.html").make_module({"visit": visit, "found": found})
    html = page.decode(errors="replace").replace("</head>", f"{vars(parts)['style']}</head>", 1)
    return visit.document(html.replace("<body>", f"<body>{vars(parts)['bar']}", 1))
