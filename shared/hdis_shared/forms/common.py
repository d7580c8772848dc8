"""Fields that more than one form has, so that their limits agree. `PRICE.but(hint=...)` words one for its place."""

from typing import Any

from hdis_shared.data.places import ANYWHERE, HOME_TYPE_LABELS, find_anywhere, find_home_type
from hdis_shared.forms.fields import Choice, Dollars, DollarsOrShare, Field, Percent


class PlaceName(Field):
    def parse(self, value: object) -> str:
        return find_anywhere(str(value)).id

    def text(self, value: Any) -> str:
        return ANYWHERE[value].label

    @property
    def suggestions(self) -> list[str]:
        return [place.label for place in ANYWHERE.values()]


class HomeTypeChoice(Choice):
    def parse(self, value: object) -> str:
        return super().parse(find_home_type(str(value)))  # type: ignore[no-any-return]


PLACE = PlaceName("Place", example="Mississauga")
HOME_TYPE = HomeTypeChoice("Type of home", choices=HOME_TYPE_LABELS, flag="--type")
PRICE = Dollars("Price", example="650000", least=10_000)
DOWN_PAYMENT = DollarsOrShare("Down payment", example="20%", smallest=1_000, flag="--down")
RATE = Percent("Mortgage rate", example="4.5", smallest=0.5, most=30)
PRIME = RATE.but(label="Prime rate", example="4.45")
CONDO_FEE = Dollars("Condo fee, a month", example="600", period="month", smallest=10, most=15_000)
PROPERTY_TAX = Dollars("Property tax, a year", example="4200", period="year", smallest=500, most=1_000_000)
