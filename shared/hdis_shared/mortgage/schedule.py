"""A loan repaid to the cent, at any payment frequency. Rates are in percent."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from hdis_shared.base.money import cents
from hdis_shared.mortgage.quotes import Compounding, Frequency

PER_YEAR: dict[Frequency, int] = {
    "monthly": 12,
    "semi-monthly": 24,
    "biweekly": 26,
    "accelerated-biweekly": 26,
    "weekly": 52,
    "accelerated-weekly": 52,
}
# An accelerated payment is a part of the monthly one, so a year holds thirteen months' worth.
_PARTS: dict[Frequency, int] = {"accelerated-biweekly": 2, "accelerated-weekly": 4}
_COMPOUNDED: dict[Compounding, int] = {"half-yearly": 2, "monthly": 12}


class Instalment(NamedTuple):
    paid: Decimal
    interest: Decimal
    balance: Decimal  # after it


@dataclass(frozen=True)
class Loan:
    principal: Decimal
    rate: float
    years: float
    frequency: Frequency = "monthly"
    compounding: Compounding = "half-yearly"

    @property
    def per_year(self) -> int:
        return PER_YEAR[self.frequency]

    @property
    def payment(self) -> Decimal:
        if parts := _PARTS.get(self.frequency):
            return cents(self._level_payment(12) / parts)
        return cents(self._level_payment(self.per_year))

    def instalments(self) -> Iterator[Instalment]:
        """Until it is repaid. The last one takes up what rounding left over."""
        payment, balance, rate = self.payment, self.principal, Decimal(self._period_rate(self.per_year))
        for left in range(round(self.per_year * self.years), 0, -1):
            if balance <= 0:
                return
            interest = cents(balance * rate)
            paid = balance + interest if left == 1 else min(payment, balance + interest)
            balance += interest - paid
            yield Instalment(paid, interest, balance)

    def _period_rate(self, per_year: int) -> float:
        times = _COMPOUNDED[self.compounding]
        return math.expm1(math.log1p(self.rate / 100 / times) * times / per_year)

    def _level_payment(self, per_year: int) -> float:
        rate, count = self._period_rate(per_year), round(per_year * self.years)
        return float(self.principal) * (rate / -math.expm1(-count * math.log1p(rate)) if rate > 1e-15 else 1 / count)


def trigger_rate(payment: Decimal, per_year: int, balance: Decimal) -> float:
    """The rate at which a payment that stays the same covers only the interest."""
    return float(100 * payment * per_year / balance)
