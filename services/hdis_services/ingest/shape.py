"""How an unreadable file is laid out, for whoever mends the reader. It holds no figure and nothing personal."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from hdis_shared.base.text import decode
from hdis_shared.data.imports import Shape
from hdis_shared.data.series import SERIES
from hdis_shared.tables import archive
from hdis_shared.tables.errors import UnreadableError
from hdis_shared.tables.pdf import read_pages
from hdis_shared.tables.sheets import HEAD, is_pdf

_MOST_BYTES = 20 * 10**6  # to look inside
_MOST_LINES, _FIRST_ROWS, _WIDTH = 150, 5, 200
_EXPECTED = {
    "PDF": "pages titled like 'Condo Apartment, May 2024', with Sales, Dollar Volume, Average Price, Active Listings",
    "workbook": "a sheet GREATER_TORONTO with Date and Apartment_Benchmark_SA, or a sheet with date and our series",
    "zip": "CREA's 'Seasonally Adjusted (M).xlsx', or a table with REF_DATE, VECTOR and VALUE",
    "JSON": "an object with observations, or a list of objects with status and object",
    "web page": "a data file, or a link to CREA's MLS_HPI zip",
    "text": "a header with date and our series, with REF_DATE, VECTOR and VALUE, or with REF_AREA and TIME_PERIOD",
}
# What may be repeated from a file that could be anyone's.
_KNOWN = f"""
    {" ".join([*_EXPECTED.values(), *SERIES])} market watch trreb treb areas all home types total detached semi att row
    townhouse link op co number of avg median new sp lp ldom pdom dom snlr trend mos inv year to month period summary
    existing transactions city municipal breakdown composite single family storey not segment area released geo uom
    scalar id obs unit measure message csv pdf html href
"""
_SAFE = frozenset(re.findall("[a-z]+", _KNOWN.lower()))


def shape_of(data: bytes, *, published: bool = False) -> Shape:
    """Digits become 9. Unless the file came straight from a publisher, words that are not ours become x too."""

    def masked(text: str) -> str:
        text = re.sub(r"\d", "9", " ".join(text[: 4 * _WIDTH].split()))
        kept = re.sub(r"[^\W\d_]+", lambda word: word[0] if published or word[0].lower() in _SAFE else "x", text)
        return re.sub(r"[^ -~]", "?", kept)[:_WIDTH]

    kind, lines = "zip" if archive.is_zip(data) else "PDF" if is_pdf(data) else "text", list[str]()
    try:
        if len(data) <= _MOST_BYTES:
            kind, parts = _look(data)
            lines += (f"{label}: {masked(text)}" for label, text in islice(parts, _MOST_LINES))
    except UnreadableError:
        lines.append("The rest is damaged, or too large to look into.")
    return Shape(kind=kind, size=len(data), lines=tuple(lines), expected=_EXPECTED[kind])


def _look(data: bytes) -> tuple[str, Iterable[tuple[str, str]]]:
    """The kind of file, and pieces of its text, each with a label of ours."""
    if is_pdf(data):
        return "PDF", _pdf(data)
    if archive.is_zip(data):
        with archive.Allowance().open(data) as zipped:
            return ("workbook", _workbook(data)) if archive.is_workbook(zipped) else ("zip", _zip(data))
    text = decode(data)
    if text[:HEAD].lstrip().startswith("<"):
        return "web page", (
            ("link", link) for link in re.findall(r"""href=["']([^"']{1,300}\.(?:zip|xlsx|pdf))""", text)
        )
    try:
        return "JSON", list(islice(_keys(json.loads(text), ""), _MOST_LINES))
    except (ValueError, RecursionError):
        return "text", ((f"line {n}", line) for n, line in enumerate(text.split("\n", _FIRST_ROWS)[:_FIRST_ROWS], 1))


def _pdf(data: bytes) -> Iterator[tuple[str, str]]:
    for page in read_pages(data, ""):
        label = f"page {page.number} ({len(page.lines)} lines)"
        yield from ((label, " ".join(word.text for word in line)) for line in page.lines[:_FIRST_ROWS])


def _zip(data: bytes) -> Iterator[tuple[str, str]]:
    allowance = archive.Allowance()
    with allowance.open(data) as zipped:
        members = archive.members(zipped)
        yield from (("member", member.filename) for member in members)
        largest = max(members, key=lambda member: member.file_size, default=None)
        inner = zipped.read(largest) if largest and largest.file_size <= _MOST_BYTES else b""
    if archive.is_zip(inner):
        with allowance.open(inner) as zipped:
            is_workbook = archive.is_workbook(zipped)
        yield from _workbook(inner) if is_workbook else ()
    elif inner:
        yield from _look(inner)[1]


def _workbook(data: bytes) -> Iterator[tuple[str, str]]:
    from hdis_shared.tables.workbook import open_workbook  # openpyxl is slow to load

    with open_workbook(data) as sheets:
        yield from ((f"sheet {n}", sheet.name) for n, sheet in enumerate(sheets, 1))
        for n, sheet in enumerate(sheets[:_FIRST_ROWS], 1):
            rows = islice(sheet.rows(), _FIRST_ROWS)
            yield from ((f"sheet {n} row {row.number}", " | ".join(map(str, row.cells))) for row in rows)


def _keys(value: object, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and value:
        for key, each in value.items():
            yield from _keys(each, f"{path}.{key}")
    elif isinstance(value, list) and value:
        yield from _keys(value[0], f"{path}[]")
    else:
        yield type(value).__name__, path
