"""Style sheets, scripts and icons, each with a type of our own choosing."""

from pathlib import PurePath

from fastapi import Response
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

TYPES = {".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}


class TypedFiles(StaticFiles):
    """Windows' registry may call a script plain text, which a browser then refuses to run."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if "content-type" in response.headers and (kind := TYPES.get(PurePath(path).suffix)):
            response.headers["content-type"] = kind
        return response
