"""The things a what-if can vary: how their values are typed, shown and turned into profile keys."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TypeAlias

from hdis_shared.base.errors import FieldError, UserError, nearest, quoted
from hdis_shared.base.text import plain_words
from hdis_shared.base.user_input import parse_number
from hdis_shared.buyers.keys import KEYS
from hdis_shared.buyers.parsing import is_share, parse_down, parse_value
from hdis_shared.buyers.profile import Profile
from hdis_shared.model.purchase import Purchase
from hdis_shared.policy.schema import Policy

Value: TypeAlias = float | str  # text for a temperament, a yes or no, and a down payment that is a share of the price
Changes: TypeAlias = dict[str, bool | float]

LABELS = {
    "price": "Price",
    "down_payment": "Down payment",
    "mortgage_rate": "Rate",
    "income": "Income",
    "cash": "Cash",
    "in_toronto": "In Toronto",
    "first_time_buyer": "First home",
    "rent": "Rent",
    "horizon_years": "Years of stay",
    "risk_tolerance_pct": "Bearable fall",
    "temperament": "Temperament",
    "loss_aversion": "Loss aversion",
    "fomo_sensitivity": "FOMO",
}
MAX_TYPED = 10_000  # characters on one axis
_THOUSANDS = re.compile(r"\D*[1-9]\d{0,2}(,\d{3})+([^\d,][^,]*)?")
_COMMA_IN_A_RATE = re.compile(r"\d,\d\d ?%?")  # nobody compares 4% with 25%
_COMMA_OR_LIST = re.compile(r"(\d+),(\d) ?%")


def read_axes(typed: Mapping[str, Sequence[Value]], policy: Policy) -> dict[str, tuple[Value, ...]]:
    """Checked values, each once and in the order given. An axis with none is left out."""
    for axis in typed:
        if axis not in LABELS:
            raise UserError(f"A what-if cannot vary '{axis}'. {nearest(axis, LABELS)}")
    read, mistakes = {}, {}
    for axis in LABELS:
        try:
            read[axis] = tuple(dict.fromkeys(_read(axis, item, policy) for item in _items(axis, typed.get(axis, ()))))
        except UserError as error:
            mistakes[axis] = str(error)
    if read.get("temperament") and (read.get("loss_aversion") or read.get("fomo_sensitivity")):
        mistakes["temperament"] = "A temperament sets both loss aversion and FOMO. Give either it or them."
    if mistakes:
        raise FieldError(mistakes)
    return {axis: values for axis, values in read.items() if values}


def _items(axis: str, values: Sequence[Value]) -> Iterator[str]:
    """Spaces and commas both separate values and occur inside them, as in "$ 650 000, 700,000" and "4,25%"."""
    text = values if isinstance(values, str) else " ".join(map(str, values))
    if len(text) > MAX_TYPED:
        raise UserError(f"That is over the limit of {MAX_TYPED:,} characters. Give fewer values.")
    for chunk in re.split(r";|, |,$|(?<=\D),| (?:and|or) ", plain_words(text)):
        for item in _rejoined(axis, chunk.split()):
            if axis in KEYS and KEYS[axis].unit == "%" and (unclear := _COMMA_OR_LIST.fullmatch(item)):
                one, other = unclear.groups()
                raise UserError(f"{quoted(item)} is unclear. Write {one}.{other}% for one, or {one}% {other}% for two.")
            money = axis in KEYS and KEYS[axis].unit == "$"
            whole = (
                _THOUSANDS.fullmatch(item) if money else axis == "mortgage_rate" and _COMMA_IN_A_RATE.fullmatch(item)
            )
            yield from filter(None, [item] if whole else item.split(","))


def _rejoined(axis: str, words: Sequence[str]) -> list[str]:
    if axis not in KEYS or KEYS[axis].kind == "yes_or_no":
        return list(words)
    items: list[str] = []
    for word in words:
        if items and _continues(axis, items[-1], word):
            items[-1] += f" {word}"
        else:
            items.append(word)
    return items


def _continues(axis: str, so_far: str, word: str) -> bool:
    if not re.search(r"\d", so_far):  # a sign ahead of its number
        return True
    if not re.search(r"\d", word):  # a unit behind it
        return word != "$"
    if KEYS[axis].unit != "$" or not (
        re.match(r"\d{3}(?![\d,k])", word) and re.fullmatch(r"\D*\d{1,3}( \d{3})*", so_far)
    ):
        return False
    with suppress(UserError):  # "900 950" is two rents, and "650 500" is one price
        return parse_value(axis, so_far) is None or word.startswith("0")
    return True


def _read(axis: str, text: str, policy: Policy) -> Value:
    if axis == "temperament":
        if text not in (known := {name.lower(): name for name in policy.buyer.temperaments}):
            raise UserError(f"There is no temperament {quoted(text)}. {nearest(text[:40], policy.buyer.temperaments)}")
        return known[text]
    if axis == "down_payment" and is_share(text):
        parse_down(text, 0)
        return f"{parse_number(text, '%'):g}%"
    value = parse_value(axis, text)
    return ("yes" if value else "no") if isinstance(value, bool) else float(value)


def nearby(purchase: Purchase, policy: Policy) -> dict[str, tuple[Value, ...]]:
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


def changes_for(values: Mapping[str, Value], profile: Profile, usual_price: float, policy: Policy) -> Changes:
    changes: Changes = {axis: value for axis, value in values.items() if not isinstance(value, str)}
    changes |= {axis: value == "yes" for axis, value in values.items() if axis in {"in_toronto", "first_time_buyer"}}
    if "first_time_buyer" in changes and profile.first_time_share is not None:
        changes["first_time_share"] = float(changes["first_time_buyer"])
    if isinstance(share := values.get("down_payment"), str):
        changes["down_payment"] = parse_down(share, changes.get("price", usual_price))
    if isinstance(name := values.get("temperament"), str):
        changes |= dict(policy.buyer.temperaments[name])
    return changes


def value_text(axis: str, value: Value) -> str:
    return value if isinstance(value, str) else KEYS[axis].shown(value)


def as_they_are(profile: Profile, purchase: Purchase) -> dict[str, str]:
    """Each axis's value before anything is varied."""
    values = {"income": profile.income, "cash": profile.cash} | {
        axis: getattr(purchase, axis) for axis in LABELS if axis in Purchase.model_fields
    }
    first_time = {0.0: "no", 1.0: "yes"}.get(profile.rebate_share, "partly")
    return {axis: "not given" if value is None else value_text(axis, value) for axis, value in values.items()} | {
        "in_toronto": "yes" if profile.pays_toronto_tax else "no",
        "first_time_buyer": first_time,
    }
