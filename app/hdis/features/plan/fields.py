"""What a plan lets a buyer try, by the part of it that each belongs to."""

from typing import Annotated

from hdis_shared.base.frozen import Frozen
from hdis_shared.buyers.keys import KEYS
from hdis_shared.forms.fields import Dollars
from hdis_shared.forms.reading import fields_of


class Extras(Frozen):
    """Tried, and never saved."""

    lump_sum: Annotated[float, Dollars("A lump sum after one year", example="10000")] = 10_000
    extra_payment: Annotated[float, Dollars("More each month", example="200", period="month", most=100_000)] = 200


EXTRAS = fields_of(Extras)
PLACES = {
    "purchase": ("price", "down_payment", "mortgage_rate", "move_by"),
    "as_is": ("income", "incomes", "cash", "living_costs", "monthly_saving", "rent", "home_insurance"),
    "job_loss": ("job_loss_months",),
    "leave": ("leave_months", "leave_earner", "childcare"),
    "renewal": ("renewal_points",),
    "repair": ("repair_cost",),
    "forced_sale": ("forced_sale_years",),
    "extras": tuple(EXTRAS),
}
FLAGS = {key: EXTRAS.get(key) or KEYS[key] for keys in PLACES.values() for key in keys}
OF_A_PROPERTY = ("price", "down_payment", "mortgage_rate")  # which has its own
