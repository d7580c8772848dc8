"""What was understood of a buyer's file of sales, to be corrected before any of it is saved.

Nothing is kept between the steps: the form carries the file.
"""

import base64
import binascii
from typing import NamedTuple, get_args

from fastapi import Response

from hdis.features.property.action import Properties, edits
from hdis.web.feature import page_router
from hdis.web.permission import BUYER
from hdis.web.posted import Form, Posted
from hdis.web.visit import Visit, Visitor
from hdis_services.journey import SalesFile, read_sales
from hdis_services.journey.models.reading import Corrections
from hdis_services.journey.words import reading as reading_words
from hdis_services.journey.words import value as value_words
from hdis_services.journey.words.property import saved
from hdis_shared.base.errors import NotFoundError, StoreError, UserError
from hdis_shared.base.text import decode
from hdis_shared.tables import archive
from hdis_shared.tables.periods import Order

router = page_router(BUYER)
WORDS = {"value": value_words, "reading": reading_words}
_PASTED = "What you pasted"
_EDITABLE_BYTES = 100_000
_PIECE = 500_000  # characters; the server takes no field of over a megabyte
_LISTED = 200  # of the sales, and of what was left out
_COLUMN, _STATUS = "column:", "status:"


class SalesSource(NamedTuple):
    content: bytes
    name: str

    @property
    def text(self) -> str | None:
        """If it is short text, which can be corrected in a box."""
        short = len(self.content) <= _EDITABLE_BYTES and not archive.is_zip(self.content)
        return text if short and "\0" not in (text := decode(self.content)) else None

    @property
    def pieces(self) -> list[str]:
        encoded = base64.b64encode(self.content).decode()
        return [encoded[start : start + _PIECE] for start in range(0, len(encoded), _PIECE)]


def _source(form: Form) -> SalesSource:
    name = form["sales-name"][:200] or _PASTED
    if uploads := form.files("sales-file"):
        return SalesSource(uploads[0].content, uploads[0].name)
    if pieces := form.all("sales-piece"):
        try:
            return SalesSource(base64.b64decode("".join(pieces)), name)
        except (binascii.Error, ValueError):
            raise UserError("The file was damaged on its way. Choose it again.") from None
    pasted = form.typed.get("sales-pasted", "")  # untrimmed, as its first heading may be an empty cell
    if not pasted.strip():
        raise UserError("Paste some rows with their headings, or choose a file.")
    return SalesSource(pasted.encode(errors="replace"), name)


def _corrections(form: Form) -> Corrections:
    def named(prefix: str) -> dict[str, str]:
        return {name.removeprefix(prefix): text for name, text in form.typed.items() if name.startswith(prefix)}

    return Corrections(
        columns={heading: meaning or None for heading, meaning in named(_COLUMN).items()},
        statuses={status: answer == "yes" for status, answer in named(_STATUS).items()},
        dates=next((order for order in get_args(Order) if order == form["sales-dates"]), None),
    )


@router.post("/properties/{token}/value/sales")
def sales(visit: Visitor, token: str, form: Posted) -> Response:
    properties, back = Properties(visit.home, visit.buyer_id, visit.results.pipeline), f"/properties/{token}/value"
    dossier = properties.dossier(token)
    try:
        source = _source(form)
    except UserError as error:
        return visit.done(str(error), back, failed=True)
    said, file, mistakes = _corrections(form), None, {}
    try:
        file = read_sales(*source, said)
        if form["step"] == "add":
            return _add(visit, properties, token, file, replace=bool(form["sales-replace"]))
    except (NotFoundError, StoreError):
        raise
    except UserError as error:
        if file is None and source.text is None:
            return visit.done(str(error), back, failed=True)
        mistakes = {"all": str(error)}
    context = {"source": source, "file": file, "said": said, "back": back, "LISTED": _LISTED}
    context |= {"name": dossier.property.id, "held": len(dossier.sales), "replace": bool(form["sales-replace"])}
    context["paste_unread"] = bool(form.files("sales-file") and form["sales-pasted"])
    return visit.render("property_sales", 422 if mistakes else 200, mistakes=mistakes, **context)


def _add(visit: Visit, properties: Properties, token: str, file: SalesFile, *, replace: bool) -> Response:
    if not file.sales:
        raise UserError(
            "Answer what is asked below." if file.reading.questions else reading_words.no_sales(file.reading)
        )
    _, change, notes = properties.change(token, edits.add_sales(file.sales, replace=replace))
    told = [*saved(change), *notes, reading_words.summary(file.reading)]
    return visit.done("\n".join(told), f"/properties/{token}/value")
