"""The rules in force on a day. Their numbers and sources are in rules.toml."""

import tomllib
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, Self

from hdis_shared.base.errors import UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.money import ZERO

Steps = tuple[tuple[Decimal, Decimal], ...]
Versions = dict[str, list[dict[str, Any]]]  # each rule's, oldest first


class Dated(Frozen):
    since: date
    source: str
    second_hand: bool = False


class DownPayment(Dated):
    brackets: Steps
    uninsured_share: Decimal
    insurable_below: Decimal


class Premium(Dated):
    tiers: Steps
    ported_tiers: Steps


class PremiumTax(Dated):
    share: Decimal


class InsuredAmortization(Dated):
    years: int
    long_years: int
    long_for: Literal["nobody", "first_time_and_new_home", "first_time_or_new_home"]
    surcharge: Decimal


class StressTest(Dated):
    buffer: float
    floor: float
    gds: float
    tds: float
    condo_fee_share: Decimal


class TransferTax(Dated):
    brackets: Steps
    rebate: Decimal


class Fee(Dated):
    amount: Decimal


class NonCanadians(Dated):
    banned_until: date | None = None
    ontario_share: Decimal
    toronto_share: Decimal


class NewHome(Dated):
    hst: Decimal
    anyone: Steps
    first_time: Steps = ()


class Fhsa(Dated):
    yearly: Decimal
    lifetime: Decimal
    days_after_closing: int


class HomeBuyersPlan(Dated):
    limit: Decimal
    repay_years: int
    first_repayment_after: int
    seasoning_days: int
    pooled: bool = False  # the buyers' limits add up, whoever holds the money


class HomeBuyersAmount(Dated):
    credit: Decimal


class Penalty(Dated):
    months_of_interest: int
    differential_years: int


class Selling(Dated):
    commission: Decimal
    hst: Decimal
    legal: Decimal
    discharge: Decimal


class Bridge(Dated):
    over_prime: tuple[float, float]
    fee: tuple[float, float]
    longest_days: int


class MortgageRules(Frozen):
    down_payment: DownPayment
    premium: Premium
    premium_tax: PremiumTax
    insured_amortization: InsuredAmortization
    stress_test: StressTest
    ontario_tax: TransferTax
    toronto_tax: TransferTax
    toronto_fee: Fee
    non_canadians: NonCanadians
    new_home: NewHome
    rebate_share: Dated
    fhsa: Fhsa
    home_buyers_plan: HomeBuyersPlan
    home_buyers_amount: HomeBuyersAmount
    penalty: Penalty
    selling: Selling
    bridge: Bridge

    def of_edition(self, edition: int) -> Self:
        """The first edition lacked three rules, and the decisions made under it replay without them."""
        if edition > 1:
            return self
        lacking = {
            "toronto_fee": self.toronto_fee.model_copy(update={"amount": ZERO}),
            "new_home": self.new_home.model_copy(update={"hst": ZERO}),
            "home_buyers_plan": self.home_buyers_plan.model_copy(update={"pooled": True}),
        }
        return self.model_copy(update=lacking)


def in_force(versions: Versions, day: date) -> dict[str, dict[str, Any]]:
    return {name: [each for each in dated if each["since"] <= day][-1] for name, dated in versions.items()}


@cache
def _versions() -> Versions:
    return tomllib.loads(Path(__file__).with_name("rules.toml").read_text("utf-8"), parse_float=Decimal)


@cache
def first_day() -> date:
    """The first day on which every rule is on record."""
    day: date = max(versions[0]["since"] for versions in _versions().values())
    return day


@lru_cache(maxsize=256)
def rules_on(day: date) -> MortgageRules:
    if day < first_day():
        raise UserError(f"There are no mortgage rules on record for {day}. Use {first_day()} or a later date.")
    return MortgageRules.model_validate(in_force(_versions(), day))


def changes_after(day: date, rule: str) -> list[date]:
    return [version["since"] for version in _versions()[rule] if version["since"] > day]
