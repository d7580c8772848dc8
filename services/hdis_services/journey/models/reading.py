"""What was understood of a file of sold homes, and what a buyer may say to correct that."""

from typing import Literal

from pydantic import Field

from hdis_shared.base.frozen import Frozen
from hdis_shared.tables.periods import Order


class Corrections(Frozen):
    columns: dict[str, str | None] = Field(default_factory=dict)  # a heading's meaning; None leaves it unread
    statuses: dict[str, bool] = Field(default_factory=dict)  # whether a status means sold
    dates: Order | None = None


class ColumnRead(Frozen):
    heading: str
    meaning: str | None
    example: str


class Omission(Frozen):
    """A cell that was left out or, with no `heading`, a whole row."""

    sheet: str
    row: int
    heading: str | None
    cell: str  # the one that caused it
    why: str


class SheetQuestion(Frozen):
    """No sale is used until it is answered."""

    about: Literal["column", "status", "dates"]
    subject: str  # our name for the column, or the status
    text: str


class SheetReading(Frozen):
    name: str
    rows: int
    sales: int
    columns: tuple[ColumnRead, ...]
    left_out: tuple[Omission, ...]
    questions: tuple[SheetQuestion, ...]
