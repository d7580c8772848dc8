"""A form as it was sent."""

from collections.abc import AsyncIterator
from typing import Annotated, NamedTuple

from fastapi import Depends, Request
from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import FormData, UploadFile

from hdis_shared.base.errors import UserError
from hdis_shared.forms.merging import Submission
from hdis_shared.forms.reading import Fields

MOST_BYTES = 64_000_000
MOST_FILES = 200
MOST_FIELDS = 2000
_SEEN = TypeAdapter(dict[str, str])


class Upload(NamedTuple):
    name: str  # as the sender called it, without folders; never use it as a path
    content: bytes


class Form:
    def __init__(self, data: FormData) -> None:
        self._data = data
        self.typed = {name: value for name, value in data.items() if isinstance(value, str)}

    def __getitem__(self, name: str) -> str:
        """Trimmed, and empty if it was not sent."""
        return self.typed.get(name, "").strip()

    def submission(self, fields: Fields, prefix: str = "") -> Submission:
        """The boxes named `prefix` and a key, with what `ui.seen` says that they showed."""
        try:
            seen = _SEEN.validate_json(self[f"{prefix}seen"]) if f"{prefix}seen" in self.typed else None
        except ValidationError as error:
            raise UserError("The form arrived damaged, so nothing was saved. Open it again.") from error
        sent = (key for key in {**fields, **(seen or {})} if prefix + key in self.typed)
        return Submission(fields, {key: self[prefix + key] for key in sent}, seen)

    def all(self, name: str) -> list[str]:
        """For boxes that share a name."""
        return [value for value in self._data.getlist(name) if isinstance(value, str)]

    def files(self, name: str) -> list[Upload]:
        chosen = (file for file in self._data.getlist(name) if isinstance(file, UploadFile) and file.filename)
        return [Upload(str(f.filename).replace("\\", "/").rpartition("/")[2], f.file.read()) for f in chosen]


async def _read(request: Request) -> AsyncIterator[Form]:
    """One write at a time, so that what a handler has checked still holds when it saves."""
    async with request.form(max_files=MOST_FILES, max_fields=MOST_FIELDS) as data, request.app.state.writing:
        yield Form(data)


Posted = Annotated[Form, Depends(_read)]
