"""What every request must be, and the headers that every response carries."""

import base64
import hashlib
import re
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hdis.web.settings import WebEnvironment
from hdis_shared.base.errors import UserError

LOCAL = frozenset({"localhost", "127.0.0.1", "[::1]"})
MOST_BYTES = 64_000_000
_PROXIED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")
_HOST = re.compile(r"(\[[0-9a-f:.]+\]|[a-z0-9_.-]+?)\.?(:\d*)?")
_CLOSED = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'"
HEADERS = {
    "Content-Security-Policy": (
        f"{_CLOSED}; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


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


def document_policy(html: str) -> dict[str, str]:
    """For a memo or a report that stands alone: its own style sheets apply, and nothing else loads or runs."""
    sheets = re.findall(r"<style[^>]*>(.*?)</style>", html.replace("\r\n", "\n"), re.DOTALL)
    hashes = [f"'sha256-{base64.b64encode(hashlib.sha256(sheet.encode()).digest()).decode()}'" for sheet in sheets]
    styles = " ".join(hashes) or "'none'"
    return {"Content-Security-Policy": f"{_CLOSED}; style-src {styles}; img-src 'self' data:; form-action 'none'"}


class Guard:
    """Checking the Host header stops another site from pointing its own name here and reading the page."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], loopback: bool) -> None:
        self.app = app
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
        headers = Headers(scope=scope)
        can_write = self.loopback and is_direct(headers)
        method = "GET" if scope["method"] == "HEAD" else scope["method"]  # the server drops the body
        scope = {**scope, "method": method, "state": {"can_write": can_write}}
        await (self._refusal(method, headers, can_write) or self.app)(scope, receive, send_guarded)

    def _refusal(self, method: str, headers: Headers, can_write: bool) -> ASGIApp | None:
        if host_name(headers.get("host", "")) not in self.hosts:
            cure = "Open it as localhost or 127.0.0.1, or add the name to HDIS_WEB_HOSTS and start it again."
            return PlainTextResponse(f"This page does not answer to that host name. {cure}\n", 400)
        if method == "GET":
            return None
        if method != "POST":
            return PlainTextResponse("Use GET or POST.\n", 405, {"Allow": "GET, HEAD, POST"})
        if is_cross_site(headers):
            return PlainTextResponse("Another site sent this form, so nothing was changed.\n", 403)
        if not can_write:
            return PlainTextResponse("This page can only be read from here.\n", 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("Send the form with a Content-Length.\n", 411)
        if int(headers.get("content-length", 0)) > MOST_BYTES:
            return PlainTextResponse("That is too much to send at once.\n", 413)
        return None


def is_direct(headers: Headers) -> bool:
    """A proxy on this machine connects from loopback, whoever is behind it."""
    return host_name(headers.get("host", "")) in LOCAL and not any(name in headers for name in _PROXIED)


def is_cross_site(headers: Headers) -> bool:
    """Every browser sends one of these two with a form. A program sends neither, and carries nobody's cookies."""
    if site := headers.get("sec-fetch-site"):
        return site not in {"same-origin", "none"}
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2].lower() != headers.get("host", "").lower()
