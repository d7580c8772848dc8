"""Where two results disagree."""

import json
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from hdis_shared.base.frozen import Frozen


class Difference(Frozen):
    path: str  # such as signals.momentum.slope
    expected: Any
    found: Any


def differences(expected: object, found: object, path: str = "") -> Iterator[Difference]:
    """Between two JSON values, down to their leaves. What one side lacks counts as null."""
    if expected == found:
        return
    if isinstance(expected, dict) and isinstance(found, dict):
        for key in expected | found:
            yield from differences(expected.get(key), found.get(key), f"{path}.{key}" if path else key)
    elif isinstance(expected, list) and isinstance(found, list):
        for at, pair in enumerate(zip_longest(expected, found)):
            yield from differences(*pair, f"{path}[{at}]")
    else:
        yield Difference(path=path, expected=expected, found=found)


SHOWN = 8


def describe(found: Sequence[Difference]) -> Iterator[str]:
    """The first few, one sentence each."""
    for difference in found[:SHOWN]:
        yield f"{difference.path}: {_brief(difference.expected)} became {_brief(difference.found)}"
    if len(found) > SHOWN:
        yield f"and {len(found) - SHOWN} more (--json lists them)"


def _brief(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 160 else f"{text[:157]}..."
