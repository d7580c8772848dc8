"""A comparison with a threshold, in words."""

from hdis_shared.base.formats import counted, dollars
from hdis_shared.model.condition import Condition, Test, Unit

_TEST_WORDS: dict[Test, str] = {"<": "below", "<=": "at most", ">": "above", ">=": "at least"}
_DIGITS: dict[Unit, int] = {"fraction": 1, "points": 2, "score": 2, "months": 2, "days": 0}
_SUFFIX: dict[Unit, str] = {
    "fraction": "%",
    "points": " points",
    "months": " months",
    "days": " days",
}


def quantity(value: float | None, unit: Unit, extra_digits: int = 0) -> str:
    if value is None:
        return "not known"
    if unit == "dollars":
        return dollars(value)
    if unit == "years":  # a stay of 4.5 years is not one of 4
        return counted(value, "year")
    digits = _DIGITS.get(unit, 0) + extra_digits
    return f"{value * 100 if unit == 'fraction' else value:z.{digits}f}{_SUFFIX.get(unit, '')}"


def condition_parts(condition: Condition) -> tuple[str, str, str]:
    """The value, what it must be and the distance, with enough digits that a near miss does not look met."""
    value, threshold, unit = condition.value, condition.threshold, condition.unit
    extra = next(
        (n for n in range(3) if value == threshold or quantity(value, unit, n) != quantity(threshold, unit, n)), 3
    )
    distance = quantity(condition.distance, unit, extra).replace("%", " points") if condition.distance else ""
    return quantity(value, unit, extra), f"{_TEST_WORDS[condition.test]} {quantity(threshold, unit, extra)}", distance


def condition_text(condition: Condition) -> str:
    value, needed, distance = condition_parts(condition)
    return f"{condition.label}: {value}; needs to be {needed}" + (f" ({distance} away)" if distance else "")
