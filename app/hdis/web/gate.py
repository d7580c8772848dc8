"""Signing in and out, and the page for a request that is turned away. Neither shows anything of the home."""

import asyncio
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
from hdis_shared.base.formats import counted

SIGN_IN = "/sign-in"
router = page_router(ANYONE)


class Door:
    """Passwords are checked one at a time, so that tries sent together are slowed like any others."""

    def __init__(self) -> None:
        self.throttle = sessions.Throttle()
        self.turn = asyncio.Lock()


def turn_away(request: Request, status: int, title: str, why: str) -> Response:
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": why}, status)
    return _page(status, title=title, why=why, then=None)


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
    door: Door = request.app.state.door
    credentials, address = request.state.credentials, request.client.host if request.client else ""
    response = RedirectResponse(then if re.fullmatch(r"/(?!/)[^\\\s]*", then) else "/", 303)
    if credentials is None:
        return response
    async with door.turn:
        if wait := door.throttle.seconds_left(address):
            refusal = _form(429, then, f"Too many wrong tries. Wait {counted(wait, 'second')}, then try again.")
            refusal.headers["Retry-After"] = str(wait)
            return refusal
        if not await run_in_threadpool(credentials.accepts_password, password):
            door.throttle.failed(address)
            return _form(401, then, "That is not the password.")
        door.throttle.passed(address)
    await run_in_threadpool(sessions.start_session, request, response, credentials)
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    response = RedirectResponse(SIGN_IN, 303)
    if request.state.credentials:
        sessions.end_session(request, response, request.state.credentials)
    return response


def _form(status: int, then: str, why: str = "") -> Response:
    return _page(status, title="Sign in", why=why, then=then)


def _page(status: int, **context: object) -> Response:
    html = TEMPLATES.get_template("gate.html").render(styles=_styles(), **context)
    return HTMLResponse(html, status, document_policy(html, forms=True))


@cache
def _styles() -> Markup:
    """Inline, because the style sheets too are behind the password."""
    static = Path(__file__).with_name("static")
    return Markup("".join((static / name).read_text("utf-8") for name in ("theme.css", "page.css")))
