"""Every failure as a page or as JSON that names its cause and cure."""

from contextlib import suppress

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from hdis.home import FAULTS
from hdis.web.gate import turn_away
from hdis.web.plain import SERVER_TROUBLE
from hdis.web.visit import Visit
from hdis_shared.base.errors import FieldError, NotEnoughDataError, NotFoundError, UserError
from hdis_shared.base.text import printable
from hdis_shared.data.series import SEGMENTS

_TITLES = {404: "Not found", 405: "That cannot be done", 409: "Something needs fixing", 422: "That cannot be used"}


def explain_failures(app: FastAPI) -> None:
    for kind in (*FAULTS, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _respond)


def _respond(request: Request, error: Exception) -> Response:
    status, message = _explain(error)
    if request.method == "POST" and type(error) is UserError:
        status = 422
    if (actor := request.state.actor) is None:
        return turn_away(request, status, _TITLES[status], "That did not work. Go back and try again.")
    visit = Visit(request, request.query_params.get("buyer"))
    if not actor.is_owner and isinstance(error, FAULTS):
        told = visit.told(error) if isinstance(error, UserError) else SERVER_TROUBLE
        message = told.cause if isinstance(told, UserError) else told
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": "\n".join(map(printable, message.splitlines()))}, status)
    if isinstance(error, NotEnoughDataError) and request.method == "GET" and (page := _no_data(visit, error)):
        return page
    last = None
    if status == 409:
        with suppress(*FAULTS):
            last = visit.home.ledger().newest(visit.buyer_id)
    return visit.render(
        "problem",
        status,
        title=_TITLES[status],
        lines=[error] if isinstance(error, UserError) and error.remedy else message.splitlines(),
        last=last,
        fixable=status == 409 and request.method == "GET",
    )


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, RequestValidationError):
        return 422, "\n".join(f"{e['loc'][-1]} is '{e.get('input')}'. {e['msg']}." for e in error.errors())
    if isinstance(error, HTTPException):
        if error.status_code == 400:
            return 422, f"The form could not be read, so nothing was changed. {error.detail}"
        if error.status_code == 405:
            return 405, "Nothing can be done in that way at this address. Go back, and use the page's own buttons."
        return 404, "There is nothing at this address."
    if not isinstance(error, UserError):
        return 409, f"The home folder cannot be read ({error}). Check its permissions and that its disk has room."
    return 404 if isinstance(error, NotFoundError) else 422 if isinstance(error, FieldError) else 409, str(error)


def _no_data(visit: Visit, error: UserError) -> Response | None:
    """A new home is no failure, so its page is a plain 200 that says what to do."""
    with suppress(*FAULTS):
        last = visit.home.ledger().newest(visit.buyer_id)
        if not visit.actor.is_owner:
            return visit.render("no_call_yet", last=last)
        asked = visit.request.query_params.get("segment")
        status = visit.results.status(visit.buyer, next((s for s in SEGMENTS if s == asked), None))
        return visit.render("first_run", status=status, message=error, last=last)
    return None
