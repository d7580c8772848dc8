"""What a lender charges for repaying a closed mortgage before its term ends. Rates are in percent."""

from decimal import Decimal

from hdis_shared.base.money import ZERO, cents, exact
from hdis_shared.mortgage.rules import MortgageRules


def months_of_interest(balance: Decimal, rate: float, rules: MortgageRules) -> Decimal:
    return cents(balance * exact(rate) * rules.penalty.months_of_interest / 1200)


def rate_differential(balance: Decimal, rate: float, comparison: float, months_left: int) -> Decimal:
    return max(ZERO, cents(balance * (exact(rate) - exact(comparison)) * months_left / 1200))


def posted_comparison(rate: float, posted_then: float, posted_now: float) -> float:
    """The big banks' comparison rate: today's posted rate for the time left, less the discount they gave."""
    return float(exact(posted_now) - (exact(posted_then) - exact(rate)))


def fixed_penalty(
    balance: Decimal, rate: float, comparison: float, months_left: int, rules: MortgageRules, *, months_in: int = 0
) -> Decimal:
    if months_left <= 0:
        return ZERO
    least = months_of_interest(balance, rate, rules)
    if months_in >= 12 * rules.penalty.differential_years:
        return least
    return max(least, rate_differential(balance, rate, comparison, months_left))
