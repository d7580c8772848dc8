"""Password and invitations: the owner's page for who may come in."""

from anyio import from_thread
from fastapi import Response

from hdis.features.access import invitations, password, words
from hdis.features.access.passes import buyers_passes
from hdis.web import sessions
from hdis.web.feature import page_router
from hdis.web.permission import OWNER
from hdis.web.posted import Form, Posted
from hdis.web.settings import is_local, site_address
from hdis.web.visit import Visit, Visitor
from hdis_shared.base.errors import FieldError, UserError

PATH = "/access"
router = page_router(OWNER)
WORDS = {"access": words}


@router.get(PATH)
def access(visit: Visitor) -> Response:
    return _page(visit)


@router.post(f"{PATH}/password")
def set_password(visit: Visitor, form: Posted) -> Response:
    had_one, new = visit.request.state.credentials is not None, form.typed.get("password", "")
    try:
        _check_current(visit, form)
        if form.typed.get("again", "") != new:
            raise FieldError({"again": "The two did not match. Type both again."})
        if problem := password.fault_in(new):
            raise FieldError({"password": problem})
    except FieldError as error:
        return _page(visit, 422, failed="password", mistakes=error.by_field)
    credentials = password.set_password(visit.home.settings, new)
    said = "The password is changed, and everyone else is signed out." if had_one else "The password is set."
    response = visit.done(said, PATH)
    sessions.start_session(visit.request, response, credentials)
    return response


@router.post(f"{PATH}/password/remove")
def remove_password(visit: Visitor, form: Posted) -> Response:
    try:
        _check_current(visit, form)
    except FieldError as error:
        return _page(visit, 422, failed="remove", mistakes=error.by_field)
    password.remove_password(visit.home.settings)
    return visit.done("The password is removed. The page now opens only on the computer that runs it.", PATH)


@router.post(f"{PATH}/invite")
def invite(visit: Visitor, form: Posted) -> Response:
    """The link is shown in this answer alone, since only its hash is kept."""
    if not form["id"]:
        return _page(visit, 422, failed="invite", mistakes={"id": "Choose the buyer."})
    opened_at = visit.request.headers.get("origin") or str(visit.request.base_url).rstrip("/")
    invitation = invitations.invite(visit.home, _chosen(visit, form), site_address(opened_at))
    return _page(visit, invitation=invitation, only_here=is_local(invitation.link))


@router.post(f"{PATH}/revoke")
def revoke(visit: Visitor, form: Posted) -> Response:
    return visit.done(words.revoked(invitations.revoke(visit.home, _chosen(visit, form))), PATH)


def _chosen(visit: Visit, form: Form) -> str:
    if visit.touring:
        raise UserError("Nobody can be invited to the sample. Leave it first.")
    if not form["id"]:
        raise UserError("Choose the buyer first.")
    return form["id"]


def _check_current(visit: Visit, form: Form) -> None:
    """So that whoever finds a browser signed in cannot take the page over."""
    request = visit.request
    if request.state.credentials:
        check = request.app.state.password_check.refusal
        if refusal := from_thread.run(check, request, form.typed.get("current", "")):
            raise FieldError({"current": refusal.why})


def _page(visit: Visit, code: int = 200, **context: object) -> Response:
    return visit.render(
        "access",
        code,
        protected=visit.request.state.credentials is not None,
        passes={} if visit.touring else buyers_passes(visit.home.settings),
        shortest=password.SHORTEST,
        **{"failed": None, "invitation": None} | context,
    )
