"""A buyer's own numbers. Everything is optional."""

from pydantic import Field

from hdis_shared.model.base import Frozen
from hdis_shared.model.purchase import RiskModel
from hdis_shared.observations import digest
from hdis_shared.series import Area, Segment


class Profile(Frozen):
    name: str | None = None
    segment: Segment = "condo"
    area: Area = "gta"
    price: float | None = Field(None, gt=0)
    down_payment: float | None = Field(None, ge=0)
    cash: float | None = Field(None, ge=0)
    income: float | None = Field(None, gt=0)
    monthly_debts: float | None = Field(None, ge=0)
    rent: float | None = Field(None, ge=0)
    condo_fee: float | None = Field(None, ge=0)
    property_tax: float | None = Field(None, ge=0)
    heat: float | None = Field(None, ge=0)
    mortgage_rate: float | None = Field(None, ge=0)
    amortization_years: int | None = Field(None, ge=1)
    horizon_years: float | None = Field(None, gt=0)
    first_time_buyer: bool | None = None
    in_toronto: bool | None = None
    risk_tolerance_pct: float | None = Field(None, ge=0, le=100)
    risk_model: RiskModel = "baseline"
    loss_aversion: float | None = Field(None, ge=1, le=3)
    fomo_sensitivity: float | None = Field(None, ge=1, le=3)

    @property
    def hash(self) -> str:
        return digest(self.model_dump_json(exclude_defaults=True).encode())[:16]


class Buyer(Frozen):
    id: str = "default"  # the profile's file name
    profile: Profile = Profile()
