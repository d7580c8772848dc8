"""HST on a builder's home. Its price is taken to include the tax, less all the relief that this buyer is due."""

from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

from hdis_shared.base.money import cents
from hdis_shared.model.household import Relief
from hdis_shared.mortgage.rules import NewHome, Steps, changes_after, rules_on


def _along(points: Steps, at: Decimal) -> Decimal:
    """Straight lines between the points, and level after the last."""
    for (start, low), (end, high) in pairwise(points):
        if at <= end:
            return low + (high - low) * (at - start) / (end - start)
    return points[-1][1]


def _scales(rule: NewHome, first_time: bool) -> list[Steps]:
    return [rule.anyone, rule.first_time] if first_time and rule.first_time else [rule.anyone]


def relief_on(before_tax: Decimal, rule: NewHome, *, first_time: bool) -> Decimal:
    return cents(max(_along(scale, before_tax) for scale in _scales(rule, first_time)))


def price_before_tax(price: Decimal, rule: NewHome, *, first_time: bool) -> Decimal:
    gross = 1 + rule.hst
    by_price = (tuple((at * gross - relief, relief) for at, relief in scale) for scale in _scales(rule, first_time))
    return cents((price + max(_along(scale, price) for scale in by_price)) / gross)


def relief_for(price: Decimal, day: date, *, first_time: bool) -> Relief:
    """For an agreement signed on `day`."""
    rule = rules_on(day).new_home
    before_tax = price_before_tax(price, rule, first_time=first_time)
    amount = relief_on(before_tax, rule, first_time=first_time)
    later = (
        (change - timedelta(days=1), relief_on(before_tax, rules_on(change).new_home, first_time=first_time))
        for change in changes_after(day, "new_home")
    )
    last_day, afterwards = next(((last, less) for last, less in later if less < amount), (None, amount))
    return Relief(before_tax=float(before_tax), amount=float(amount), last_day=last_day, afterwards=float(afterwards))
