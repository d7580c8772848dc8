"""Where an invitation's link leads. Only the button uses it up, because messaging apps open a link to preview it."""

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from hdis.features.access.invitations import PATH
from hdis.home import Home
from hdis.web import sessions
from hdis.web.feature import page_router
from hdis.web.gate import bare_page
from hdis.web.permission import ANYONE
from hdis_shared.buyers.files import ProfileFile

router = page_router(ANYONE)


@router.get(f"{PATH}/{{token}}")
def welcome(request: Request, token: str) -> Response:
    actor = request.state.actor
    if _invited(request, token):
        return bare_page("invited", 200, title="You are invited", actor=actor)
    if actor and not actor.is_owner:  # people come back by the link that they were sent
        return RedirectResponse("/", 303)
    return _spent()


@router.post(f"{PATH}/{{token}}")
def accept(request: Request, token: str) -> Response:
    file, credentials = _invited(request, token), request.state.credentials
    if not (file and (session := sessions.passes_of(request, credentials).exchange(token))):
        return _spent()
    response = RedirectResponse("/numbers" if file.profile.income is None else "/", 303)
    sessions.start_session(request, response, credentials, session)
    return response


def _invited(request: Request, token: str) -> ProfileFile | None:
    credentials = request.state.credentials
    found = sessions.passes_of(request, credentials).find("invitation", token) if credentials else None
    return next((file for file in Home(request.app.state.settings).roster() if found and file.id == found.buyer), None)


def _spent() -> Response:
    why = "It has been used, has expired or was withdrawn. Ask whoever sent it for a new one."
    return bare_page("gate", 410, title="This link no longer works", why=why, then=None, way_back=False)
