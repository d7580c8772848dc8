"""Reading a TOML file that a person typed."""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hdis_shared.base.errors import UserError
from hdis_shared.base.text import decode, printable

# The parser's time and memory grow with the square of a line's length.
MOST_BYTES, MOST_LINES, LONGEST_LINE = 200_000, 1_000, 1_000
_CURE = (
    "Write one `key = value` a line, and each key once. Put anything but a plain number, true or false in straight "
    'double quotes, like place = "Mississauga" or price = "$650,000".'
)


def read_content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)  # enough for the parser to refuse it
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_content(path), str(path), float)


def parse_toml(data: bytes, name: str, decimal: Callable[[str], object] = str) -> dict[str, Any]:
    """A number with a point stays text for its field to read, since 1.500 may be fifteen hundred dollars."""
    lines = _lines(data, name)
    try:
        return tomllib.loads("\n".join([*lines, ""]), parse_float=decimal)
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = lines[int(found[1]) - 1].expandtabs().strip(" ")[:100] if found else ""
        cure = _CURE if line.isprintable() else "That line holds an invisible character, from pasting. Type it again."
        reads = f" It reads: {printable(line)}" if line else ""
        raise UserError(f"{name} is not valid TOML: {error}. {cure}{reads}") from error
    except RecursionError:
        raise UserError(f"{name} has brackets nested too deeply. Write one `key = value` a line.") from None


def _lines(data: bytes, name: str) -> list[str]:
    if len(data) > MOST_BYTES:
        raise UserError(f"{name} is over the limit of {MOST_BYTES // 1000} kB. Check that it is the right file.")
    lines = re.split(r"\r\n|\r|\n", decode(data))
    if len(lines) > MOST_LINES:
        raise UserError(f"{name} is over the limit of {MOST_LINES:,} lines. Check that it is the right file.")
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise UserError(f"Line {number} of {name} is over the limit of {LONGEST_LINE:,} characters. Shorten it.")
    return lines
