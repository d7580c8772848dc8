"""A CSV file or a workbook as rows, whichever it is. Files are told apart by what they hold."""

from typing import NamedTuple

from hdis_shared.base.text import decode
from hdis_shared.tables import archive
from hdis_shared.tables.errors import ForeignError, too_large
from hdis_shared.tables.grid import IsHeader, Row, separator, text_rows

MAX_TEXT_BYTES = 40 * 10**6
HEAD = 1024  # bytes that tell what kind of file it is
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


class Sheet(NamedTuple):
    name: str  # empty for a text file
    rows: list[Row]
    comma_separated: bool = False  # then a comma in a number is unlikely to be a decimal mark


def sheets(data: bytes, is_header: IsHeader) -> list[Sheet]:
    """Each visible sheet with a header, else the first, for the caller to say what it lacks. Raises UnreadableError."""
    if not archive.is_zip(data):
        return [text_sheet(text_of(data), is_header)]
    with archive.Allowance().open(data) as zipped:
        if not archive.is_workbook(zipped):
            raise ForeignError("this is a zip, not a table. Unpack it, and give the CSV or .xlsx file that it holds.")
    from hdis_shared.tables.workbook import open_workbook  # openpyxl is slow to load

    with open_workbook(data) as book:
        shown = [sheet for sheet in book if sheet.visible]
        tables = [sheet for sheet in shown if sheet.has_header(is_header)] or shown[:1]
        return [Sheet(sheet.name, sheet.calculated_rows()) for sheet in tables]


def text_sheet(text: str, is_header: IsHeader) -> Sheet:
    mark = separator(text, is_header)
    return Sheet("", list(text_rows(text, mark)), mark == ",")


def text_of(data: bytes, accepted: str = "Save it as CSV or .xlsx.") -> str:
    """Refuses what cannot be a table or JSON. `accepted` says what is read instead."""
    if data.startswith(_OLD_EXCEL):
        raise ForeignError("this is an old or password-protected Office file. Save it as .xlsx or CSV.")
    if len(data) > MAX_TEXT_BYTES:
        raise too_large(f"it is over {MAX_TEXT_BYTES // 10**6} MB of text")
    text = decode(data)
    head = text[:HEAD].lstrip()
    if not head and not text.strip():
        raise ForeignError("the file is empty. Save or download it again.")
    if "\0" in head or is_pdf(data):
        raise ForeignError(f"this is not a kind of file we know. {accepted}")
    if head.startswith("<"):
        raise ForeignError("this is a web page, not data. Download the file that the page links to.")
    return text


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:HEAD]
