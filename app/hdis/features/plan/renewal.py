"""The loan over its life: the renewal, each year's balance, and what paying more saves."""

import math

from hdis.features.plan.fields import Extras
from hdis_shared.base.frozen import Frozen
from hdis_shared.budget.household import Household, balance_after, renewal_payment
from hdis_shared.mortgage.payments import balance_factors, monthly_rate, payment_factor
from hdis_shared.mortgage.pricing import Priced

POINTS = (-1, 0, 1, 2, 3)


class Renewed(Frozen):
    points: float
    rate: float
    payment: float


class LoanYear(Frozen):
    year: int
    interest: float
    principal: float
    balance: float


class Prepayment(Frozen):
    amount: float
    interest_saved: float
    months_sooner: int


class Renewal(Frozen):
    """Apart from `payments`, today's rate is held for the whole loan."""

    term_years: int
    balance: float
    payment: float  # today's
    payments: tuple[Renewed, ...]  # empty if nothing is owed by then
    schedule: tuple[LoanYear, ...]
    lump_sum: Prepayment
    larger_payment: Prepayment


def renewal_of(household: Household, priced: Priced, extras: Extras) -> Renewal:
    loan, rate, years = float(priced.closing.loan), priced.rate, priced.deal.years
    term, payment = min(years, household.outlook.term_years), loan * payment_factor(rate, years)
    balance = round(balance_after(loan, rate, years, 12 * term), 2) + 0.0
    owed = [loan, *(round(loan * float(share), 2) + 0.0 for share in balance_factors(rate, years, 12 * years)[11::12])]
    lump, rates = min(extras.lump_sum, owed[1]), sorted({max(0.0, rate + points) for points in POINTS})
    return Renewal(
        term_years=term,
        balance=balance,
        payment=float(priced.payment),
        payments=tuple(
            Renewed(
                points=round(new - rate, 3),
                rate=round(new, 3),
                payment=round(renewal_payment(loan, rate, years, 12 * term, new), 2),
            )
            for new in rates
            if balance
        ),
        schedule=tuple(
            LoanYear(
                year=year,
                interest=round(max(0.0, 12 * payment - (owed[year - 1] - owed[year])), 2),
                principal=round(owed[year - 1] - owed[year], 2),
                balance=owed[year],
            )
            for year in range(1, years + 1)
            if loan
        ),
        lump_sum=_saving(lump, rate, (owed[1], payment), (owed[1] - lump, payment)),
        larger_payment=_saving(extras.extra_payment, rate, (loan, payment), (loan, payment + extras.extra_payment)),
    )


def _saving(amount: float, rate: float, usual: tuple[float, float], faster: tuple[float, float]) -> Prepayment:
    """Each way is a balance and its payment."""
    (months, interest), (fewer, less) = (_to_repay(balance, payment, rate) for balance, payment in (usual, faster))
    return Prepayment(amount=amount, interest_saved=round(interest - less, 2) + 0.0, months_sooner=months - fewer)


def _to_repay(balance: float, payment: float, rate: float) -> tuple[int, float]:
    """The months that it takes, and the interest."""
    if balance <= 0:
        return 0, 0.0
    monthly = monthly_rate(rate)
    months = -math.log1p(-balance * monthly / payment) / math.log1p(monthly)
    return math.ceil(round(months, 2)), months * payment - balance
