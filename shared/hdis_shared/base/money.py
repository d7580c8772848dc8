"""Money as Decimal. In floats, exactly 20% down often tests as less than 20%."""

import math
from decimal import ROUND_HALF_UP, Decimal
from typing import TypeVar

T = TypeVar("T")

CENT = Decimal("0.01")
ZERO = Decimal("0.00")


def given(value: T | None, default: T) -> T:
    """Zero is a value, so `or` will not do."""
    return default if value is None else value


def exact(number: float) -> Decimal:
    """The number as it was typed, not its nearest binary fraction."""
    return Decimal(str(number))


def cents(amount: Decimal | float, rounding: str = ROUND_HALF_UP) -> Decimal:
    return Decimal(str(amount)).quantize(CENT, rounding)


def show(amount: Decimal | float) -> str:
    """$1,250, or $1,250.40 when there are cents."""
    return f"{'-' if cents(amount) < 0 else ''}${abs(cents(amount)):,}".removesuffix(".00")


def dollars_up(amount: Decimal | float) -> str:
    """Whole dollars, rounded up: someone who brings this much is not short."""
    return show(math.ceil(cents(amount)))
