"""Numbers as people write them: $812,400, 812 400 $, 4,35 %."""

import math
import re
from collections.abc import Iterable

from hdis_shared.tables.grid import Cell

MISSING = {"", "-", "--", "–", "—", "..", "...", "na", "n/a", "#n/a", "n.a.", "nan", "null", "none", "\\n"}  # noqa: RUF001
_DECORATION = re.compile(r"^(?:CAD|CA?\$|\$)|(?:CAD|\$|%|days?)$|[\s'\u2019]", re.IGNORECASE)
_FORM = r"[+-]?(?:[1-9]\d{{0,2}}(?:[{1}]\d{{3}})+(?:[{0}]\d*)?|(?:\d+(?:[{0}]\d*)?|[{0}]\d+)(?:[eE][+-]?\d+)?)"
_FORMS = {mark: re.compile(_FORM.format(mark, thousands), re.ASCII) for mark, thousands in ((".", ","), (",", "."))}
_PLAIN = {0x2212: "-"} | {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)}  # minus sign; full-width forms
_SPACED = re.compile(r"\d\s+(?!\d{3}(?!\d))\d")


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.lower() in MISSING


def _meanings(text: str) -> dict[str, float]:
    """The value under each decimal mark that can read it."""
    if _SPACED.search(text):
        return {}
    bare = _DECORATION.sub("", text.translate(_PLAIN))
    return {
        mark: float(bare.replace("," if mark == "." else ".", "").replace(",", "."))
        for mark, form in _FORMS.items()
        if form.fullmatch(bare)
    }


def decimal_mark(cells: Iterable[Cell]) -> str | None:
    """The mark that these cells prove, if they prove just one."""
    texts = {cell for cell in cells if isinstance(cell, str) and not cell.isdecimal()}
    proven = {mark for text in texts if len(meanings := _meanings(text)) == 1 for mark in meanings}
    return proven.pop() if len(proven) == 1 else None


def parse_number(cell: Cell, mark: str | None, *, large: bool) -> float:
    """1,238 is thousands in a `large` series (counts and dollars), and a decimal in a rate. Raises ValueError."""
    meanings = {".": cell} if isinstance(cell, float) else _meanings(str(cell))
    values = set(meanings.values())
    if not values or not all(map(math.isfinite, values)):
        raise ValueError("is not a number. Correct it, or leave the cell empty")
    small, big = min(values, key=abs), max(values, key=abs)
    if small == big or not large:
        return small
    if mark:
        return meanings[mark]
    if small.is_integer() and meanings["."] == small:
        raise ValueError(f"could be {small:g} or {big:.0f}. Write it without the mark")
    return big
