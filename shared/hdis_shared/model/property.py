"""One property's state: only what the buyer entered, each entry dated. Every result is worked out from it afresh."""

from datetime import date, datetime

from hdis_shared.base.frozen import Frozen
from hdis_shared.model.deadlines import Moment
from hdis_shared.model.sales import Dwelling


class Terms(Frozen):
    """The listing's figures and the agreement's."""

    price: float
    asking_price: float | None = None
    property_tax: float | None = None  # a year
    down_payment: float | None = None
    mortgage_rate: float | None = None
    deposit: float | None = None
    credit: float | None = None  # from the seller, on closing
    tax_paid: float | None = None  # by the seller, toward the closing year's property tax
    accepted: Moment | None = None
    financing_days: int | None = None
    inspection_days: int | None = None
    closing: date | None = None


class Property(Frozen):
    id: str
    buyer: str
    token: str  # stands for it wherever its name must not show
    added: datetime
    home: Dwelling = Dwelling()
    terms: Terms
