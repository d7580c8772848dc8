"""The rules of pay and tenancy in force on a day. Their numbers and sources are in rules.toml."""

import tomllib
from datetime import date
from functools import cache, lru_cache
from pathlib import Path

from hdis_shared.base.frozen import Frozen
from hdis_shared.data.series import Segment
from hdis_shared.mortgage.rules import Dated, Versions, in_force

Brackets = tuple[tuple[float, float], ...]


class FederalTax(Dated):
    brackets: Brackets
    basic: tuple[float, float]
    employment: float


class OntarioTax(Dated):
    brackets: Brackets
    basic: float
    reduction: float
    surtax: Brackets
    health: tuple[tuple[float, float, float], ...]


class Cpp(Dated):
    exempt: float
    share: float
    limit: float
    deducted_share: float
    second_share: float
    second_limit: float


class EiPremium(Dated):
    share: float
    limit: float


class EiBenefit(Dated):
    regular: Brackets
    standard_leave: Brackets
    extended_leave: Brackets
    late_weeks: int
    unpaid_weeks: int


class Tenancy(Dated):
    guideline: float
    notice_days: int


class EventSizes(Dated):
    job_loss_months: int
    repair_cost: float
    forced_sale_years: int
    home_insurance: dict[Segment, float]


class BudgetRules(Frozen):
    federal_tax: FederalTax
    ontario_tax: OntarioTax
    cpp: Cpp
    ei_premium: EiPremium
    ei_benefit: EiBenefit
    tenancy: Tenancy
    events: EventSizes


@cache
def _versions() -> Versions:
    return tomllib.loads(Path(__file__).with_name("rules.toml").read_text("utf-8"))


@lru_cache(maxsize=256)
def budget_rules_on(day: date) -> BudgetRules:
    """The oldest on record stand in for earlier days."""
    oldest = max(dated[0]["since"] for dated in _versions().values())
    return BudgetRules.model_validate(in_force(_versions(), max(day, oldest)))
