"""A profile from values that a person typed, in a file, a flag or a form."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import ROUND_CEILING
from typing import Any

from pydantic import ValidationError

from hdis_shared.base.errors import UserError, nearest
from hdis_shared.base.user_input import parse_number, parse_yes
from hdis_shared.buyers.keys import CHOICES, NUMBERS, YES_OR_NO
from hdis_shared.buyers.profile import Profile
from hdis_shared.mortgage.money import cents, exact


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
    if not profile.down_fits:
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
        choice = unicodedata.normalize("NFKC", str(value)).strip().lower()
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


def parse_down(value: object, price: float) -> float:
    """A down payment in dollars, from dollars or from a share of `price` such as "20%"."""
    text = str(value)
    if "%" not in text:
        return parse_number(text, "$")
    return float(cents(exact(price) * exact(parse_number(text, "%")) / 100, ROUND_CEILING))


def with_values(profile: Profile, changes: Mapping[str, object]) -> Profile:
    """A checked copy with some keys changed."""
    return parse_profile({**profile.model_dump(exclude_defaults=True), **changes})


def profile_from_flags(typed: Mapping[str, object]) -> Profile:
    """As `parse_profile`, but the down payment may be a share of the price."""
    down = typed.get("down_payment")
    if isinstance(down, str) and "%" in down:
        if (price := parse_value("price", typed.get("price"))) is None:
            raise UserError(f"A down payment of {down} needs a price. Add --price, or give it in dollars.")
        return parse_profile({**typed, "down_payment": parse_down(down, price)})
    return parse_profile(typed)
