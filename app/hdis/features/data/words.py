"""Imports in words."""

from collections.abc import Sequence

from hdis.terminal.layout import columns
from hdis_shared.base.formats import counted, listed
from hdis_shared.base.text import printable
from hdis_shared.data.imports import Imported, ImportEntry


def imported_line(result: Imported) -> str:
    if result.error:
        return result.error
    if result.known:
        return f"{result.name}: already imported, so nothing changed"
    revised = f", {result.revised:,} of them revised" if result.revised else ""
    parts = [counted(result.added, "new value") + revised] if result.added else []
    return f"{result.name}: {result.kind}; {listed(parts + _extras(result)) or 'nothing new'}"


def holdings(entry: ImportEntry) -> str:
    """What an import accounts for."""
    values = [counted(entry.values, "value")] if entry.values else []
    return listed(values + _extras(entry)) or "nothing new"


def undone_line(entry: ImportEntry) -> str:
    return (
        f"Undid import {entry.number}, {entry.name} ({holdings(entry)}). "
        "New decisions leave it out, and past ones stay as they were made."
    )


def _extras(held: Imported | ImportEntry) -> list[str]:
    local = [f"{counted(held.local, 'row')} of local figures"] if held.local else []
    return local + ([f"the prices of {counted(held.boards, 'real estate board')}"] if held.boards else [])


def imports_text(entries: Sequence[ImportEntry]) -> str:
    if not entries:
        return "Nothing has been imported. Run `hdis fetch`, or `hdis import PATH`."
    rows = [
        (str(e.number), str(e.got), printable(e.name), f"undone on {e.withdrawn}" if e.withdrawn else holdings(e))
        for e in entries
    ]
    return "\n".join([*columns([("N", "Imported", "File", "Gave"), *rows], "><<<"), "", "`hdis undo N` withdraws one."])
