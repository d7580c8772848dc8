"""A buyer's own numbers. Everything is optional."""

from typing import Literal

from pydantic import Field

from hdis_shared.base.frozen import Frozen
from hdis_shared.base.text import digest
from hdis_shared.data.place_figures import Local
from hdis_shared.data.places import PLACES, HomeType
from hdis_shared.data.series import Area, Segment

RiskModel = Literal["precedents", "baseline", "stress"]

MOST = 1_000_000_000  # dollars


class Profile(Frozen):
    name: str | None = None
    segment: Segment = "condo"
    area: Area = "gta"
    place: str | None = None
    home_type: HomeType | None = None
    price: float | None = Field(None, ge=1, le=MOST)
    down_payment: float | None = Field(None, ge=0, le=MOST)
    cash: float | None = Field(None, ge=0, le=MOST)  # all of it, the down payment included
    income: float | None = Field(None, ge=1, le=MOST)  # a year, before tax
    monthly_debts: float | None = Field(None, ge=0, le=MOST)
    rent: float | None = Field(None, ge=0, le=MOST)
    condo_fee: float | None = Field(None, ge=0, le=MOST)
    property_tax: float | None = Field(None, ge=0, le=MOST)  # a year
    heat: float | None = Field(None, ge=0, le=MOST)
    closing_costs: float | None = Field(None, ge=0, le=MOST)
    mortgage_rate: float | None = Field(None, ge=0, le=30)
    amortization_years: int | None = Field(None, ge=1, le=40)
    horizon_years: float | None = Field(None, gt=0, le=50)
    first_time_buyer: bool | None = None
    in_toronto: bool | None = None
    new_home: bool = False
    risk_tolerance_pct: float | None = Field(None, ge=0, le=100)
    risk_model: RiskModel = "precedents"
    loss_aversion: float | None = Field(None, ge=1, le=3)
    fomo_sensitivity: float | None = Field(None, ge=1, le=3)
    # Rent against buy only. Percentages are yearly, except the cost of selling.
    rent_growth_pct: float | None = Field(None, ge=-10, le=20)
    cost_growth_pct: float | None = Field(None, ge=-10, le=20)
    investment_return_pct: float | None = Field(None, ge=-10, le=20)
    upkeep_pct: float | None = Field(None, ge=0, le=10)
    selling_cost_pct: float | None = Field(None, ge=0, le=20)
    term_years: int | None = Field(None, ge=1, le=10)
    buyers: int | None = Field(None, ge=1, le=10)
    first_time_share: float | None = Field(None, ge=0, le=1)
    fhsa: float | None = Field(None, ge=0, le=MOST)  # part of `cash`
    rrsp: float | None = Field(None, ge=0, le=MOST)  # part of `cash`
    cash_reserve: float | None = Field(None, ge=0, le=MOST)
    monthly_saving: float | None = Field(None, ge=0, le=MOST)
    # A home to sell.
    current_home_value: float | None = Field(None, ge=1, le=MOST)
    current_mortgage: float | None = Field(None, ge=0, le=MOST)
    current_rate: float | None = Field(None, ge=0, le=30)
    current_months_left: int | None = Field(None, ge=0, le=120)
    current_segment: Segment | None = None
    current_bills: float | None = Field(None, ge=0, le=MOST)

    @property
    def owns(self) -> bool:
        return self.current_home_value is not None

    @property
    def pays_toronto_tax(self) -> bool:
        area = PLACES[self.place].area if self.place else self.area
        return area == "toronto" if self.in_toronto is None else self.in_toronto

    @property
    def rebate_share(self) -> float:
        return float(bool(self.first_time_buyer)) if self.first_time_share is None else self.first_time_share

    @property
    def any_first_time(self) -> bool:
        return bool(self.first_time_buyer or self.first_time_share)

    @property
    def down_fits(self) -> bool:
        return self.price is None or (self.down_payment or 0) <= self.price

    @property
    def hash(self) -> str:
        return digest(self.model_dump_json(exclude_defaults=True).encode())[:16]


class Buyer(Frozen):
    id: str = "default"  # stays the same when the profile is renamed
    profile: Profile = Profile()
    local: Local | None = None  # what such homes sold for in their place: an input, recorded with the decision
