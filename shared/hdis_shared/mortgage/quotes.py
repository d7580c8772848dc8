"""Lenders' quotes, and their ranking. Money is in dollars, to the cent; rates are in percent."""

from datetime import date
from typing import Literal

from hdis_shared.base.frozen import Frozen

MAX_QUOTES = 40

Frequency = Literal["monthly", "semi-monthly", "biweekly", "accelerated-biweekly", "weekly", "accelerated-weekly"]
Compounding = Literal["half-yearly", "monthly"]
# differential: the greater of three months' interest and the rate differential. posted: the same, on posted rates.
PenaltyKind = Literal["three-months", "differential", "posted", "share", "amount", "none"]
Clawback = Literal["time-left", "full", "none"]


class LoanQuote(Frozen):
    lender: str
    rate: float  # for a variable quote, what is added to prime
    variable: bool = False
    term_years: float
    fees: float = 0.0
    cash_back: float = 0.0
    cash_back_pct: float = 0.0  # of the loan
    clawback: Clawback = "time-left"
    compounding: Compounding = "half-yearly"
    frequency: Frequency = "monthly"
    penalty: PenaltyKind = "differential"
    penalty_size: float = 0.0  # percent of the balance for "share", dollars for "amount"
    posted_rate: float | None = None  # for this term, on the day of the quote
    comparison_rate: float | None = None  # the lender's rate for the time left on leaving; its posted one, for "posted"
    expires: date | None = None

    @property
    def term_months(self) -> int:
        return round(12 * self.term_years)


class Leaving(Frozen):
    """Repaying the whole loan after some months, with every rate where it is today."""

    months: int
    penalty: float
    clawback: float
    cost: float  # the interest until then, fees, penalty and clawback, less cash back
    penalty_per_point: float  # how fast a rate differential grows as rates fall; 0 for other penalties


class RankedQuote(Frozen):
    place: int  # among the quotes as they were given, from 0
    lender: str
    label: str  # the lender, with enough added to tell two of its quotes apart
    terms: LoanQuote
    rate: float  # today's, for a variable quote
    payment: float  # at the quote's frequency
    # Over the quote's own term.
    interest: float
    balance: float
    cash_back: float
    cost: float  # interest and fees, less cash back
    apr: float
    horizon_cost: float  # what it is ranked on
    rank: int | None  # from 1; None if it has expired while others have not
    expired: bool
    expires_before_closing: bool
    leaving: Leaving  # after the months asked about, or else halfway through the horizon
    cost_by_month: tuple[float, ...]  # of leaving after 1, 2... months, to the end of its term
    trigger_rate: float | None  # variable quotes only
    prime_rise_to_tie: float | None  # points, from the first day, to tie the best fixed quote; negative for a fall
    rate_to_win: float | None  # the highest at which it would beat the best; None for the best, or if none would


class Lead(Frozen):
    """Months of leaving in which a quote other than the best is the cheapest."""

    quote: int
    first_month: int
    last_month: int


class RenewalTie(Frozen):
    """Over the longer term, the shorter quote wins if it is renewed below `rate`."""

    shorter: int
    longer: int
    rate: float


class Ranking(Frozen):
    """A quote is referred to by its place in `quotes`, which keeps the order they were given in."""

    as_of: date
    loan: float
    amortization_years: int
    prime: float | None
    leave_after: int | None
    horizon_months: int  # `leave_after`, or else the shortest term
    quotes: tuple[RankedQuote, ...]
    best: int
    best_if_monthly: int  # were every quote paid monthly, since faster payments save interest at any lender
    leads: tuple[Lead, ...]
    renewal_tie: RenewalTie | None

    @property
    def in_order(self) -> list[RankedQuote]:
        return sorted(self.quotes, key=lambda quote: (quote.rank is None, quote.rank))
