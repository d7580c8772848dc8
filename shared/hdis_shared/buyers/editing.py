"""Changing some keys of a profile's text, and nothing else in it."""

import re
from collections.abc import Mapping
from contextlib import suppress

import tomlkit
from tomlkit.exceptions import TOMLKitError

from hdis_shared.forms.fields import Share
from hdis_shared.forms.reading import key_of

_SETTING = re.compile(r"""\s*["']?(\w[\w .-]*?)["']?\s*[=:]""")
_NOT_SET = re.compile(r"# (\w+) =  (#.*)")  # as a new profile lists the keys that it leaves out


def with_changes(text: str, changes: Mapping[str, object]) -> str:
    """None removes a key. It goes line by line, so that a key is set where its comment lists it."""
    written = re.split(r"\r\n|\r|\n", text.rstrip("\r\n"))
    pending, lines = dict(changes), []
    present = {key_of(found[1]) for found in map(_SETTING.match, written) if found}
    for line in written:
        found = _SETTING.match(line) or _NOT_SET.fullmatch(line)
        key = key_of(found[1]) if found else ""
        if key in pending and not (line.startswith("#") and key in present):
            line = _line(key, pending.pop(key), found[2] if found and line.startswith("#") else _comment(line))
        lines.append(line)
    lines += [_line(key, value, "") for key, value in pending.items() if value is not None]
    return ("\r\n" if "\r\n" in text else "\n").join([*lines, ""])


def _line(key: str, value: object, comment: str) -> str:
    if value is None:
        return f"# {key} =  {comment}" if comment else ""
    return f"{tomlkit.dumps({key: _plain(value)}).strip()}  {comment}".rstrip()


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return [*map(_plain, value)]
    if isinstance(value, Share):
        return str(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _comment(line: str) -> str:
    with suppress(TOMLKitError):
        return str(tomlkit.parse(line).body[0][1].trivia.comment)
    return "".join(line.partition("#")[1:])
