"""What happened, carried from a write to the page shown after it."""

import secrets
from collections import deque
from typing import Literal, NamedTuple

from fastapi import Request, Response

COOKIE = "hdis_flash"


class Flash(NamedTuple):
    text: str
    kind: Literal["good", "bad"] = "good"


class Flashes:
    """The cookie holds only a ticket, so a message can be long and cannot be made up."""

    def __init__(self) -> None:
        self._recent: deque[tuple[str, Flash]] = deque(maxlen=64)

    def put(self, response: Response, flash: Flash) -> None:
        ticket = secrets.token_urlsafe(16)
        self._recent.append((ticket, flash))
        response.set_cookie(COOKIE, ticket, max_age=300, httponly=True, samesite="strict")

    def get(self, request: Request) -> Flash | None:
        return dict(self._recent.copy()).get(request.cookies.get(COOKIE, ""))
