"""Buying today against buying the same home later.

Both households end the stay with the same home, so its price then drops out. What differs is all that each has paid,
with the return it would have earned, and the balance that each still owes.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from decimal import ROUND_CEILING, Decimal
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hdis_shared.base.frozen import Frozen
from hdis_shared.base.money import cents, exact, given
from hdis_shared.budget.household import Household
from hdis_shared.model.household import Uninsured
from hdis_shared.mortgage.costs import close, is_insured, largest_down, uninsured_down
from hdis_shared.mortgage.new_home import price_before_tax, relief_on
from hdis_shared.mortgage.payments import amortize
from hdis_shared.mortgage.pricing import Priced
from hdis_shared.mortgage.rules import first_day, rules_on
from hdis_shared.mortgage.selling import keep_paying, sale_of

# The precedents' prices after some months, as multiples of today's.
PricesAfter = Callable[[int], NDArray[np.floating]]

DAYS_A_MONTH = 365.25 / 12
_WIDEST_TIE = 0.9  # a change beyond this is no tie worth naming
_SECANT_STEPS = 12


class Wait(Frozen):
    """Gains are in dollars at the end of the stay. All are None when no rent is known."""

    months: int
    until_move_by: bool = False
    flat_gain: float | None = None
    tie_change: float | None = None  # of prices, over the whole wait; None if no change brings a tie
    gains_from: str | None = None  # "a fall", or for an owner who is moving down, "a rise"
    ahead_share: float | None = None  # this and the next two are None with no precedents
    p10: float | None = None
    p90: float | None = None
    rate_point: float | None = None  # what a rate one point higher by then adds to the gain: a loss
    down_payment: float | None = None  # by then, at today's price


def months_until(day: date, later: date) -> int:
    return round((later - day).days / DAYS_A_MONTH)


class Waiting:
    """One length of wait, at any price change."""

    def __init__(self, household: Household, today: Priced, months: int) -> None:
        self.household, self.today, self.months = household, today, months
        outlook, stay = household.outlook, given(household.profile.horizon_years, household.policy.buyer.horizon_years)
        self.end = max(round(12 * stay), months, 1)
        self.growth = (1 + outlook.investment_return_pct / 100) ** (1 / 12)
        self.grown = self.growth ** (self.end - 1 - np.arange(self.end))
        later = max(household.day + timedelta(days=round(months * DAYS_A_MONTH)), first_day())
        self.rules = rules_on(later).of_edition(household.policy.buyer.edition)
        self.per_dollar_later = self._per_dollar(months)

    def gain(self, change: float = 0, *, rate_points: float = 0) -> float:
        """The waiter's wealth less the buyer's, if prices move by `change` during the wait."""
        deal = self.today.deal
        price = cents(deal.price * exact(1 + change)) + self._relief_lost
        down = cents(self.down * price / (deal.price + self._relief_lost), ROUND_CEILING)
        closing = close(replace(deal, price=price, down=down), self.rules)
        upfront = float(closing.cash_to_close) - self._proceeds(change)
        per_dollar = self._per_dollar(self.months, rate_points) if rate_points else self.per_dollar_later
        later = upfront * self.growth ** (self.end - self.months) + float(closing.loan) * per_dollar
        return float(self._buying_now - self._staying_put - later)

    def tie(self) -> float | None:
        """The gain is all but a straight line in the change, so a few secants find where it is nil."""
        (before, gain_before), (change, gain) = (0.01, self.gain(0.01)), (0.0, self.gain())
        for _ in range(_SECANT_STEPS):
            if abs(gain) < 0.5:
                return round(change, 7) + 0.0
            if gain == gain_before:
                return None
            step = change - gain * (change - before) / (gain - gain_before)
            before, gain_before, change = change, gain, min(_WIDEST_TIE, max(-_WIDEST_TIE, step))
            gain = self.gain(change)
        return None

    @cached_property
    def down(self) -> Decimal:
        """At today's price. What is saved meanwhile is added, up to 20%; the share then holds at any price."""
        today, saved = self.today, cents(self.months * (self.household.saving or 0))
        price = today.deal.price + self._relief_lost
        same = cents(today.deal.down * price / today.deal.price, ROUND_CEILING)
        if not saved or not is_insured(today.deal, self.rules):
            return same
        whole = replace(today.deal, price=price, down=uninsured_down(price, self.rules))
        usable = cents(today.funds.usable) if today.funds else today.closing.cash_to_close
        if usable < close(whole, self.rules).cash_to_close <= usable + saved:
            return whole.down
        return max(same, largest_down(whole, min(usable, today.closing.cash_to_close) + saved, self.rules))

    @cached_property
    def _relief_lost(self) -> Decimal:
        """A builder's price is after the relief from HST, and rises by any that lapses."""
        deal, now = self.today.deal, self.household.pricer.rules.new_home
        if not (deal.new_home and now.hst):
            return Decimal()
        before_tax = price_before_tax(deal.price, now, first_time=deal.first_time)
        first, later = (relief_on(before_tax, rule, first_time=deal.first_time) for rule in (now, self.rules.new_home))
        return first - later

    def _per_dollar(self, start: int, points: float = 0) -> float:
        """All that a dollar borrowed in month `start` comes to by the end. `points` are added for its first term."""
        rate, term = self.today.rate, 12 * self.household.outlook.term_years
        paid, owed = amortize(1, self.today.deal.years, self.end - start, [(term, rate + points), (self.end, rate)])
        return float(paid @ self.grown[start:]) + owed

    def _during_the_wait(self, monthly: float, growth_pct: float) -> float:
        return float(monthly * (1 + growth_pct / 100) ** (np.arange(self.months) // 12) @ self.grown[: self.months])

    @cached_property
    def _buying_now(self) -> float:
        today, household = self.today, self.household
        upfront = float(today.closing.cash_to_close) - (today.sale.proceeds if today.sale else 0)
        bills = float(today.bills.total) + household.upkeep(today)
        return float(
            upfront * self.growth**self.end
            + float(today.closing.loan) * self._per_dollar(0)
            + self._during_the_wait(bills, household.outlook.cost_growth_pct)
        )

    @cached_property
    def _staying_put(self) -> float:
        outlook = self.household.outlook
        if not (sale := self.today.sale):
            return self._during_the_wait(rent_of(self.household) or 0, outlook.rent_growth_pct)
        bills = sale.bills + sale.value * given(outlook.staying_upkeep_pct, 0) / 1200
        payments = float(self._old_mortgage[0] @ self.grown[: self.months])
        return payments + self._during_the_wait(bills, outlook.cost_growth_pct)

    @cached_property
    def _old_mortgage(self) -> tuple[NDArray[np.float64], float]:
        sale, today = self.today.sale, self.today
        terms = (sale.mortgage, sale.rate, sale.months_left) if sale else (0.0, 0.0, None)
        return keep_paying(*terms, today.rate, today.deal.years, self.months)

    def _proceeds(self, change: float) -> float:
        """An owner's own home moves with the market too."""
        if not (sale := self.today.sale):
            return 0.0
        by_then = {
            "current_home_value": sale.value * (1 + change),
            "current_mortgage": self._old_mortgage[1],
            "current_months_left": None if sale.months_left is None else max(0, sale.months_left - self.months),
        }
        profile = self.household.profile.model_copy(update=by_then)
        later = sale_of(profile, self.today.rate, self.rules, self.household.policy.buyer)
        return later.proceeds if later else 0.0


def rent_of(household: Household) -> float | None:
    return given(household.profile.rent, household.going.rent)


def can_compare(household: Household) -> bool:
    return household.profile.owns or rent_of(household) is not None


def wait_of(household: Household, today: Priced, months: int, prices_after: PricesAfter | None) -> Wait:
    if not can_compare(household):
        return Wait(months=months)
    waiting = Waiting(household, today, months)
    flat, tie = waiting.gain(), waiting.tie()
    from_a_fall = waiting.gain(0.01) < flat
    wait = Wait(
        months=months,
        flat_gain=_rounded(flat),
        tie_change=tie,
        gains_from="a fall" if from_a_fall else "a rise",
        rate_point=_rounded(waiting.gain(rate_points=1) - flat),
        down_payment=float(waiting.down),
    )
    if prices_after is None:
        return wait
    changes = prices_after(months) - 1 if months else np.zeros(1)
    ahead = flat > 0 if tie is None else changes < tie if from_a_fall else changes > tie
    p10, p90 = sorted(_rounded(waiting.gain(float(change))) for change in np.quantile(changes, (0.1, 0.9)))
    return wait.model_copy(update={"ahead_share": round(float(np.mean(ahead)), 4), "p10": p10, "p90": p90})


def _rounded(gain: float) -> float:
    return round(gain, 2) + 0.0


def months_to_save(lacking: float | None, household: Household) -> int | None:
    return math.ceil(lacking / household.saving) if lacking and household.saving else None


def months_to_twenty_down(whole: Uninsured | None, household: Household) -> int | None:
    """One who has the cash but keeps it back saves the difference first, as in `Waiting.down`."""
    return months_to_save(whole.lacking or whole.more, household) if whole else None
