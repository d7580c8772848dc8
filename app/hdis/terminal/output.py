"""What a command puts out: any text, whatever the terminal's encoding, and files."""

import codecs
import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hdis_shared.base.errors import UserError


def _json_escape(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return json.dumps(error.object[error.start : error.end])[1:-1], error.end


codecs.register_error("json", _json_escape)


@contextmanager
def encodable(*, as_json: bool) -> Iterator[None]:
    """A letter that the encoding lacks is escaped. JSON is all ASCII, so that no shell's code page can spoil it."""
    out = sys.stdout
    if not isinstance(out, io.TextIOWrapper):
        yield
        return
    usual = out.encoding
    out.reconfigure(encoding="ascii" if as_json else usual, errors="json" if as_json else "backslashreplace")
    try:
        yield
    finally:
        with suppress(OSError, ValueError):  # it is closed or full, which the command has reported
            out.reconfigure(encoding=usual, errors="backslashreplace")


def write_file(path: Path, content: bytes) -> None:
    from hdis_shared.base.atomic import write_whole

    try:
        write_whole(path, content)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Choose a file in a folder you own.") from error
