"""Standard output that takes any text, whatever the terminal's encoding."""

import codecs
import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress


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
