"""Flags and files that the commands about one home share."""

import sys
from pathlib import Path

from hdis_shared.base.errors import UserError

MOST_BYTES = 40 * 10**6


def read_file(path: Path) -> tuple[bytes, str]:
    """Its content and its name. A dash is standard input."""
    try:
        if str(path) == "-":
            content = sys.stdin.buffer.read(MOST_BYTES + 1)
        else:
            with path.open("rb") as file:
                content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(content) > MOST_BYTES:
        raise UserError(f"{path} is over {MOST_BYTES // 10**6} MB. Check that it is the right file.")
    return content, "Standard input" if str(path) == "-" else str(path)
