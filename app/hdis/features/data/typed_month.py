"""One month's few figures, typed from Market Watch when it cannot be fetched or read."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import NamedTuple, TypeVar

from hdis.features.data.imports import importer
from hdis.home import Home
from hdis_services.ingest import Contents, Reading, ValueRefusedError
from hdis_shared.base.errors import FieldError, UserError, quoted
from hdis_shared.base.formats import capital, month_name
from hdis_shared.base.text import digest
from hdis_shared.data.imports import Imported
from hdis_shared.data.series import AREA_LABELS, SEGMENT_LABELS
from hdis_shared.tables.numbers import parse_number
from hdis_shared.tables.periods import parse_when

T = TypeVar("T")
KIND = "figures typed in"
WHERE = (
    "In Market Watch, open the page for your kind of home, such as 'Condo Apartment', and read across its top row, "
    "'All TRREB Areas', or your region's row. For townhouses, add up the Att/Row/Townhouse and Condo Townhouse pages; "
    "for freehold houses, the Detached, Semi-Detached and Link pages."
)


class Field(NamedTuple):
    name: str
    label: str
    hint: str
    required: bool = False
    choices: tuple[tuple[str, str], ...] = ()  # value and label; the first is the default


FIELDS = (
    Field("month", "Month", "The month on the issue's cover, like March 2026.", required=True),
    Field("segment", "Kind of home", "", choices=tuple((key, capital(text)) for key, text in SEGMENT_LABELS.items())),
    Field("area", "Area", "", choices=tuple((key, capital(text)) for key, text in AREA_LABELS.items())),
    Field("sales", "Sales", "The first column, 'Sales'.", required=True),
    Field("active_listings", "Active listings", "The column 'Active Listings', not 'New Listings'.", required=True),
    Field("days_on_market", "Days on market", "The column 'Avg. LDOM', not 'Avg. PDOM'."),
    Field("sale_to_list_pct", "Sale price against asking", "The column 'Avg. SP/LP', like 98%."),
)
_FIGURES = FIELDS[3:]


class FormError(FieldError):
    """Nothing was stored. `forceable` means that the figure is only unlikely, and `force` would accept it."""

    def __init__(self, errors: Mapping[str, str], *, forceable: bool = False) -> None:
        super().__init__(errors)
        self.errors, self.forceable = self.by_field, forceable


def type_month(home: Home, form: Mapping[str, str], force: bool = False) -> Imported:
    """Typing a month again corrects it. It is listed among the imports, and can be undone like one."""
    errors: dict[str, str] = {}

    def read(field: Field, parse: Callable[[str], T]) -> T | None:
        text = form.get(field.name, "").strip() or next((value for value, _ in field.choices), "")
        try:
            if field.choices and text not in dict(field.choices):
                raise UserError("Choose one from the list.")
            if not text and field.required:
                raise UserError("Fill this in.")
            return parse(text) if text else None
        except UserError as error:
            errors[field.name] = str(error)
            return None

    month = read(FIELDS[0], lambda text: _month(text, home.today()))
    segment, area = (read(field, str) for field in FIELDS[1:3])
    figures = {field.name: read(field, _count if field.required else _average) for field in _FIGURES}
    if errors or not (month and segment and area):
        raise FormError(errors)
    readings = [Reading(name, segment, area, month, value) for name, value in figures.items() if value is not None]
    name = f"Typed for {month_name(month.isoformat())}"
    try:
        return importer(home, force=force).apply(name, digest(repr(readings).encode()), Contents(KIND, readings))
    except ValueRefusedError as error:
        cure = "Correct it, or confirm that it is right" if error.forceable else error.cure
        raise FormError({error.series: f"This {error.problem}. {cure}."}, forceable=error.forceable) from None


def _month(text: str, today: date) -> date:
    try:
        when = parse_when(text)
    except ValueError:
        when = None
    if when is None or when.step not in {"day", "month"} or when.start.year < 1990:
        raise UserError(f"{quoted(text)} is not a month. Write it like March 2026.")
    if when.start >= today.replace(day=1):
        raise UserError("That month is not over yet. Give the month on the issue's cover.")
    return when.start.replace(day=1)


def _count(text: str) -> float:
    return _average(text, large=True)


def _average(text: str, *, large: bool = False) -> float:
    try:
        return parse_number(text, ".", large=large)
    except ValueError:
        raise UserError(f"{quoted(text)} is not a number.") from None
