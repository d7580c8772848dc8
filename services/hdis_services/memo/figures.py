"""Figures as the memo rounds them."""

from hdis_shared.wording.formats import dollars, percent


def roughly(amount: float) -> str:
    """An estimate, to the nearest hundred dollars."""
    return dollars(round(amount, -2))


def of_price(fraction: float, price: float) -> str:
    """A change in price, with its dollars beside it."""
    return f"{percent(fraction)} ({roughly(fraction * price)})"


def chance(share: float) -> str:
    """A simulation cannot show that anything is certain or impossible."""
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"


def balance(rms: float) -> str:
    return f"{rms:+z.2f}"
