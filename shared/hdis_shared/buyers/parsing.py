"""A profile from values that a person typed, in a file, a flag or a form."""

import re
from collections.abc import Iterator, Mapping
from decimal import ROUND_CEILING
from typing import Any

from pydantic import ValidationError

from hdis_shared.base.errors import FieldError, UserError, nearest, quoted
from hdis_shared.base.money import cents, exact, show
from hdis_shared.base.text import plain_words
from hdis_shared.base.user_input import parse_number, parse_share, parse_yes
from hdis_shared.buyers.keys import KEYS, Key
from hdis_shared.buyers.profile import Profile
from hdis_shared.data.places import HOME_TYPE_LABELS, PLACES, SEGMENT_OF, find_home_type, find_place
from hdis_shared.data.series import AREA_LABELS, SEGMENT_LABELS

_SHARE = re.compile(r"%|per ?cent", re.IGNORECASE)
_OF_THE_SALE = ("current_mortgage", "current_rate", "current_months_left", "current_segment", "current_bills")


def parse_profile(values: Mapping[str, object]) -> Profile:
    """An empty value counts as left out. A `FieldError` has every mistake at once, by key."""
    typed: dict[str, object] = {}
    mistakes: dict[str, str] = {}
    for name, value in values.items():
        key = re.sub(r"[\s-]+", "_", name.strip().lower())
        if key in typed:
            mistakes[key] = "It is given twice. Remove one."
        typed[key] = value
    read: dict[str, Any] = {}
    for key in sorted(typed, key=lambda key: key == "down_payment"):  # a share needs the price
        try:
            if key == "down_payment" and is_share(typed[key]):
                read[key] = None if "price" in mistakes else _down_from_share(typed[key], read.get("price"))
            else:
                read[key] = parse_value(key, typed[key])
        except UserError as error:
            mistakes[key[:40]] = str(error)
    given = {key: value for key, value in read.items() if value is not None}
    profile = Profile.model_validate(given)
    for key, why, rests_on in _contradictions(profile):
        if rests_on not in mistakes:
            mistakes.setdefault(key, why)
    if mistakes:
        raise FieldError(mistakes)
    return Profile.model_validate(given | _implied(profile))


def parse_value(key: str, value: object) -> Any:
    """One key's value, checked; None if it is empty. The error does not name the key."""
    if key not in KEYS:
        if isinstance(value, Mapping):
            raise UserError(f"A profile has no sections. Remove the line [{key[:40]}].")
        raise UserError(f"That is an unknown key. {nearest(key[:40], KEYS)}")
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    if isinstance(value, list | dict):
        raise UserError("It takes one value, not several. Remove the brackets.")
    if isinstance(value, int) and abs(value) >= 10**15:  # Python refuses to turn the longest into text
        raise UserError(f"That number is far too large. Give {KEYS[key].means}.")
    match KEYS[key].kind:
        case "yes_or_no":
            return parse_yes(str(value))
        case "place":
            return find_place(str(value)).id
        case "choice":
            return find_home_type(str(value)) if key == "home_type" else _choice(KEYS[key], value)
        case "text":
            return str(value).strip()
    return _number(key, value)


def _choice(key: Key, value: object) -> str:
    choice = plain_words(str(value))
    if choice not in key.choices:
        raise UserError(f"{quoted(value)} is not one of its choices. {nearest(choice[:40], key.choices)}")
    return choice


def _number(name: str, value: object) -> object:
    key = KEYS[name]
    number = parse_share(value) if key.kind == "share" else parse_number(value, key.unit, key.period)
    typed = str(value).strip()
    try:
        checked = getattr(Profile.model_validate({name: number}), name)
    except ValidationError as error:
        problem = error.errors()[0]
        why = "it should be a whole number" if problem["type"] == "int_from_float" else problem["msg"]
        raise UserError(
            f"{typed} is not possible: {why.replace('Input', 'it', 1)}. {_slip(name, number)}Give {key.means}."
        ) from error
    if checked and not key.least <= abs(checked) <= key.most:
        size = "large" if checked > key.most else "small"
        raise UserError(f"{typed} looks too {size}. {_slip(name, number)}Give {key.means}.")
    return checked


def _slip(name: str, number: float) -> str:
    """What a number in the wrong unit probably meant."""
    key = KEYS[name]
    if (name == "down_payment" or key.kind == "share") and 1 <= number <= 100:
        return f"For {number:g} percent, write {number:g}%. "
    if (key.kind == "percent" or name == "down_payment") and 0 < number < 1:
        return f"For {number * 100:g} percent, write {number * 100:g}%. "
    if key.least >= 1_000 and 0 < number < 2_000:
        return f"For {show(number * 1_000)}, write {number:g}k. "
    return ""


def is_share(value: object) -> bool:
    return isinstance(value, str) and bool(_SHARE.search(plain_words(value)))


def parse_down(value: object, price: float) -> float:
    """A down payment in dollars, from dollars or from a share of `price` such as "20%"."""
    if not is_share(value):
        return parse_number(value, "$")
    if not 0 <= (share := parse_number(value, "%")) <= 100:
        raise UserError(f"A down payment of {value} is not possible. Give a share from 0% to 100%.")
    return float(cents(exact(price) * exact(share) / 100, ROUND_CEILING))


def _down_from_share(value: object, price: float | None) -> float:
    if price is None:
        raise UserError(f"A down payment of {quoted(value)} needs a price. Give the price too, or give it in dollars.")
    return parse_down(value, price)


def _implied(profile: Profile) -> dict[str, str]:
    area = {"area": PLACES[profile.place].area} if profile.place else {}
    return {**area, **({"segment": SEGMENT_OF[profile.home_type]} if profile.home_type else {})}


def _contradictions(profile: Profile) -> Iterator[tuple[str, str, str]]:
    """The key at fault, why, and the other key that the finding rests on."""
    if not profile.down_fits:
        down, price = show(profile.down_payment or 0), show(profile.price or 0)
        yield "down_payment", f"{down} is more than the price, {price}. Correct one of them.", "price"
    yield from _about_cash(profile)
    yield from _about_the_home(profile)
    if (term := profile.term_years) and (years := profile.amortization_years) and term > years:
        why = f"A term of {term} years is longer than the loan, which is repaid in {years}. Shorten the term."
        yield "term_years", why, "amortization_years"
    if profile.owns and profile.rebate_share == 1:
        why = "Someone with a home to sell is not a first-time buyer. Give only the share bought by any who are."
        yield "first_time_buyer" if profile.first_time_share is None else "first_time_share", why, "current_home_value"
    for key in _OF_THE_SALE:
        if not profile.owns and getattr(profile, key) is not None:
            why = "It describes a home to sell. Give what that home would sell for too, or leave this out."
            yield key, why, "current_home_value"


def _about_cash(profile: Profile) -> Iterator[tuple[str, str, str]]:
    sheltered = cents(profile.fhsa or 0) + cents(profile.rrsp or 0)
    if sheltered > cents(profile.cash or 0):
        cash = "no cash is given" if profile.cash is None else f"your cash is only {show(profile.cash)}"
        why = f"Your FHSA and RRSP hold {show(sheltered)}, but {cash}. Cash is the total, these accounts included."
        yield "rrsp" if profile.rrsp else "fhsa", why, "cash"


def _about_the_home(profile: Profile) -> Iterator[tuple[str, str, str]]:
    given = profile.model_fields_set
    if profile.place:
        place = PLACES[profile.place]
        if profile.area not in {"gta", place.area}:
            yield "area", f"{place.name} is not in {AREA_LABELS[profile.area]}. Leave the area out.", "place"
        if profile.in_toronto not in {None, place.in_toronto}:
            side = "inside" if place.in_toronto else "outside"
            if place.parent:  # the GTA as a whole lies on both sides
                yield "in_toronto", f"{place.name} is {side} the City of Toronto. Leave this out.", "place"
    if profile.home_type and "segment" in given and profile.segment not in {"all", SEGMENT_OF[profile.home_type]}:
        kinds = HOME_TYPE_LABELS[profile.home_type], SEGMENT_LABELS[profile.segment]
        yield "segment", "You chose both {} and {}. Leave the segment out.".format(*kinds), "home_type"


def own_values(profile: Profile) -> dict[str, Any]:
    """The keys that were given, without the area and segment that a place and a home type imply."""
    implied = _implied(profile)
    values = profile.model_dump(exclude_unset=True, exclude_none=True)
    return {key: value for key, value in values.items() if implied.get(key) != value}


def with_values(profile: Profile, changes: Mapping[str, object]) -> Profile:
    """A checked copy with some keys changed. A change displaces what it would contradict, and an empty one removes."""
    displaced = {
        "place": ("area", "in_toronto"),
        "area": ("place",),
        "home_type": ("segment",),
        "segment": ("home_type",),
        "first_time_buyer": ("first_time_share",),
    }
    dropped = {old for key, value in changes.items() if value not in (None, "") for old in displaced.get(key, ())}
    return parse_profile({key: value for key, value in own_values(profile).items() if key not in dropped} | {**changes})
