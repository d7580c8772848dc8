"""The things a what-if can vary: how their values are typed, shown and turned into profile keys."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from hdis_shared.base.errors import UserError, nearest
from hdis_shared.base.user_input import parse_number
from hdis_shared.buyers.keys import NUMBERS
from hdis_shared.buyers.parsing import parse_down, parse_value
from hdis_shared.model.purchase import Purchase
from hdis_shared.mortgage.money import show
from hdis_shared.policy.schema import Policy

Value: TypeAlias = float | str  # text for a temperament, and for a down payment that is a share of the price

LABELS = {
    "price": "Price",
    "down_payment": "Down payment",
    "mortgage_rate": "Rate",
    "rent": "Rent",
    "horizon_years": "Years of stay",
    "risk_tolerance_pct": "Tolerance",
    "temperament": "Temperament",
    "loss_aversion": "Loss aversion",
    "fomo_sensitivity": "FOMO",
}
_THOUSANDS = re.compile(r"\$?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


def read_axes(typed: Mapping[str, Sequence[Value]], policy: Policy) -> dict[str, tuple[Value, ...]]:
    """Checked values, each once and in the order given. An axis with none is left out."""
    for axis in typed:
        if axis not in LABELS:
            raise UserError(f"A what-if cannot vary '{axis}'. {nearest(axis, LABELS)}")
    read = {axis: [_read(axis, item, policy) for item in _items(axis, typed.get(axis, ()))] for axis in LABELS}
    if read["temperament"] and (read["loss_aversion"] or read["fomo_sensitivity"]):
        raise UserError("A temperament sets both loss aversion and FOMO. Give either it or them.")
    return {axis: tuple(dict.fromkeys(values)) for axis, values in read.items() if values}


def _items(axis: str, values: Sequence[Value]) -> Iterator[str]:
    money = axis in NUMBERS and NUMBERS[axis].unit == "$"
    for value in [values] if isinstance(values, str) else values:
        for word in re.split(r"[\s;]+", re.sub(r"\s+%", "%", str(value))):
            whole = word.strip(",")
            yield from filter(None, [whole] if money and _THOUSANDS.fullmatch(whole) else whole.split(","))


def _read(axis: str, text: str, policy: Policy) -> Value:
    if axis == "temperament":
        if text.lower() not in policy.buyer.temperaments:
            raise UserError(f"There is no temperament '{text}'. {nearest(text, policy.buyer.temperaments)}")
        return text.lower()
    if axis == "down_payment" and "%" in text:
        if not 0 <= (share := parse_number(text, "%")) <= 100:
            raise UserError(f"A down payment of {text} is not possible. Give a share from 0% to 100%.")
        return f"{share:g}%"
    return float(parse_value(axis, text))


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


def changes_for(values: Mapping[str, Value], usual_price: float, policy: Policy) -> dict[str, float]:
    changes = {axis: value for axis, value in values.items() if not isinstance(value, str)}
    if isinstance(share := values.get("down_payment"), str):
        changes["down_payment"] = parse_down(share, changes.get("price", usual_price))
    if isinstance(name := values.get("temperament"), str):
        changes |= dict(policy.buyer.temperaments[name])
    return changes


def value_text(axis: str, value: Value) -> str:
    if isinstance(value, str):
        return value
    return show(value) if NUMBERS[axis].unit == "$" else f"{value:g}{NUMBERS[axis].unit}"
