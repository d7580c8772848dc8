"""Numbers and yes or no, as people type them."""

import re
from decimal import Decimal

from hdis_shared.base.errors import UserError

_SCALES = {"": 1, "k": 1_000, "m": 1_000_000}
_YES, _NO = {"true", "yes", "y", "on", "1"}, {"false", "no", "n", "off", "0"}
# Separators must mark whole thousands: "4,5" may be four and a half, so it is refused, not read as 45.
_NUMBER = re.compile(r"([-+]?)((?:[1-9]\d{0,2}(?:[,_ ]\d{3})+|\d+)(?:\.\d*)?|\.\d+) ?([km]?)", re.ASCII)


def parse_number(text: str, unit: str = "") -> float:
    """650000, 650,000 or 650k. `unit` is the one sign that may come with it: "$" or "%"."""
    plain = " ".join(text.replace("\N{MINUS SIGN}", "-").lower().split())
    match = _NUMBER.fullmatch(plain.replace(unit, "", 1).strip() if unit in plain else plain)
    if not match or (unit != "$" and (match[3] or "," in plain)):
        example = {"$": "in dollars, like 650000 or 1250.50", "%": "in percent, like 4.5"}.get(unit, "like 5 or 1.5")
        raise UserError(f"'{text}' is not a number that fits here. Write it {example}.")
    return float(Decimal(match[1] + re.sub("[,_ ]", "", match[2])) * _SCALES[match[3]])


def parse_yes(text: str) -> bool:
    word = text.strip().lower()
    if word not in _YES | _NO:
        raise UserError(f"'{text}' is neither yes nor no. Write one of the two.")
    return word in _YES
