"""Numbers as people write them: $812,400, 812 400 $, 1.2 million, 4,35 %."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

from hdis_shared.tables.grid import CellValue

UnitSign = Literal["$", "%", ""]

MISSING = {"", "-", "--", "–", "—", "..", "...", "na", "n/a", "#n/a", "n.a.", "nan", "null", "none", "\\n"}  # noqa: RUF001
_SCALES = {"k": 1_000, "thousand": 1_000, "m": 1_000_000, "mil": 1_000_000, "million": 1_000_000}
_DOLLARS, _PERCENT = r"(?:cad?|c)\s?\$|\$\s?cad|\$|cad|dollars?", r"%|per\s?cent"
_SCALE = re.compile(rf"(?:{'|'.join(_SCALES)})$")
_UNIT = re.compile(rf"^[-+]?\s*(?:{_DOLLARS})|(?:{_DOLLARS}|{_PERCENT}|(?:business )?days?)$")
_FORM = r"[+-]?(?:[1-9]\d{{0,2}}(?:[{1}]\d{{3}})+(?:[{0}]\d*)?|(?:\d+(?:[{0}]\d*)?|[{0}]\d+)(?:[eE][+-]?\d+)?)"
_FORMS = {mark: re.compile(_FORM.format(mark, thousands), re.ASCII) for mark, thousands in ((".", ","), (",", "."))}
_LAKHS = re.compile(r"[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?")  # 7,50,000, from a spreadsheet set to India
_PLAIN = {0x2212: "-"} | {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)}  # minus sign; full-width forms
_SPACED = re.compile(r"\d\s+(?!\d{3}(?!\d))\d|[.,]\d+\s+\d|\d{4}\s+\d")  # spaces that do not mark thousands


class TwoMeaningsError(ValueError):
    """The text can be read in two ways, and the message names both."""


def is_missing(cell: CellValue) -> bool:
    return isinstance(cell, str) and cell.lower() in MISSING


def unit_in(text: str) -> UnitSign:
    """Of text in lower case."""
    return "%" if re.search(_PERCENT, text) else "$" if re.search(rf"{_DOLLARS}|\d ?{_SCALE.pattern}", text) else ""


def _meanings(text: str) -> dict[str, float]:
    """The value under each decimal mark that can read it."""
    if _SPACED.search(text):
        return {}
    signed = _UNIT.sub(lambda unit: "-" if unit[0].startswith("-") else "", text.translate(_PLAIN).lower(), count=1)
    bare = re.sub(r"[\s'\u2019_]", "", signed).removesuffix("cad")
    bare = bare.replace(",", "") if _LAKHS.fullmatch(bare) else bare
    scale = _SCALE.search(bare)
    digits, times = (bare[: scale.start()], _SCALES[scale[0]]) if scale else (bare, 1)
    plain = {
        mark: digits.replace("," if mark == "." else ".", "").replace(",", ".")
        for mark, form in _FORMS.items()
        if form.fullmatch(digits)
    }
    if scale and plain:  # 1.250m and 1,250k are the same amount
        return {mark: float(Decimal(str(float(plain[mark]))) * times) for mark in list(plain)[:1]}
    return {mark: float(each) for mark, each in plain.items()}


def decimal_mark(cells: Iterable[CellValue]) -> str | None:
    """The mark that these cells prove, if they prove just one."""
    texts = {
        cell for cell in cells if isinstance(cell, str) and not cell.isdecimal() and not _SCALE.search(cell.lower())
    }
    unscaled = (_meanings(text) for text in texts if not _SCALE.search(text))
    proven = {mark for meanings in unscaled if len(meanings) == 1 for mark in meanings}
    return proven.pop() if len(proven) == 1 else None


def parse_number(cell: CellValue, mark: str | None, *, large: bool) -> float:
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
        raise TwoMeaningsError(f"could be {small:g} or {big:.0f}. Write it without the mark")
    return big
