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
_HOST = re.compile(r"(\[[0-9a-f:.]+\]|[a-z0-9_.-]+?)\.?(:\d*)?")
_CLOSED = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'"
HEADERS = {
    "Content-Security-Policy": (
        f"{_CLOSED}; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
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

    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self.app = app
        self.hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] != "http":
            await self.app(scope, receive, send)
        else:
            # HEAD is answered as a GET; the server drops the body.
            await (self._refusal(scope) or self.app)({**scope, "method": "GET"}, receive, send_guarded)

    def _refusal(self, scope: Scope) -> ASGIApp | None:
        if host_name(Headers(scope=scope).get("host", "")) not in self.hosts:
            cure = "Open it as localhost or 127.0.0.1, or add the name to HDIS_WEB_HOSTS and start it again."
            return PlainTextResponse(f"This page does not answer to that host name. {cure}\n", 400)
        if scope["method"] not in {"GET", "HEAD"}:
            return PlainTextResponse("This page is read-only. Use GET.\n", 405, {"Allow": "GET, HEAD"})
        return None
