"""Signing in and out, and the page for a request that is turned away. Neither shows anything of the home."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated

from fastapi import Form, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from markupsafe import Markup

from hdis.web import sessions
from hdis.web.feature import page_router
from hdis.web.headers import document_policy
from hdis.web.permission import ANYONE
from hdis.web.templating import TEMPLATES

SIGN_IN = "/sign-in"
router = page_router(ANYONE)


def turn_away(request: Request, status: int, title: str, why: str) -> Response:
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": why}, status)
    return bare_page("gate", status, title=title, why=why, then=None, way_back=status == 404)


def ask_to_sign_in(request: Request) -> Response:
    if request.url.path.startswith("/api/"):
        why = "Sign in, or send `Authorization: Bearer TOKEN`. `hdis password --token` makes a token."
        response: Response = JSONResponse({"error": why}, 401)
    elif request.method == "GET":
        response = _form(401, f"{request.url.path}?{request.url.query}".rstrip("?"))
    else:
        response = _form(401, "/", "You were signed out, so nothing was saved. Sign in, then send the form again.")
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


@router.get(SIGN_IN)
def sign_in_page(request: Request) -> Response:
    return _form(200, "/") if request.state.credentials else RedirectResponse("/", 303)


@router.post(SIGN_IN)
async def sign_in(
    request: Request, password: Annotated[str, Form()] = "", then: Annotated[str, Form()] = "/"
) -> Response:
    credentials = request.state.credentials
    response = RedirectResponse(then if re.fullmatch(r"/(?!/)[^\\\s]*", then) else "/", 303)
    if credentials is None:
        return response
    if refusal := await request.app.state.password_check.refusal(request, password):
        again = _form(429 if refusal.wait else 401, then, refusal.why)
        if refusal.wait:
            again.headers["Retry-After"] = str(refusal.wait)
        return again
    await run_in_threadpool(sessions.start_session, request, response, credentials)
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    response = RedirectResponse(SIGN_IN, 303)
    if request.state.credentials:
        sessions.end_session(request, response, request.state.credentials)
    return response


def _form(status: int, then: str, why: str = "") -> Response:
    return bare_page("gate", status, title="Sign in", why=why, then=then)


def bare_page(template: str, status: int, **context: object) -> Response:
    """With no menu, and nothing of the home."""
    html = TEMPLATES.get_template(f"{template}.html").render(styles=_styles(), **context)
    return HTMLResponse(html, status, document_policy(html, forms=True))


@cache
def _styles() -> Markup:
    """Inline, because the style sheets too are behind the password."""
    static = Path(__file__).with_name("static")
    return Markup("".join((static / name).read_text("utf-8") for name in ("theme.css", "page.css")))
