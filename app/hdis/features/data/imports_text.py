"""The list of imports as the terminal shows it."""

from collections.abc import Sequence

from hdis.features.data.words import holdings
from hdis.terminal.layout import columns
from hdis_shared.base.text import printable
from hdis_shared.data.imports import ImportEntry


def as_text(entries: Sequence[ImportEntry]) -> str:
    if not entries:
        return "Nothing has been imported. Run `hdis fetch`, or `hdis import PATH`."
    rows = [
        (str(e.number), str(e.got), printable(e.name), f"undone on {e.withdrawn}" if e.withdrawn else holdings(e))
        for e in entries
    ]
    return "\n".join([*columns([("N", "Imported", "File", "Gave"), *rows], "><<<"), "", "`hdis undo N` withdraws one."])
