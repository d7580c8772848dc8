"""Every profile as one table, a buyer to a row: written as CSV or Excel, and read back."""

import csv
import io
import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Literal, NamedTuple

from hdis.features.buyers.action import numbers_of
from hdis.home import Home
from hdis_shared.base.errors import UserError, quoted
from hdis_shared.buyers.keys import KEYS
from hdis_shared.forms.fields import Dollars
from hdis_shared.tables.errors import UnreadableError
from hdis_shared.tables.grid import HEADER_WITHIN, CellValue, Percentage, Row, slug
from hdis_shared.tables.sheets import sheets

TableFormat = Literal["csv", "xlsx"]
MEDIA_TYPES = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}
MOST_BYTES, MOST_ROWS = 10_000_000, 5_000
ID = "id"
_COLUMNS = {slug(field.label): key for key, field in KEYS.items()} | {key: key for key in (ID, *KEYS)}
_COLUMNS |= dict.fromkeys(("buyer", "client"), "name")
# A spreadsheet would run these as a formula, or turn them into a number or a date. An apostrophe in front stops that.
_NOT_TEXT = re.compile(r"'*[=+\-@\d]")


class Entered(NamedTuple):
    number: int  # of the row, as a spreadsheet shows it
    typed: dict[str, str]  # by key, with an empty cell as ""
    stray: str = ""  # a cell under no heading


def table_rows(home: Home) -> list[dict[str, str]]:
    """As Your numbers shows them, mistakes included."""
    return [{**numbers_of(file).typed, ID: file.name} for file in home.roster() if file.path.exists()]


def export_table(home: Home, kind: TableFormat) -> bytes:
    return (_workbook if kind == "xlsx" else _csv)(table_rows(home))


def _csv(rows: list[dict[str, str]]) -> bytes:
    def cell(key: str, text: str) -> str:
        plain = key not in (ID, "name") and re.fullmatch(r"-?[\d.]+%?|[\d-]+", text)
        return f"'{text}" if _NOT_TEXT.match(text) and not plain else text

    text = io.StringIO()
    csv.writer(text).writerows([[ID, *KEYS], *([cell(key, row.get(key, "")) for key in (ID, *KEYS)] for row in rows)])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents


def _workbook(rows: list[dict[str, str]]) -> bytes:
    import openpyxl  # slow to load
    from openpyxl.styles import Font

    book, content = openpyxl.Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Buyers", "C2"
    for column, key in enumerate((ID, *KEYS), 1):
        heading = sheet.cell(1, column, key)
        heading.font = Font(bold=True)
        sheet.column_dimensions[heading.column_letter].width = max(16, len(key) + 2)
        for number, text in ((number, row[key]) for number, row in enumerate(rows, 2) if key in row):
            cell = sheet.cell(number, column, text)
            cell.data_type = "s"  # or text that starts with = would be a formula
            if isinstance(KEYS.get(key), Dollars) and re.fullmatch(r"\$\d[\d,]{3,}", text):
                cell.value, cell.number_format = int(re.sub(r"\D", "", text)), '"$"#,##0'
    book.save(content)
    return content.getvalue()


def read_table(content: bytes, name: str) -> list[Entered]:
    if len(content) > MOST_BYTES:
        raise UserError(f"{name} is over {MOST_BYTES // 10**6} MB. Check that it is the right file, or split it.")
    try:
        sheet, *others = sheets(content, _is_header)
    except UnreadableError as error:
        raise error.naming(name) from error
    if others:
        raise UserError(f"{name} has buyers on several sheets. Put them all on one.")
    header = next((row for row in sheet.rows[:HEADER_WITHIN] if _is_header(row.cells)), None)
    if header is None:
        raise UserError(f"{name} has no column headed name or id. Export the buyers to get a table to start from.")
    keys, rows = _keys(header, name), [row for row in sheet.rows if row.number > header.number]
    rows = [row for row in rows if row.cells != ["```"]]  # the end of a table that was copied from a chat
    if not rows:
        raise UserError(f"{name} has headings and no buyers. Add a row for each.")
    if len(rows) > MOST_ROWS:
        raise UserError(f"{name} has {len(rows):,} buyers, and the limit is {MOST_ROWS:,}. Split it.")
    return [_entered(row, keys, escaped=not sheet.name) for row in rows]


def _is_header(cells: list[CellValue]) -> bool:
    return any(_COLUMNS.get(slug(cell)) in (ID, "name") for cell in cells)


def _keys(header: Row, name: str) -> dict[int, str]:
    """By column. One that is not understood is refused, since its figures would be lost unseen."""
    keys: dict[int, str] = {}
    problems = []
    for column, cell in ((column, cell) for column, cell in enumerate(header.cells) if cell != ""):
        if (key := _COLUMNS.get(slug(cell))) is None:
            close = "".join(f" Did you mean '{each}'?" for each in get_close_matches(slug(cell), KEYS, n=1))
            problems.append(f"the column {quoted(cell)} is not one of a buyer's numbers. Rename or delete it.{close}")
        elif key in keys.values():
            problems.append(f"two columns give {key}. Delete one.")
        else:
            keys[column] = key
    if problems:
        raise UserError("\n".join(f"{name}, row {header.number}: {problem}" for problem in problems[:10]))
    return keys


def _entered(row: Row, keys: Mapping[int, str], *, escaped: bool) -> Entered:
    cells = {column: _text(cell, escaped) for column, cell in enumerate(row.cells)}
    stray = next((text for column, text in cells.items() if text and column not in keys), "")
    return Entered(row.number, {key: cells.get(column, "") for column, key in keys.items()}, stray)


def _text(cell: CellValue, escaped: bool) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}%" if isinstance(cell, Percentage) else f"{cell:.15g}"
    text = str(cell)
    return text[1:] if escaped and text.startswith("'") and _NOT_TEXT.match(text) else text
