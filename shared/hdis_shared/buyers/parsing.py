"""A profile from values that a person typed, in a file, a flag or a form."""

from collections.abc import Iterator, Mapping
from typing import Any

from hdis_shared.base.errors import FieldError
from hdis_shared.base.money import cents, show
from hdis_shared.buyers.keys import KEYS, OF_THE_SALE
from hdis_shared.buyers.profile import Profile
from hdis_shared.data.places import ANYWHERE, HOME_TYPE_LABELS, SEGMENT_OF
from hdis_shared.data.series import AREA_LABELS, SEGMENT_LABELS
from hdis_shared.forms.reading import try_values

TOTALS = {"incomes": "income", "rrsps": "rrsp"}


def parse_profile(values: Mapping[str, object]) -> Profile:
    """An empty value counts as left out. A `FieldError` has every mistake at once, by key."""
    return _checked(*try_values(KEYS, values))


def _checked(values: Mapping[str, Any], mistakes: dict[str, str], *, any_cash: bool = False) -> Profile:
    given = {key: value for key, value in values.items() if value is not None}
    down = given.pop("down_payment", None)
    profile = Profile.model_validate(given)
    profile = profile if down is None else profile.with_down(down)
    for key, why, rests_on in _contradictions(profile):
        if rests_on not in mistakes and not (any_cash and rests_on == "cash"):
            mistakes.setdefault(key, why)
    if mistakes:
        raise FieldError(mistakes)
    return profile.model_copy(update=_implied(profile))


def _implied(profile: Profile) -> dict[str, Any]:
    implied: dict[str, Any] = {
        total: float(sum(map(cents, parts))) for key, total in TOTALS.items() if (parts := getattr(profile, key))
    }
    if profile.place:
        implied["area"] = ANYWHERE[profile.place].area
    if profile.home_type:
        implied["segment"] = SEGMENT_OF[profile.home_type]
    return implied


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
    if profile.leave_months and profile.income is None and not profile.incomes:
        why = "A leave is paid by what you earn. Give your income too, or leave this out."
        yield "leave_months", why, "income"
    if profile.owns and profile.rebate_share == 1:
        why = "Someone with a home to sell is not a first-time buyer. Give only the share bought by any who are."
        yield "first_time_buyer" if profile.first_time_share is None else "first_time_share", why, "current_home_value"
    for key in OF_THE_SALE:
        if not profile.owns and getattr(profile, key) is not None:
            why = "It describes a home to sell. Give what that home would sell for too, or leave this out."
            yield key, why, "current_home_value"


def _about_cash(profile: Profile) -> Iterator[tuple[str, str, str]]:
    implied = _implied(profile)
    for key, total in TOTALS.items():
        if total in implied and (said := getattr(profile, total)) not in {None, implied[total]}:
            why = f"These add up to {show(implied[total])}, but the total is given as {show(said)}. Correct one."
            yield key, why, total
    sheltered = cents(profile.fhsa or 0) + cents(implied.get("rrsp", profile.rrsp) or 0)
    if sheltered > cents(profile.cash or 0):
        cash = "no cash is given" if profile.cash is None else f"your cash is only {show(profile.cash)}"
        why = f"Your FHSA and RRSP hold {show(sheltered)}, but {cash}. Cash is the total, these accounts included."
        yield "rrsps" if profile.rrsps else "rrsp" if profile.rrsp else "fhsa", why, "cash"


def _about_the_home(profile: Profile) -> Iterator[tuple[str, str, str]]:
    given = profile.model_fields_set
    if profile.place:
        place = ANYWHERE[profile.place]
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
    """The keys that were given, without those that others imply."""
    implied = _implied(profile)
    values = profile.model_dump(exclude_unset=True) | {"down_payment": profile.down}
    return {key: values[key] for key in KEYS if values.get(key) not in (None, implied.get(key))}


def with_values(profile: Profile, changes: Mapping[str, object]) -> Profile:
    """A checked copy with some keys changed. A change displaces what it would contradict, and an empty one removes."""
    values, mistakes = try_values(KEYS, changes)
    displaced = {
        "place": ("area",) if values.get("place") == "gta" else ("area", "in_toronto"),
        "area": ("place",),
        "home_type": ("segment",),
        "segment": ("home_type",),
        "first_time_buyer": ("first_time_share",),
        **{key: (total,) for key, total in TOTALS.items()},
        **{total: (key,) for key, total in TOTALS.items()},
    }
    dropped = {old for key, value in values.items() if value is not None for old in displaced.get(key, ())}
    kept = {key: value for key, value in own_values(profile).items() if key not in {*dropped, *mistakes}}
    # Someone trying smaller savings need not retype their accounts, which then count for no more than the savings.
    return _checked(kept | values, mistakes, any_cash=not values.keys() & {"fhsa", "rrsp", "rrsps"})
