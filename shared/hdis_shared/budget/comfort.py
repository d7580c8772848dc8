"""The comfortable price: the highest that passes the lender and the household's own tests."""

import math
from bisect import bisect_left
from functools import lru_cache
from typing import Literal, NamedTuple

from hdis_shared.base.frozen import Frozen
from hdis_shared.budget.coping import COMFORT, EventName, applies, failing, lasting_margin, strain_of
from hdis_shared.budget.household import Household
from hdis_shared.mortgage.costs import minimum_down, uninsured_down
from hdis_shared.mortgage.pricing import Priced

PRICE_STEP = 1_000
DOWN_STEP = 100
Limit = EventName | Literal["lender"]


class Comfort(Frozen):
    price: float  # 0 if none passes
    down_payment: float | None  # the one that helps most
    lender_limit: float  # rounded down, as the price is
    set_by: Limit  # what fails a step higher


class Fit(NamedTuple):
    priced: Priced
    stopped_by: Limit | None  # None if it passes


def can_check(household: Household) -> bool:
    return household.for_housing is not None and household.pricer.funds is not None


@lru_cache(1)  # one page or memo asks of the same household several times
def comfortable(household: Household) -> Comfort | None:
    """None unless the income, the cash and the living costs are known. The profile's own price is not read."""
    if not can_check(household):
        return None
    if (ceiling := household.lender_limit) is None:
        return Comfort(price=0, down_payment=None, lender_limit=0, set_by="lender")
    price = ceiling.round_price
    set_by: Limit = "lender"
    if best_fit(household, price).stopped_by:
        prices = range(PRICE_STEP, int(price), PRICE_STEP)
        price = PRICE_STEP * bisect_left(prices, True, key=lambda each: bool(best_fit(household, each).stopped_by))
        set_by = best_fit(household, price + PRICE_STEP).stopped_by or "lender"
    down = float(best_fit(household, price).priced.deal.down) if price else None
    return Comfort(price=price, down_payment=down, lender_limit=ceiling.round_price, set_by=set_by)


def best_fit(household: Household, price: float) -> Fit:
    """More down eases every month, and less leaves cash for a bad spell.

    So the best is the least with which the months work, or else one of the lines above it at which the premium falls.
    """
    pricer = household.pricer
    all_in = pricer.all_in(price)
    if stopped_by := _beyond_the_months(household, all_in) if all_in.financing.passed else "lender":
        return Fit(all_in, stopped_by)
    most, least = float(all_in.deal.down), float(minimum_down(all_in.deal.price, pricer.rules))
    steps = range(math.floor(least / DOWN_STEP) * DOWN_STEP, math.ceil(most), DOWN_STEP)

    def months_work(down: float) -> bool:
        return not _beyond_the_months(household, pricer.at(price, max(least, down)))

    place = 0 if months_work(least) else bisect_left(steps, True, key=months_work)
    lowest = max(least, steps[place]) if place < len(steps) else most
    lines = (math.ceil(all_in.deal.price * (1 - share)) for share, _ in pricer.rules.premium.tiers)
    above = [down for down in (float(uninsured_down(all_in.deal.price, pricer.rules)), *lines) if lowest < down <= most]
    fits = []
    for down in (*sorted(above, reverse=True), lowest):
        priced = pricer.at(price, down)
        failed = failing(household, household.owning(priced))
        fits.append(Fit(priced, failed[0].name if failed else None if priced.financing.passed else "lender"))
    return next((fit for fit in fits if not fit.stopped_by), fits[-1])


def _beyond_the_months(household: Household, priced: Priced) -> Limit | None:
    """The first of the limits that a larger down payment eases."""
    if any(not condition.met for condition in priced.financing.conditions if condition.name != "cash"):
        return "lender"
    housing = household.owning(priced)
    margins = {
        name: margin
        for name in COMFORT
        if name != "job_loss" and applies(name, household, housing)
        if (strain := strain_of(name, household, housing)) and (margin := lasting_margin(name, strain)) is not None
    }
    worst = min(margins, key=lambda name: margins[name])
    return worst if round(margins[worst], 2) < 0 else None


def as_advised(household: Household) -> Priced:
    """The purchase as planned. Where the down payment is left to us and the usual one fails, one that passes."""
    planned = household.pricer.as_planned()
    return planned if household.profile.down is not None else better_down(household, planned) or planned


def better_down(household: Household, planned: Priced) -> Priced | None:
    """The same purchase with a down payment that passes, if its own does not."""
    if not can_check(household) or (planned.financing.passed and not failing(household, household.owning(planned))):
        return None
    fit = best_fit(household, household.price)
    return None if fit.stopped_by else fit.priced
