"""A profile from values that a person typed, in a file, a flag or a form."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple, get_args

from pydantic import ValidationError

from hdis_shared.buyer import Profile
from hdis_shared.errors import UserError, nearest
from hdis_shared.model.purchase import RiskModel
from hdis_shared.series import AREAS, SEGMENTS
from hdis_shared.typed import parse_number, parse_yes


class Number(NamedTuple):
    unit: str
    means: str
    # Sizes outside these are slips of unit, such as 0.045 for 4.5% or 650 for $650,000. Zero is left to Profile.
    least: float = 0
    most: float = float("inf")


NUMBERS = {
    "price": Number("$", "the price in dollars, like 650000", 10_000),
    "down_payment": Number("$", "the down payment in dollars, like 130000", 1_000),
    "cash": Number("$", "all the cash for this purchase in dollars, like 150000", 1_000),
    "income": Number("$", "a year's household income before tax in dollars, like 140000", 15_000),
    "monthly_debts": Number("$", "a month's payments on other debts in dollars, like 400", 5, 20_000),
    "rent": Number("$", "a month's rent in dollars, like 2600", 50, 20_000),
    "condo_fee": Number("$", "a month's condo fee in dollars, like 600", 10, 6_000),
    "property_tax": Number("$", "a year's property tax in dollars, like 4200", 500),
    "heat": Number("$", "a month's heating in dollars, like 100", 5, 1_000),
    "closing_costs": Number("$", "legal and other closing costs in dollars, like 2000", 50),
    "mortgage_rate": Number("%", "the rate in percent, like 4.5", 0.5),
    "amortization_years": Number("", "whole years to repay the loan, like 25"),
    "horizon_years": Number("", "the years you expect to stay, like 7"),
    "risk_tolerance_pct": Number("%", "the fall you could bear in percent, like 8", 1),
    "loss_aversion": Number("", "a number from 1 to 3"),
    "fomo_sensitivity": Number("", "a number from 1 to 3"),
    "rent_growth_pct": Number("%", "a year's rise in rent in percent, like 2.5", 0.2),
    "cost_growth_pct": Number("%", "a year's rise in an owner's bills in percent, like 2", 0.2),
    "investment_return_pct": Number("%", "a year's return in percent, like 4", 0.2),
    "upkeep_pct": Number("%", "a year's upkeep in percent of the price, like 0.5", 0.05),
    "selling_cost_pct": Number("%", "the cost of selling in percent of the price, like 5.65", 0.2),
    "term_years": Number("", "whole years between renewals, like 5"),
}
CHOICES: dict[str, tuple[str, ...]] = {"segment": SEGMENTS, "area": AREAS, "risk_model": get_args(RiskModel)}
YES_OR_NO = ("first_time_buyer", "in_toronto", "new_home")


def parse_profile(values: Mapping[str, object]) -> Profile:
    """Every mistake is reported at once, one a line. An empty value counts as left out."""
    read: dict[str, Any] = {}
    problems = []
    for typed, value in values.items():
        key = re.sub(r"[\s-]+", "_", typed.strip().lower())
        try:
            if key in read:
                raise UserError(f"{key} is given twice. Remove one.")
            read[key] = parse_value(key, value)
        except UserError as error:
            problems.append(str(error))
    if problems:
        raise UserError("\n".join(problems))
    profile = Profile.model_validate({key: value for key, value in read.items() if value is not None})
    if profile.price is not None and (profile.down_payment or 0) > profile.price:
        raise UserError(
            f"down_payment, {profile.down_payment:,.0f}, is more than price, {profile.price:,.0f}. Correct one of them."
        )
    return profile


def parse_value(key: str, value: object) -> Any:
    """One key's value, checked; None if it is empty."""
    if key not in Profile.model_fields:
        if isinstance(value, Mapping):
            raise UserError(f"a profile has no sections. Remove the line [{key}].")
        raise UserError(f"unknown key '{key}'. {nearest(key, Profile.model_fields)}")
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    if isinstance(value, list | dict):
        raise UserError(f"{key} takes one value, not several. Remove the brackets.")
    try:
        return _convert(key, value)
    except UserError as error:
        raise UserError(f"{key}: {error}") from error


def _convert(key: str, value: object) -> object:
    if key in NUMBERS:
        return _number(key, value)
    if key in YES_OR_NO:
        return parse_yes(str(value))
    if key in CHOICES:
        choice = str(value).strip().lower()
        if choice not in CHOICES[key]:
            raise UserError(f"'{value}' is not one of its choices. {nearest(choice, CHOICES[key])}")
        return choice
    return str(value).strip()


def _number(key: str, value: object) -> object:
    kind = NUMBERS[key]
    plain = isinstance(value, int | float) and not isinstance(value, bool)
    number = value if plain else parse_number(str(value), kind.unit)
    try:
        checked = getattr(Profile.model_validate({key: number}), key)
    except ValidationError as error:
        why = error.errors()[0]["msg"].replace("Input", "it", 1)
        raise UserError(f"{value} is not possible: {why}. Give {kind.means}.") from error
    if checked and not kind.least <= abs(checked) <= kind.most:
        raise UserError(f"{value} looks too {'large' if checked > kind.most else 'small'}. Give {kind.means}.")
    return checked
