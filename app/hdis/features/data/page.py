"""The market data: what is held, fetching it, adding files or a month by hand, and undoing an import."""

from collections.abc import Callable, Mapping
from typing import Literal

from fastapi import Response

from hdis.features.data import imports, typed_month, words
from hdis.features.data.export import export_csv
from hdis.features.data.words import imported_line, undone_line
from hdis.home import Home
from hdis.web.feature import page_router
from hdis.web.permission import BUYER, OWNER
from hdis.web.posted import Form, Posted
from hdis.web.visit import Visit, Visitor
from hdis_services import ingest
from hdis_shared.base.errors import FieldError, UserError, by_field
from hdis_shared.base.formats import counted
from hdis_shared.base.text import valid_text
from hdis_shared.data.imports import Imported
from hdis_shared.data.series import Segment
from hdis_shared.forms.reading import fields_of

router = page_router(OWNER)
WORDS = {"imports": words, "typing": typed_month, "ingest": ingest}
RECENT = 5  # imports; the rest are shown on request
LINES = 6  # in the message after an import


@router.get("/data", tags=[BUYER])
def data(visit: Visitor, segment: Segment | None = None) -> Response:
    held = imports.list_imports(visit.home)[::-1] if visit.actor.is_owner else []
    return visit.render(
        "data",
        status=visit.results.status(visit.buyer_or_default(), segment),
        warnings=visit.data_warnings(segment),
        recent=held[:RECENT],
        older=held[RECENT:],
    )


@router.post("/data/fetch")
def fetch(visit: Visitor, form: Posted) -> Response:
    _refuse_sample(visit)
    if visit.home.settings.offline:
        raise UserError("Downloading is switched off on this computer. Add the publishers' files instead.")
    if form["accept"]:
        ingest.accept_terms(visit.home.settings)
    visit.background.downloads.start()
    return visit.go("/" if form["first"] else "/data")


@router.post("/data/import")
def add_files(visit: Visitor, form: Posted) -> Response:
    """Each file stands alone: one that is refused stores nothing, and does not stop the rest."""
    _refuse_sample(visit)
    if not (files := form.files("files")):
        return visit.done("No file was chosen, so nothing was added.", "/data", failed=True)
    importer = imports.importer(visit.home, force=bool(form["force"]))
    with ingest.batch(visit.home.settings):
        results = [importer.data(valid_text(file.name), file.content) for file in files]
    refused, read = [each for each in results if each.error], [each for each in results if not each.error]
    lines = [imported_line(each) for each in refused]
    if len(read) > LINES:
        lines.append(f"Read {counted(len(read), 'file')}, with {counted(sum(r.added for r in read), 'new value')}.")
    else:
        lines += [f"{imported_line(each)}." for each in read]
    lines += list(dict.fromkeys(note for each in read for note in each.notes))[:LINES]
    then = "/" if form["first"] else "/data"
    return visit.done("\n".join([*lines, visit.record()]), then, failed=bool(refused))


@router.post("/data/undo")
def undo(visit: Visitor, form: Posted) -> Response:
    if not (form["number"].isdecimal() and len(form["number"]) < 10):
        raise UserError("Choose an import from the list on the Data page.")
    undone = imports.undo(visit.home, int(form["number"]))
    return visit.done(f"{undone_line(undone)}\n{visit.record()}", "/data")


@router.get("/data/month")
def month_form(visit: Visitor) -> Response:
    _refuse_sample(visit)
    return _month_form(visit, 200)


@router.post("/data/month")
def add_month(visit: Visitor, form: Posted) -> Response:
    return _typed_in(visit, form, "month", typed_month.type_month)


@router.post("/data/missing")
def add_missing(visit: Visitor, form: Posted) -> Response:
    return _typed_in(visit, form, "missing", typed_month.type_wanted)


@router.post("/data/prices")
def add_prices(visit: Visitor, form: Posted) -> Response:
    return _typed_in(visit, form, "prices", typed_month.type_prices)


@router.get("/data/{what}.csv")
def export(visit: Visitor, what: Literal["newest", "local"]) -> Response:
    prefix = "synthetic-" if visit.home.settings.sample else ""
    name = f"{prefix}gta-{'market' if what == 'newest' else 'places'}.csv"
    return visit.download(export_csv(visit.home, what).encode(), name, "text/csv")


def _typed_in(
    visit: Visit, form: Form, which: str, store: Callable[[Home, Mapping[str, str], bool], Imported]
) -> Response:
    _refuse_sample(visit)
    try:
        result = store(visit.home, form.typed, bool(form["force"]))
    except FieldError as error:
        forceable = isinstance(error, typed_month.FormError) and error.forceable
        mistakes = by_field(error, {*form.typed, *fields_of(typed_month.TypedMonth)})
        return _month_form(visit, 422, typed=form.typed, mistakes=mistakes, failed=which, forceable=forceable)
    lines = [f"{imported_line(result)}.", *result.notes, visit.record()]
    return visit.done("\n".join(lines), "/data" if which == "month" else "/")


def _month_form(visit: Visit, code: int, **form: object) -> Response:
    status = visit.results.status(visit.buyer_or_default(), visit.segment)
    return visit.render("month", code, status=status, fields=fields_of(typed_month.TypedMonth), **form)


def _refuse_sample(visit: Visit) -> None:
    if visit.home.settings.sample:
        raise UserError("The sample is made up, and takes no real figures.")
