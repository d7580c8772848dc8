"""Who a request is from, and how long someone who got the password wrong must wait."""

import asyncio
import math
from time import monotonic
from typing import NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from hdis.features.access.passes import Passes
from hdis.features.access.password import Credentials
from hdis.home import Home
from hdis.web.permission import Actor
from hdis_shared.base.formats import counted
from hdis_shared.base.text import digest

COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow; the server decides when a session ends
FREE_TRIES = 3
LONGEST_WAIT = 300
_ADDRESSES_KEPT = 10_000


def signed_in(request: Request, credentials: Credentials) -> Actor | None:
    """A buyer whose profile has gone is a stranger until it is back."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and credentials.accepts_token(token.strip()):
        return Actor()
    cookie = request.cookies.get(_cookie(credentials))
    session = passes_of(request, credentials).resume(cookie) if cookie else None
    if session and (session.buyer is None or session.buyer in Home(request.app.state.settings).buyer_ids()):
        return Actor(session.buyer)
    return None


def passes_of(request: Request, credentials: Credentials) -> Passes:
    return Passes(request.app.state.settings, credentials.secret)


def start_session(request: Request, response: Response, credentials: Credentials, token: str | None = None) -> None:
    """The owner's, unless an invitation has given one. It takes the place of any that this browser had."""
    passes, name = passes_of(request, credentials), _cookie(credentials)
    if old := request.cookies.get(name):
        passes.end(old)
    token = token or passes.issue("session", None)[0]
    secure = request.headers.get("origin", "").startswith("https://")  # a proxy may have ended the TLS
    response.set_cookie(name, token, COOKIE_SECONDS, httponly=True, samesite="lax", secure=secure)


def end_session(request: Request, response: Response, credentials: Credentials) -> None:
    passes_of(request, credentials).end(request.cookies.get(_cookie(credentials), ""))
    response.delete_cookie(_cookie(credentials))


def _cookie(credentials: Credentials) -> str:
    """Cookies ignore ports, so two homes on one machine need two names."""
    return f"hdis_session_{digest(credentials.secret.encode())[:8]}"


class Throttle:
    """After a few wrong passwords from one address, each further one doubles the wait."""

    def __init__(self) -> None:
        self._failures: dict[str, tuple[int, float]] = {}

    def seconds_left(self, address: str) -> int:
        count, last = self._failures.get(address, (0, 0.0))
        wait = min(2 ** min(count - FREE_TRIES + 1, 16), LONGEST_WAIT) if count >= FREE_TRIES else 0
        return max(0, math.ceil(last + wait - monotonic()))

    def failed(self, address: str) -> None:
        count, _ = self._failures.pop(address, (0, 0.0))
        self._failures[address] = count + 1, monotonic()
        if len(self._failures) > _ADDRESSES_KEPT:
            del self._failures[next(iter(self._failures))]

    def passed(self, address: str) -> None:
        self._failures.pop(address, None)


class SignInRefusal(NamedTuple):
    why: str
    wait: int = 0  # seconds


class PasswordCheck:
    """Passwords are checked one at a time, so that tries sent together are slowed like any others."""

    def __init__(self) -> None:
        self._throttle, self._turn = Throttle(), asyncio.Lock()

    async def refusal(self, request: Request, typed: str) -> SignInRefusal | None:
        address = request.client.host if request.client else ""
        async with self._turn:
            if wait := self._throttle.seconds_left(address):
                return SignInRefusal(f"Too many wrong tries. Wait {counted(wait, 'second')}, then try again.", wait)
            if not await run_in_threadpool(request.state.credentials.accepts_password, typed):
                self._throttle.failed(address)
                return SignInRefusal("That is not the password.")
            self._throttle.passed(address)
        return None
