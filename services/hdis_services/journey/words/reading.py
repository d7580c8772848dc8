"""What was understood of a file of sold homes, in words."""

from collections.abc import Iterator, Sequence
from itertools import islice

from hdis_services.journey.models.reading import Omission, SheetQuestion, SheetReading
from hdis_shared.base.formats import counted, dollars, listed
from hdis_shared.tables.periods import Order

MEANINGS = {
    "date": "Day it sold",
    "price": "Sold price",
    "list_price": "Asking price",
    "status": "Status",
    "transaction": "Sale or lease",
    "home_type": "Kind of home",
    "address": "Address",
    "street_number": "Street number",
    "street": "Street name",
    "street_type": "Street, road, avenue",
    "street_direction": "Street direction",
    "unit": "Unit number",
    "community": "Community",
    "district": "Toronto district",
    "place": "Municipality",
    "floor_area": "Floor area",
    "lot_area": "Lot area",
    "frontage": "Lot frontage",
    "depth": "Lot depth",
    "bedrooms": "Bedrooms",
    "dens": "Den or basement room",
    "bathrooms": "Bathrooms",
    "parking": "Parking spaces",
    "year_built": "Year built, or age",
    "property_tax": "Property tax",
    "condo_fee": "Condo fee",
    "latitude": "Latitude",
    "longitude": "Longitude",
    "listing": "MLS number",
    "id": "The home's own id",
}
NOT_READ = "Not read"
LEASE = "it is a lease"
UNSOLD = "its status is not that of a firm sale"
NOT_VALUED = "it is not the sale of a kind of home that we value"
REPEATED = "it repeats an earlier row"
TOO_WIDE = "it has more cells than the header, so a value with a comma may lack its quotes"
ROWS_NAMED = 6
_REASONS_TOLD = 20


def too_cheap(least: float) -> str:
    return f"a price under {dollars(least)} is taken for a rent"


def _either(choices: Sequence[str]) -> str:
    return f"{', '.join(choices[:-1])} or {choices[-1]}"


def missing_column(name: str, headings: Sequence[str]) -> SheetQuestion:
    seen = ", ".join(heading[:30] for heading in headings[:15])
    return SheetQuestion(about="column", subject=name, text=f"No column gives the {name}. The headings are: {seen}.")


def which_column(name: str, headings: Sequence[str]) -> SheetQuestion:
    choices = _either([f"'{heading}'" for heading in headings])
    return SheetQuestion(
        about="column", subject=name, text=f"Which column gives the {MEANINGS[name].lower()}: {choices}?"
    )


def which_order(cell: str, orders: Sequence[Order]) -> SheetQuestion:
    parts = _either([f"the {order.split()[0]}" for order in orders])
    return SheetQuestion(about="dates", subject=cell, text=f"In a date like {cell}, does {parts} come first?")


def unknown_status(status: str) -> SheetQuestion:
    return SheetQuestion(
        about="status", subject=status, text=f"Does the status '{status}' mean that the home was sold?"
    )


def summary(reading: SheetReading) -> str:
    return f"{reading.name} gives {counted(reading.sales, 'sale')}, from {counted(reading.rows, 'row')}."


def omissions(reading: SheetReading) -> Iterator[str]:
    """A line for each reason, with whole rows before single cells."""
    groups: dict[tuple[str | None, str], list[Omission]] = {}
    for each in sorted(reading.left_out, key=lambda each: each.heading is not None):
        groups.setdefault((each.heading, each.why), []).append(each)
    for (heading, why), group in islice(groups.items(), _REASONS_TOLD):
        what = f"{counted(len(group), 'cell')} of {heading}" if heading else counted(len(group), "row")
        more = [f"{len(group) - ROWS_NAMED:,} more"] if len(group) > ROWS_NAMED else []
        because = ", each because" if len(group) > 1 else " because"
        yield f"Left out {what}{because} {why}: {listed([*map(where, group[:ROWS_NAMED]), *more])}."
    if len(groups) > _REASONS_TOLD:
        yield f"Other cells were left out for {counted(len(groups) - _REASONS_TOLD, 'more reason')}."


def where(omission: Omission) -> str:
    row = f"{omission.sheet} row {omission.row}".strip()
    return f"{row} ('{omission.cell}')" if omission.cell else row


def no_sales(reading: SheetReading) -> str:
    cure = "Correct what was left out." if reading.left_out else "Add a row for each home sold, under the headings."
    return f"It gives no sale. {cure}"
