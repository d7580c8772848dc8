"""What every request must be. Who may read and who may write is settled here, so that no page can forget it."""

import re
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hdis.features.access.password import read_credentials
from hdis.web.gate import SIGN_IN, ask_to_sign_in, turn_away
from hdis.web.headers import HEADERS
from hdis.web.plain import READ_ONLY
from hdis.web.posted import MOST_BYTES
from hdis.web.sessions import is_admitted
from hdis.web.settings import WebEnvironment
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings

LOCAL = frozenset({"localhost", "127.0.0.1", "[::1]"})
_SIGN_IN_BYTES = 16_000
_PROXIED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")
_HOST = re.compile(r"(\[[0-9a-f:.]+\]|[a-z0-9_.-]+?)\.?(:\d*)?")


def host_name(header: str) -> str | None:
    """Without its port. None if it is not a host at all."""
    found = _HOST.fullmatch(header.lower())
    return found[1] if found else None


def hosts_from_env() -> frozenset[str]:
    names = set(LOCAL)
    for typed in WebEnvironment.read().hosts.replace(",", " ").split():
        if (name := host_name(typed)) is None:
            raise UserError(f"HDIS_WEB_HOSTS holds '{typed}'. List plain host names, like `nas.local,192.168.1.20`.")
        names.add(name)
    return frozenset(names)


class Guard:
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
        await (self._refusal(Request(scope)) or self.app)(scope, receive, send_guarded)

    def _refusal(self, request: Request) -> Response | None:
        # This stops another site from pointing its own name here and reading the page.
        if host_name(request.headers.get("host", "")) not in self.hosts:
            cure = "Open it as localhost or 127.0.0.1, or add the name to HDIS_WEB_HOSTS and start it again."
            return PlainTextResponse(f"This page does not answer to that host name. {cure}\n", 400)
        if request.method not in {"GET", "POST"}:
            return PlainTextResponse("Use GET or POST.\n", 405, {"Allow": "GET, HEAD, POST"})
        path = request.scope["path"]
        if (request.method, path) == ("GET", "/healthz"):
            return None
        try:
            credentials = request.state.credentials = read_credentials(self.settings)
        except UserError:
            why = "The file that holds the password is damaged. Whoever set this page up must set the password again."
            return turn_away(request, 503, "Locked", why)
        if credentials and path != SIGN_IN and not is_admitted(request, credentials):
            return ask_to_sign_in(request)
        request.state.can_write = credentials is not None or (self.loopback and _is_direct(request.headers))
        return _refuse_write(request, _SIGN_IN_BYTES if path == SIGN_IN else MOST_BYTES)


def _refuse_write(request: Request, most: int) -> Response | None:
    title, length = "Nothing was changed", request.headers.get("content-length", "0")
    if request.method == "GET":
        return None
    if _is_cross_site(request.headers):
        return turn_away(request, 403, title, "That form came from another site. Open this page itself and try again.")
    if not request.state.can_write:
        return turn_away(request, 403, title, READ_ONLY)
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
