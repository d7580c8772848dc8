"""What one quote costs over any number of months, with every rate where it is today."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, islice

from hdis_shared.base.money import ZERO, cents, exact
from hdis_shared.mortgage.penalty import fixed_penalty, months_of_interest, posted_comparison, rate_differential
from hdis_shared.mortgage.quotes import Leaving, LoanQuote
from hdis_shared.mortgage.rules import MortgageRules
from hdis_shared.mortgage.schedule import Instalment, Loan


@dataclass(frozen=True)
class QuoteOnLoan:
    """A quote on one loan. Past its term it runs on at the same rate, with no penalty."""

    terms: LoanQuote
    loan: Loan
    rules: MortgageRules
    months: int  # how far ahead it can be asked about

    def at_rate(self, rate: float) -> "QuoteOnLoan":
        return replace(self, loan=replace(self.loan, rate=rate))

    @property
    def cash_back(self) -> Decimal:
        return cents(exact(self.terms.cash_back) + self.loan.principal * exact(self.terms.cash_back_pct) / 100)

    @property
    def upfront(self) -> Decimal:
        return cents(self.terms.fees) - self.cash_back

    def interest(self, months: int) -> Decimal:
        return self._interest[self._paid_by(months)]

    def balance(self, months: int) -> Decimal:
        return self._balances[self._paid_by(months)]

    def cost_of_keeping(self, months: int) -> Decimal:
        """Fees and cash back are spread over the term, or a long term's would flatter it against a short one."""
        term = self.terms.term_months
        return self.interest(months) + cents(self.upfront * min(months, term) / term)

    def leaving(self, months: int) -> Leaving:
        terms, balance = self.terms, self.balance(months)
        left = max(0, terms.term_months - months) if balance else 0
        penalty = self._penalty(balance, months, left) if left else ZERO
        owed = {"none": 0, "full": terms.term_months if left else 0, "time-left": left}[terms.clawback]
        clawback = cents(self.cash_back * owed / terms.term_months)
        grows = terms.penalty in {"differential", "posted"} and months < 12 * self.rules.penalty.differential_years
        return Leaving(
            months=months,
            penalty=float(penalty),
            clawback=float(clawback),
            cost=float(self.interest(months) + self.upfront + penalty + clawback),
            penalty_per_point=float(rate_differential(balance, 1, 0, left)) if grows else 0.0,
        )

    @property
    def apr(self) -> float:
        """The term's interest and fees, over its years times the mean principal before each payment."""
        count = self._paid_by(self.terms.term_months)
        mean = sum(self._balances[:count], ZERO) / count
        borrowing = self._interest[count] + cents(self.terms.fees)
        return round(float(100 * borrowing * self.loan.per_year / count / mean), 3)

    def _penalty(self, balance: Decimal, months: int, left: int) -> Decimal:
        terms, rate = self.terms, self.loan.rate
        least = months_of_interest(balance, rate, self.rules)
        if terms.penalty in {"differential", "posted"}:
            return fixed_penalty(balance, rate, self._comparison(), left, self.rules, months_in=months)
        stated = {
            "none": ZERO,
            "three-months": least,
            "share": cents(balance * exact(terms.penalty_size) / 100),
            "amount": cents(terms.penalty_size),
        }[terms.penalty]
        return min(stated, least) if months >= 12 * self.rules.penalty.differential_years else stated

    def _comparison(self) -> float:
        terms, rate = self.terms, self.loan.rate
        if terms.comparison_rate is None:
            return rate
        if terms.penalty == "posted" and terms.posted_rate is not None:
            return posted_comparison(rate, terms.posted_rate, terms.comparison_rate)
        return terms.comparison_rate

    def _paid_by(self, months: int) -> int:
        return min(months * self.loan.per_year // 12, len(self._instalments))

    @cached_property
    def _instalments(self) -> list[Instalment]:
        return list(islice(self.loan.instalments(), self.months * self.loan.per_year // 12))

    @cached_property
    def _interest(self) -> list[Decimal]:
        return list(accumulate((each.interest for each in self._instalments), initial=ZERO))

    @cached_property
    def _balances(self) -> list[Decimal]:
        return [self.loan.principal, *(each.balance for each in self._instalments)]
