"""Who has signed in, and how long someone who got the password wrong must wait."""

import math
from time import monotonic

from itsdangerous import TimestampSigner
from starlette.requests import Request
from starlette.responses import Response

from hdis.features.access.password import Credentials
from hdis_shared.base.text import digest

SESSION_SECONDS = 30 * 24 * 3600
FREE_TRIES = 3
LONGEST_WAIT = 300
_ADDRESSES_KEPT = 10_000


def is_admitted(request: Request, credentials: Credentials) -> bool:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and credentials.accepts_token(token.strip()):
        return True
    cookie = request.cookies.get(_cookie(credentials), "")
    return TimestampSigner(credentials.secret).validate(cookie, max_age=SESSION_SECONDS)


def start_session(request: Request, response: Response, credentials: Credentials) -> None:
    signed = TimestampSigner(credentials.secret).sign("in").decode()
    secure = request.headers.get("origin", "").startswith("https://")  # a proxy may have ended the TLS
    response.set_cookie(_cookie(credentials), signed, SESSION_SECONDS, httponly=True, samesite="lax", secure=secure)


def end_session(response: Response, credentials: Credentials) -> None:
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
