"""A home's features as a buyer types them, and the groups in which a property's fields are offered."""

from collections.abc import Callable
from typing import Any, cast

from hdis_services.journey.value import cells
from hdis_shared.base.errors import UserError, quoted
from hdis_shared.data.places import PLACES, Locality, find_locality
from hdis_shared.forms import common
from hdis_shared.forms.fields import Choice, Day, Number, Text, Whole
from hdis_shared.forms.reading import Fields, fields_of
from hdis_shared.property.state import Certificate, Details, Finding, InsuranceQuote

HOME_KINDS = {
    "condo": "Condo apartment",
    "condo_townhouse": "Condo townhouse",
    "row": "Freehold townhouse",
    "semi": "Semi-detached house",
    "detached": "Detached house",
}


def _as_listed(read: Callable[[str], float], value: object) -> float:
    try:
        return read(str(value)[:60])
    except ValueError:
        raise UserError(f"{quoted(value)} is not a number that fits here.") from None


class FloorArea(Number):
    box = "text"

    def number(self, value: object) -> float:
        return _as_listed(cells.area, value)


class Rooms(Number):
    box = "text"

    def number(self, value: object) -> float:
        return _as_listed(cells.rooms, value)


class Bedrooms(Rooms):
    def text(self, value: Any) -> str:
        return f"{value // 1:.0f}+1" if value % 1 == 0.5 else super().text(value)


class Neighbourhood(common.PlaceName):
    def parse(self, value: object) -> Any:
        return find_locality(str(value))

    def text(self, value: Locality) -> str:
        return value.label

    @property
    def suggestions(self) -> list[str]:
        return [place.label for place in PLACES.values() if place.parent]


def _picked(fields: Fields, *keys: str) -> Fields:
    return {key: fields[key] for key in keys}


_OWN = fields_of(Details)
_DWELLING = {
    "address": Text("Address"),
    "place": Neighbourhood("Place", "It decides the City's transfer tax.", example=common.PLACE.example),
    "home_type": common.HOME_TYPE.but(label="Kind of home", choices=HOME_KINDS),
    "floor_area": FloorArea(
        "Floor area, in square feet", "A range will do.", example="700-799", least=100, most=100_000
    ),
    "lot_area": FloorArea("Lot area, in square feet", "Or its sides: 25 x 120.", example="25 x 120", least=100),
    "bedrooms": Bedrooms("Bedrooms", "2+1 is two and a den.", example="2+1", most=50),
    "bathrooms": Rooms("Bathrooms", most=50),
    "parking": Number("Parking spaces", most=50),
    "year_built": Whole("Year built", least=1700, most=2100),
    "property_tax": common.PROPERTY_TAX,
    "condo_fee": common.CONDO_FEE,
}
HOME = {**_DWELLING, **_picked(_OWN, "asking_price")}
# Only a large file of sales has use for these, so only the terminal offers them.
LOCATION = {
    "segment": Choice("Class", choices={name: name for name in ("condo", "townhouse", "freehold")}),
    "latitude": Number("Latitude", least=-90, most=90),
    "longitude": Number("Longitude", least=-180, most=180),
    "id": Text("Its id in the file of sales", flag="--sale-id"),
}
SALE = {
    "date": Day("Day it sold", needed=True),
    "price": common.PRICE.but(label="Sold price", needed=True),
    **_DWELLING,
    "place": _DWELLING["place"].but(hint=""),
    "list_price": _OWN["asking_price"],
}
DETAILS = {**_OWN, **HOME, **LOCATION}
NAME = Text("What you call it", "Reminders may use this name, unless it has a number in it.", longest=60, needed=True)
NAMED = {"name": NAME, **DETAILS}
NEW = _picked(NAMED, "name", "price", "place", "home_type")
AGREEMENT = _picked(
    _OWN,
    "price",
    "accepted",
    "financing_days",
    "inspection_days",
    "status_days",
    "closing",
    "deposit",
    "credit",
    "tax_paid",
)
LISTING = {**HOME, **_picked(_OWN, "notes")}
BORROWING = _picked(_OWN, "down_payment", "mortgage_rate", "prime")
OWN_DATES = {key: field for key, field in _OWN.items() if key.endswith("_due")}
CHOSEN = _picked(_OWN, "lender", "insurer")

COVER, FINDING, CERTIFICATE = fields_of(InsuranceQuote), fields_of(Finding), fields_of(Certificate)
SEVERITIES = cast(Choice, FINDING["severity"]).choices
_CONDO_ONLY = {"improvements", "loss_assessment", "deductible_assessment"}
HOUSE_COVER = {key: field for key, field in COVER.items() if key not in _CONDO_ONLY}
CONDO_COVER = {key: field for key, field in COVER.items() if key not in {"rebuild_limit", "guaranteed_replacement"}}
LABELS = {key: field.label.partition(",")[0] for key, field in {**CERTIFICATE, **COVER, **DETAILS}.items()}
