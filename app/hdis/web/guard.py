"""What every request must be. Who may read and who may write is settled here, so that no page can forget it."""

import re
from collections.abc import Collection

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hdis.features.access.password import read_credentials
from hdis.home import FAULTS, Home
from hdis.web.gate import ask_to_sign_in, turn_away
from hdis.web.headers import HEADERS
from hdis.web.permission import ANYONE, Actor, audience_of, permits, route_for
from hdis.web.posted import MOST_BYTES
from hdis.web.sessions import signed_in
from hdis.web.settings import LOCAL, WebEnvironment
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings

NO_PASSWORD = (
    "This page holds people's finances, so it is closed to other computers until it has a password. "
    "Whoever set it up can choose one by running “hdis password” there."
)
UNREADABLE = (
    "Who you are cannot be checked just now. If this lasts, whoever set this page up should check its files, "
    "and may have to set the password again."
)
_STRANGER_BYTES = 16_000
_PROXIED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")
_HOST = re.compile(r"(\[[0-9a-f:.]+\]|[a-z0-9_.-]+?)\.?(:\d*)?")


def host_name(header: str) -> str | None:
    """Without its port. None if it is not a host at all."""
    found = _HOST.fullmatch(header.lower())
    return found[1] if found else None


def hosts_from_env() -> frozenset[str]:
    env = WebEnvironment.read()
    names = {*LOCAL, env.url.host} if env.url and env.url.host else set(LOCAL)
    for typed in env.hosts.replace(",", " ").split():
        if (name := host_name(typed)) is None:
            raise UserError(f"HDIS_WEB_HOSTS holds '{typed}'. List plain host names, like `nas.local,192.168.1.20`.")
        names.add(name)
    return frozenset(names)


class RequestGuard:
    """`loopback` says that only this machine can reach the port."""

    def __init__(self, app: ASGIApp, settings: Settings, hosts: Collection[str], loopback: bool) -> None:
        self.app = app
        self.settings = settings
        self.hosts = hosts
        self.loopback = loopback

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        method = "GET" if scope["method"] == "HEAD" else scope["method"]  # the server drops the body
        scope = {**scope, "method": method, "state": {}}
        request = Request(scope)
        refusal = self._malformed(request)
        if not refusal and (method, scope["path"]) != ("GET", "/healthz"):  # that answers even when all else is stuck
            refusal = await run_in_threadpool(self._forbidden, request)
        await (refusal or self.app)(scope, receive, send_guarded)

    def _malformed(self, request: Request) -> Response | None:
        # This stops another site from pointing its own name here and reading the page.
        if host_name(request.headers.get("host", "")) not in self.hosts:
            cure = "Open it as localhost or 127.0.0.1, or add the name to HDIS_WEB_HOSTS and start it again."
            return PlainTextResponse(f"This page does not answer to that host name. {cure}\n", 400)
        if request.method not in {"GET", "POST"}:
            return PlainTextResponse("Use GET or POST.\n", 405, {"Allow": "GET, HEAD, POST"})
        return None

    def _forbidden(self, request: Request) -> Response | None:
        """The one place where permission is checked."""
        try:
            credentials = request.state.credentials = read_credentials(self.settings)
            actor = request.state.actor = signed_in(request, credentials) if credentials else Actor()
        except FAULTS:
            return turn_away(request, 503, "Locked", UNREADABLE)
        if not credentials and not (self.loopback and _is_direct(request.headers)):
            return turn_away(request, 403, "Set a password first", NO_PASSWORD)
        route = route_for(request.app, request.method, request.scope["path"])
        rule = audience_of(route)
        if actor is None:
            if not permits(rule, actor):
                return ask_to_sign_in(request)
        elif not actor.is_owner:
            # What is not theirs looks exactly like what is not there.
            if not permits(rule, actor) or self._names_another(request, actor):
                return turn_away(request, 404, "Not found", "There is nothing at this address.")
        elif route and not permits(rule, actor):
            return turn_away(request, 403, "Closed", "This address has no rule that says who may use it.")
        return _refuse_write(request, _STRANGER_BYTES if rule is ANYONE else MOST_BYTES)

    def _names_another(self, request: Request, actor: Actor) -> bool:
        if not (named := set(request.query_params.getlist("buyer")) - {"", actor.buyer}):
            return False
        return named != {file.name for file in Home(self.settings, actor.buyer).roster()}


def _refuse_write(request: Request, most: int) -> Response | None:
    title, length = "Nothing was changed", request.headers.get("content-length", "0")
    if request.method == "GET":
        return None
    if _is_cross_site(request.headers):
        return turn_away(request, 403, title, "That form came from another site. Open this page itself and try again.")
    if "transfer-encoding" in request.headers or not length.isdecimal():
        return turn_away(request, 411, title, "Send the form with a Content-Length header.")
    if int(length) > most:
        why = f"That is over the limit of {most / 1e6:g} MB at a time. Go back and send fewer or smaller files."
        return turn_away(request, 413, title, why)
    return None


def _is_direct(headers: Headers) -> bool:
    """A proxy on this machine connects from loopback, whoever is behind it."""
    return host_name(headers.get("host", "")) in LOCAL and not any(name in headers for name in _PROXIED)


def _is_cross_site(headers: Headers) -> bool:
    """Every browser sends one of these two with a form. A program sends neither, and carries nobody's cookies."""
    if site := headers.get("sec-fetch-site"):
        return site not in {"same-origin", "none"}
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2].lower() != headers.get("host", "").lower()
