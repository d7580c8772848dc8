"""Finds a table's header, and which column is which."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from hdis_services.ingest.readers import headings
from hdis_services.ingest.readers.lookalikes import refuse_lookalike
from hdis_shared.data.places import home_type_named, place_named
from hdis_shared.data.series import SERIES
from hdis_shared.tables.errors import ForeignError, UnreadableError
from hdis_shared.tables.grid import HEADER_WITHIN, CellValue, Row

_SAMPLED_ROWS = 200
_SHOWN = 40  # characters of a heading


class Columns(NamedTuple):
    named: dict[str, int]  # with "year" where the date is split over two columns
    places: list[int]
    notes: list[str]


def find_header(rows: Iterator[Row]) -> Row:
    """Take rows up to and including the header."""
    skipped = []
    for row in islice(rows, HEADER_WITHIN):
        if headings.is_header(row.cells):
            return row
        skipped.append(row)
    refuse_lookalike(skipped)
    for row in skipped:
        names = [headings.column_name(cell) for cell in row.cells]
        unknown = [cell for cell, name in zip(row.cells, names, strict=True) if cell and not name]
        if "date" in names and unknown:
            raise UnreadableError(f"no column is a series we read. {_renaming(unknown)}", f"row {row.number}")
        if any(name in headings.VALUES for name in names):
            raise UnreadableError("there is no 'date' column. Add one, with dates like 2024-05.", f"row {row.number}")
    raise ForeignError(
        "this is neither a publisher's file nor a table with a header such as "
        "'date,segment,sales,active_listings,days_on_market'. Add a header row, or see docs/data.md."
    )


def _renaming(unknown: Sequence[CellValue]) -> str:
    """Only the user knows what a column holds, and a wrong name would store it as another series."""
    for cell in unknown:
        if meant := headings.slip_for(cell, SERIES):
            return f"'{cell}' is unknown. Did you mean '{meant}'?"
    return f"If one holds exactly one of these, give it that name: {', '.join(SERIES)}."


def find_columns(header: Row, rows: Sequence[Row], where: str) -> Columns:
    found = Columns({}, [], [])
    names = [headings.column_name(cell) for cell in header.cells]
    for index, (cell, name) in enumerate(zip(header.cells, names, strict=True)):
        name = "year" if headings.is_year(cell) and names.count("date") > 1 else name
        name = name or _by_content(index, rows, typed="segment" in (*names, *found.named))
        if name in found.named:
            first = header.cells[found.named[str(name)]]
            raise UnreadableError(f"'{first}' and '{cell}' are both the {name} column. Keep one.", where)
        if name == "area":
            found.places.append(index)
        elif name:
            found.named[name] = index
        elif headings.too_like_ours(cell):
            meant = headings.slip_for(cell, headings.COLUMNS)
            cure = f"Name it '{meant}' if that is what it holds" if meant else "Give it a name from docs/data.md"
            raise UnreadableError(f"unknown column '{cell}'. {cure}, or remove it.", where)
        elif cell:
            found.notes.append(f"The column '{str(cell)[:_SHOWN]}' is not one we read, and was left out.")
    return found


def _by_content(index: int, rows: Sequence[Row], *, typed: bool) -> str | None:
    """Whatever its heading, passing over a column of places or home types would file its figures under another's."""
    cells = {row.cells[index] for row in rows[:_SAMPLED_ROWS] if index < len(row.cells)}
    words = [cell for cell in cells if isinstance(cell, str) and any(map(str.isalpha, cell))]
    if words and 2 * sum(place_named(word) is not None for word in words) >= len(words):
        return "area"
    if words and not typed and 2 * sum(home_type_named(word) is not None for word in words) >= len(words):
        return "segment"
    return None
