"""Reading a TOML file that a person typed."""

import re
import tomllib
from pathlib import Path
from typing import Any

from hdis_shared.base.errors import UserError
from hdis_shared.base.text import decode

# The parser's time and memory grow with the square of a line's length, and mending with the square of the lines.
MOST_BYTES, MOST_LINES, LONGEST_LINE = 200_000, 1_000, 1_000
_LINE = re.compile(r"at line (\d+)")
# A value with no quotes, brackets or second `=`, such as `condo`, `True` or `$650,000`.
_BARE = re.compile(r"""\s*(\w[\w .-]*?)\s*[=:]\s*([^"'\[{=#\s][^"\\=#]*?)?\s*(?:#.*)?""")
_CURLY = re.compile(r"""\s*(\w[\w .-]*?)\s*[=:]\s*[\u201c\u2018]([^"\\]*)[\u201d\u2019]\s*(?:#.*)?""")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            return parse_toml(file.read(MOST_BYTES + 1), str(path))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def parse_toml(data: bytes, name: str) -> dict[str, Any]:
    """A value that only lacks its quotes is read as text, for the caller to check."""
    lines = [*_lines(data, name), ""]
    while True:
        try:
            return tomllib.loads("\n".join(lines))
        except tomllib.TOMLDecodeError as error:
            found = _LINE.search(str(error))
            at = int(found[1]) - 1 if found else -1
            mended = _mend(lines[at])
            if mended == lines[at]:
                raise UserError(f"{name} is not valid TOML: {error}. {_cure(error)}") from error
            lines[at] = mended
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


def _mend(line: str) -> str:
    """One step toward a valid line; the same line when nothing more can be done."""
    if line.startswith("```"):  # pasted along with an example
        return ""
    if (spaced := re.sub(r"[\u00a0\u202f\u200b\ufeff]", " ", line)) != line:
        return spaced
    match = _CURLY.fullmatch(line) or _BARE.fullmatch(line)
    return f'{match[1].replace(" ", "_")} = "{match[2] or ""}"' if match else line


def _cure(error: tomllib.TOMLDecodeError) -> str:
    if "overwrite" in str(error) or "twice" in str(error):
        return "That line repeats an earlier one: remove one of the two."
    return "Write one `key = value` a line."
