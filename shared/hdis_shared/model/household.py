"""A household's money: what it can spend, the home it would sell, and how ready it is. In dollars, to the cent."""

from datetime import date
from typing import Literal

from hdis_shared.base.frozen import Frozen

ReserveSpent = Literal["minimum", "uninsured", "qualifying"]


class Funds(Frozen):
    savings: float  # the profile's `cash`
    fhsa: float  # of the savings, what an FHSA can pay out
    rrsp: float  # of the savings, what the Home Buyers' Plan can take out
    locked: float  # of the savings, what neither can
    proceeds: float  # of a home to sell
    reserve: float
    usable: float  # savings and proceeds, less what is locked or kept in reserve


class HomeToSell(Frozen):
    """The home that an owner would sell, and a month's cost of staying in it instead."""

    value: float
    commission: float
    commission_tax: float
    legal: float  # with the fee to discharge the mortgage
    mortgage: float
    rate: float
    months_left: int | None  # of the term
    penalty: float
    proceeds: float  # below zero if the sale would not cover all of the above
    interest: float  # the mean of the coming year
    bills: float

    @property
    def staying(self) -> float:
        return round(self.interest + self.bills, 2)


class Ceiling(Frozen):
    price: float
    down_payment: float
    limited_by: tuple[str, ...]  # the conditions that fail a dollar higher

    @property
    def round_price(self) -> float:
        """Rounded down, so that it still passes."""
        return self.price // 1_000 * 1_000 or self.price


class SavingsPlan(Frozen):
    """How a buyer who cannot finance this price gets there, at today's price and rate."""

    down_payment: float  # the least with which a lender would say yes
    cash_to_close: float  # with that down payment
    lacking: float  # 0 if the cash is there already, and only needs putting down
    smaller_down: float | None = (
        None  # one that passes today, when only the buyer's chosen down payment is out of reach
    )
    monthly_saving: float | None
    months: int | None  # None without a monthly saving
    ready_on: date | None
    fhsa_room: float  # a year's, for all who may have an FHSA

    @property
    def aim(self) -> float:
        """The down payment to go for: one that works today, if there is one."""
        return self.down_payment if self.smaller_down is None else self.smaller_down

    @property
    def possible_today(self) -> bool:
        return not self.lacking or self.smaller_down is not None


class Repayment(Frozen):
    """Of a withdrawal under the Home Buyers' Plan."""

    withdrawn: float
    year: int = 0  # of the withdrawal: this one, or the one in which a savings plan ends
    yearly: float
    first_year: int
    years: int


class Porting(Frozen):
    """Taking the present mortgage to the new home, against breaking it."""

    blended_rate: float
    penalty_saved: float
    interest_saved: float  # until the term ends; below zero if the old rate is the higher


class BridgeLoan(Frozen):
    amount: float
    days: int
    prime: float | None  # None if the mortgage rate stood in
    low: float  # its interest and fee, at the cheapest lenders
    high: float


class Uninsured(Frozen):
    """What it would take to reach 20% down, from the purchase or from the end of its savings plan."""

    down_payment: float
    more: float  # cash to close
    lacking: float | None  # of the cash to close with it; None if the cash is not known
    premium: float  # avoided
    premium_tax: float


class Relief(Frozen):
    """From HST on a builder's home."""

    before_tax: float  # the price on which HST and land transfer tax are charged
    amount: float
    last_day: date | None  # to sign on, for this amount
    afterwards: float


class Readiness(Frozen):
    highest: Ceiling | None  # None without an income, or if no price passes
    plan: SavingsPlan | None  # None if financing passes, the cash is not known, or no down payment would help
    left_after_closing: float | None  # None if the cash is not known or falls short
    reserve_advised: float | None  # set only when less than this would be left, and the buyer named no reserve
    repayment: Repayment | None
    porting: Porting | None
    bridge: BridgeLoan | None
    tax_credit: float  # the Home Buyers' Amount
    rules_day: date
    uninsured: Uninsured | None = None  # None if no premium is due
    relief: Relief | None = None
    reserve_spent_on: ReserveSpent | None = None  # why a down payment that was left to us keeps back less than advised
    non_canadian: bool = False
    rrsp_unsplit: bool = False  # several buyers, whose RRSP money is taken to be in one name
