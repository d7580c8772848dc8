"""Tell files apart by what they hold, never by their names."""

import io
import json
import re
from zipfile import ZipFile, ZipInfo

from hdis_services.ingest.readers import bis, crea, headings, statcan, valet
from hdis_services.ingest.readers.market_watch import read_market_watch
from hdis_services.ingest.readers.table import read_table
from hdis_services.ingest.readings import Contents
from hdis_shared.data.boards import Board
from hdis_shared.data.series import PRICES
from hdis_shared.tables import archive
from hdis_shared.tables.errors import ForeignError, UnreadableError, too_large
from hdis_shared.tables.files import MAX_FILE_BYTES
from hdis_shared.tables.sheets import HEAD, is_pdf, text_of, text_sheet

MAX_JSON_BYTES = 10 * 10**6
_ACCEPTED = (
    "We read CSV, xlsx, Market Watch PDFs, and files from CREA, the Bank of Canada, Statistics Canada and the BIS."
)


def read(data: bytes) -> Contents:
    """Raises UnreadableError unless the file has something for us."""
    contents = _read(data, archive.Allowance(), nested=False)
    if not (contents.readings or contents.ingredients or contents.local):
        raise UnreadableError("there is a header but no values. Add a row under it.")
    return contents


def read_boards(data: bytes) -> list[Board]:
    """Every board in a CREA zip or workbook. Any other file has none."""
    try:
        return read(data).boards() if archive.is_zip(data) else []
    except UnreadableError:
        return []


def _read(data: bytes, allowance: archive.Allowance, *, nested: bool) -> Contents:
    if archive.is_zip(data):
        return _read_zip(data, allowance, nested=nested)
    if is_pdf(data):
        return read_market_watch(data)
    if statcan.is_full_table(data[:HEAD]):
        return statcan.read_full_table(io.BytesIO(data))
    return _read_text(text_of(data, _ACCEPTED))


def _read_text(text: str) -> Contents:
    if re.match(r'\{|\[\s*(?:[{"\]]|$)', text[:HEAD].lstrip()):
        return _read_json(text)
    sheet = text_sheet(text, lambda cells: any(form.is_header(cells) for form in (headings, valet, bis)))
    if bis.is_bis(sheet.rows):
        return bis.read_bis(sheet.rows, text=True)
    if valet.is_valet(sheet.rows):
        return valet.read_valet_rows(sheet.rows)
    return read_table(sheet.rows, comma_separated=sheet.comma_separated)


def _read_json(text: str) -> Contents:
    if len(text) > MAX_JSON_BYTES:
        raise too_large(f"it is over {MAX_JSON_BYTES // 10**6} MB of JSON")
    try:
        reply = json.loads(text)
    except (ValueError, RecursionError):
        raise UnreadableError("this JSON is cut off or damaged. Download it again.") from None
    if isinstance(reply, dict) and reply.keys() & {"observations", "message"}:
        return valet.read_valet_json(reply)
    items = reply if isinstance(reply, list) else [reply]
    if items and isinstance(items[0], dict) and "status" in items[0]:
        return statcan.read_reply(items)
    raise ForeignError(f"this JSON is from neither the Bank of Canada nor Statistics Canada. {_ACCEPTED}")


def _read_zip(data: bytes, allowance: archive.Allowance, *, nested: bool) -> Contents:
    with allowance.open(data) as zipped:
        if archive.is_workbook(zipped):
            from hdis_services.ingest.readers.workbook import read_workbook  # openpyxl is slow to load

            return read_workbook(data)
        if nested:
            raise UnreadableError("this is a zip inside a zip. Unpack the outer one, and import what it holds.")
        return _read_members(zipped, allowance)


def _read_members(zipped: ZipFile, allowance: archive.Allowance) -> Contents:
    found: dict[str, Contents] = {}
    passed: dict[str, str] = {}
    for member in archive.members(zipped):
        try:
            found[member.filename] = _read_member(zipped, member, allowance)
        except ForeignError as error:
            passed[member.filename] = str(error)
        except UnreadableError as error:
            raise UnreadableError(str(error), f"{member.filename} {error.place}".strip()) from error
    if not found:
        name, reason = next(iter(passed.items()), ("", f"this zip is empty. {_ACCEPTED}"))
        raise UnreadableError(reason, name)
    series = {name: {r.series for r in part.readings} for name, part in found.items() if part.kind == crea.KIND}
    if {PRICES[0]} in series.values():  # CREA ships both, and the adjusted series wins
        passed |= {name: "" for name in series if series[name] == {PRICES[1]}}
    return _joined({name: part for name, part in found.items() if name not in passed}, list(passed))


def _read_member(zipped: ZipFile, member: ZipInfo, allowance: archive.Allowance) -> Contents:
    with zipped.open(member) as file:
        stream = io.BufferedReader(file, 2**16)  # type: ignore[type-var]
        if statcan.is_full_table(stream.peek(HEAD)):
            return statcan.read_full_table(iter(lambda: stream.readline(2**16), b""))
        if member.file_size > MAX_FILE_BYTES:
            raise UnreadableError("it is over 200 MB. Check that it is the right file.")
        return _read(stream.read(), allowance, nested=True)


def _joined(parts: dict[str, Contents], passed: list[str]) -> Contents:
    notes = [note for part in parts.values() for note in part.notes]
    return Contents(
        ", ".join(dict.fromkeys(part.kind for part in parts.values())),
        [r._replace(place=f"{name} {r.place}") if not r.source else r for name, p in parts.items() for r in p.readings],
        (*notes, f"Not needed or not readable, and left out: {', '.join(passed)}.") if passed else tuple(notes),
        tuple(item for part in parts.values() for item in part.ingredients),
        all(part.verified for part in parts.values()),
        [r._replace(place=f"{name} {r.place}") for name, part in parts.items() for r in part.local],
        next((part.boards for part in parts.values() if part.kind == crea.KIND), list),
    )
