"""Requests for the same page at the same time share one answer."""

import asyncio
from collections.abc import Hashable

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hdis.web import flash

Answer = asyncio.Task[list[Message]]


class Sharing:
    """Nothing is kept, and nobody gets an answer that was begun before they asked, so none is ever out of date."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._last: dict[Hashable, Answer] = {}
        self._not_begun: set[Hashable] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not _is_the_same_for_all(Request(scope)):
            await self.app(scope, receive, send)
            return
        key = scope["path"], scope["query_string"], *scope["state"].values()
        if key not in self._not_begun:
            self._not_begun.add(key)
            self._last[key] = asyncio.create_task(self._answer(key, self._last.get(key), scope, receive))
        for message in await asyncio.shield(self._last[key]):
            await send(dict(message))

    async def _answer(self, key: Hashable, before: Answer | None, scope: Scope, receive: Receive) -> list[Message]:
        messages = []

        async def collect(message: Message) -> None:
            messages.append(message)

        try:
            if before:
                await asyncio.wait([before])
            self._not_begun.remove(key)
            await self.app(scope, receive, collect)
        finally:
            if self._last[key] is asyncio.current_task():
                del self._last[key]
        return messages


def _is_the_same_for_all(request: Request) -> bool:
    path = request.scope["path"]
    return request.method == "GET" and not path.startswith("/static/") and flash.COOKIE not in request.cookies
