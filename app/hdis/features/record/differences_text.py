"""Where two results disagree, in sentences."""

import json
from collections.abc import Iterator, Sequence

from hdis.features.record.differences import Difference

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
