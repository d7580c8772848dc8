"""A file of sold homes, in any of the shapes that people save."""

import json
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from hdis_services.journey.models.reading import Corrections, Omission, SheetReading
from hdis_services.journey.value import headings
from hdis_services.journey.value.listing_words import address_parts
from hdis_services.journey.value.sheet import SalesSheet
from hdis_services.journey.words.reading import REPEATED, omissions
from hdis_shared.base.errors import UserError, nearest
from hdis_shared.property.sales import Sale
from hdis_shared.tables import archive
from hdis_shared.tables.errors import UnreadableError
from hdis_shared.tables.grid import HEADER_WITHIN, MAX_COLUMNS, CellValue, IsHeader, Row, limited
from hdis_shared.tables.sheets import Sheet, sheets, text_of, text_sheet

MOST_SALES = 50_000


class SalesFile(NamedTuple):
    sales: list[Sale]  # none while a question is open
    reading: SheetReading

    @property
    def notes(self) -> list[str]:
        return list(omissions(self.reading))


def read_sales(data: bytes, name: str, said: Corrections | None = None) -> SalesFile:
    """Raises UserError only for what is no table at all. The reading holds whatever else is wrong."""
    said = said or Corrections()
    for meaning in filter(None, said.columns.values()):
        if meaning not in headings.COLUMNS:
            raise UserError(f"'{meaning}' is not a column that we read. {nearest(meaning, headings.COLUMNS)}")

    def is_header(cells: list[CellValue]) -> bool:
        return {"date", "price"} <= {claim.meaning for claim in headings.claims(cells, said.columns).values()}

    try:
        tables = _sheets(data, is_header)
        if sum(len(table.rows) for table in tables) > MOST_SALES + HEADER_WITHIN:
            raise UnreadableError(f"it has over {MOST_SALES:,} rows. Keep the recent sales near the home.")
    except UnreadableError as error:
        raise error.naming(name) from error
    read = [SalesSheet(table, said) for table in tables]
    sales, left_out, seen = [], [], set[Hashable]()
    for sheet in read:
        for number, sale in sheet.sales():
            if _is_new(sale, seen):
                sales.append(sale)
            else:
                sheet.left_out.append(Omission(sheet=sheet.name, row=number, heading=None, cell="", why=REPEATED))
        left_out += sorted(sheet.left_out, key=lambda each: each.row)
    questions = tuple(dict.fromkeys(question for sheet in read for question in sheet.questions))
    reading = SheetReading(
        name=name,
        rows=sum(len(sheet.rows) for sheet in read),
        sales=0 if questions else len(sales),
        columns=tuple({column.heading: column for sheet in read for column in sheet.columns()}.values()),
        left_out=tuple(left_out),
        questions=questions,
    )
    return SalesFile([] if questions else sales, reading)


def without_repeats(sales: list[Sale]) -> list[Sale]:
    """The later of two is kept."""
    seen = set[Hashable]()
    return [sale for sale in reversed(sales) if _is_new(sale, seen)][::-1]


def _is_new(sale: Sale, seen: set[Hashable]) -> bool:
    """Two rows are one sale only if they name the same listing or home: twins can sell on one day for one price."""
    keys: list[Hashable] = [(sale.listing, sale.price)] if sale.listing else []
    if sale.id or sale.address:
        keys.append((sale.id, address_parts(sale.address or ""), sale.date, sale.price))
    new = seen.isdisjoint(keys)
    seen.update(keys)
    return new


def _sheets(data: bytes, is_header: IsHeader) -> list[Sheet]:
    if archive.is_zip(data):
        return sheets(data, is_header)
    text = text_of(data, "Save it as CSV, .xlsx or JSON.")
    if text.lstrip().startswith("{") or "".join(text[:200].split()).startswith(("[{", "[]")):
        return [Sheet("", list(limited(_json_rows(text))), comma_separated=True)]
    return [text_sheet(text, is_header)]


def _json_rows(text: str) -> Iterator[Row]:
    """A list of records, alone or under any key, as a RESO feed's is under "value"."""
    try:
        found = json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"this is not whole JSON ({error}). Download it again.") from error
    lists = [each for each in (found.values() if isinstance(found, dict) else [found]) if isinstance(each, list)]
    records = max(([row for row in each if isinstance(row, dict)] for each in lists), key=len, default=[])
    keys: list[CellValue] = list(dict.fromkeys(key for record in records for key in record))
    if not 0 < len(keys) <= MAX_COLUMNS:
        raise UnreadableError("this JSON holds no list of sales. Give a list with one record for each home sold.")
    yield Row(0, keys)
    for number, record in enumerate(records, 1):
        yield Row(number, [cell.strip() if isinstance(cell := record.get(key), str) else "" for key in keys])
