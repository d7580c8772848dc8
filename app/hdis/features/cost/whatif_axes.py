"""The things a what-if can vary: how their values are typed, shown and turned into profile keys."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from hdis.features.cost.fields import AXES
from hdis_shared.base.errors import FieldError, UserError, nearest, quoted
from hdis_shared.buyers.keys import KEYS
from hdis_shared.buyers.profile import Profile
from hdis_shared.data.places import ANYWHERE, HOME_TYPE_LABELS, find_home_type
from hdis_shared.forms.fields import Share
from hdis_shared.forms.reading import try_values
from hdis_shared.model.purchase import Purchase
from hdis_shared.mortgage.cost_report import Cost
from hdis_shared.policy.schema import Policy

Value: TypeAlias = (
    float | str
)  # text for a place, a kind of home, a temperament, a yes or no, and a down payment that is a share of the price
Changes: TypeAlias = dict[str, bool | float | str | None]  # None leaves a key out

LABELS = {axis: field.label for axis, field in AXES.items()}


def read_axes(typed: Mapping[str, Sequence[Value]], policy: Policy) -> dict[str, tuple[Value, ...]]:
    """Checked values, each once and in the order given. An axis with none is left out."""
    for axis in typed:
        if axis not in AXES:
            raise UserError(f"A what-if cannot vary '{axis}'. {nearest(axis, AXES)}")
    lines = {axis: each if isinstance(each, str) else " ".join(map(_typed, each)) for axis, each in typed.items()}
    names = lines.pop("temperament", "").lower().replace(",", " ").split()
    read, mistakes = try_values(AXES, lines)
    known = {name.lower(): name for name in policy.buyer.temperaments}
    for name in set(names) - {*known, "and", "or"}:
        mistakes["temperament"] = f"There is no temperament {quoted(name)}. {nearest(name[:40], known)}"
    read["temperament"] = [known[name] for name in names if name in known]
    if read["temperament"] and (read.get("loss_aversion") or read.get("fomo_sensitivity")):
        mistakes["temperament"] = "A temperament sets both loss aversion and FOMO. Give either it or them."
    if read.get("place") and read.get("in_toronto"):
        mistakes["in_toronto"] = "The place says whether it is in Toronto. Leave this out."
    if mistakes:
        raise FieldError(mistakes)
    return {
        axis: tuple(dict.fromkeys(AXES[axis].each.show(v) if isinstance(v, bool | Share) else v for v in read[axis]))
        for axis in AXES
        if read.get(axis)
    }


def _typed(value: Value) -> str:
    return value if isinstance(value, str) else f"{value};"


def nearby(purchase: Purchase | Cost, policy: Policy) -> dict[str, tuple[Value, ...]]:
    """Values worth a look for a buyer who named none."""
    rates = (round(purchase.mortgage_rate + step, 2) for step in (-1, 0, 1, 2))
    return {
        "price": tuple(dict.fromkeys(max(1.0, round(purchase.price * share, -3)) for share in (0.8, 0.9, 1, 1.1, 1.2))),
        "down_payment": ("10%", "20%", "35%", "50%"),
        "mortgage_rate": tuple(rate for rate in rates if 0 <= rate <= 30),
        "horizon_years": (3.0, 5.0, 10.0),
        "risk_tolerance_pct": (4.0, 8.0, 15.0, 25.0),
        "temperament": tuple(policy.buyer.temperaments),
    }


def varied(profile: Profile, values: Mapping[str, Value], policy: Policy) -> tuple[Profile, Changes]:
    """The profile with these values, and its keys that they change. A share is still to be put in dollars."""
    changes: Changes = {axis: value for axis, value in values.items() if not isinstance(value, str)}
    changes |= {axis: value == "yes" for axis, value in values.items() if axis in {"in_toronto", "first_time_buyer"}}
    if "first_time_buyer" in changes and profile.first_time_share is not None:
        changes["first_time_share"] = float(values["first_time_buyer"] == "yes")
    if isinstance(name := values.get("temperament"), str):
        changes |= dict(policy.buyer.temperaments[name])
    moved = elsewhere(profile, values)
    moves = {key: value for key, value in moved if key in KEYS and value != getattr(profile, key)}
    down = values.get("down_payment", moved.down)
    tried = Profile.model_validate(dict(moved) | changes)
    return tried.with_down(AXES["down_payment"].each.read(down) if isinstance(down, str) else down), moves | changes


def elsewhere(profile: Profile, values: Mapping[str, Value]) -> Profile:
    """Another place or kind of home is tried at its own typical price."""
    place, kind = values.get("place"), values.get("home_type")
    if not (place or kind):
        return profile
    return profile.looking_at(ANYWHERE[str(place)] if place else None, find_home_type(str(kind)) if kind else None)


def value_text(axis: str, value: Value) -> str:
    if axis == "home_type":
        return HOME_TYPE_LABELS[find_home_type(str(value))]
    return value if isinstance(value, str) and axis != "place" else AXES[axis].each.show(value)
