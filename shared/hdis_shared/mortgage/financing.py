"""What owning costs each month, and whether a lender would say yes."""

from dataclasses import dataclass
from decimal import Decimal

from hdis_shared.base.frozen import settle
from hdis_shared.base.money import cents
from hdis_shared.model.condition import Condition, compare
from hdis_shared.model.purchase import CheckResult, Financing
from hdis_shared.mortgage.costs import Closing, Deal, is_insured, longest_insured_years, minimum_down
from hdis_shared.mortgage.payments import payment_factor
from hdis_shared.mortgage.rules import MortgageRules


@dataclass(frozen=True)
class Bills:
    """A month's, beside the mortgage."""

    property_tax: Decimal
    heat: Decimal
    condo_fee: Decimal

    @property
    def total(self) -> Decimal:
        return self.property_tax + self.heat + self.condo_fee


@dataclass(frozen=True)
class Means:
    cash: float | None
    income: float | None  # a year, before tax
    monthly_debts: float


def monthly_payment(loan: Decimal, rate_pct: float, years: int) -> Decimal:
    return cents(float(loan) * payment_factor(rate_pct, years))


def qualifying_rate(rate_pct: float, rules: MortgageRules) -> float:
    return settle(max(rate_pct + rules.stress_test.buffer, rules.stress_test.floor))


def debt_service(payments: Decimal, bills: Bills, income: float, rules: MortgageRules) -> float:
    """The share of income that lenders count as spoken for: GDS, or TDS if `payments` includes other debts."""
    counted = payments + bills.property_tax + bills.heat + bills.condo_fee * rules.stress_test.condo_fee_share
    return settle(12 * float(counted) / income)


def check_financing(
    deal: Deal, closing: Closing, rate_pct: float, bills: Bills, means: Means, rules: MortgageRules
) -> Financing:
    rate = qualifying_rate(rate_pct, rules)
    terms = _terms(deal, rules)
    cash: list[Condition] = []
    if means.cash is not None:
        cash = [compare("cash", "Cash available to close", means.cash, ">=", float(closing.cash_to_close), "dollars")]
    gds = tds = None
    ratios: list[Condition] = []
    if means.income is not None:
        payment = monthly_payment(closing.loan, rate, deal.years)
        gds = debt_service(payment, bills, means.income, rules)
        tds = debt_service(payment + cents(means.monthly_debts), bills, means.income, rules)
        if closing.loan:  # nobody tests a buyer who borrows nothing
            ratios = _ratios(gds, tds, rules)
    return Financing(
        cash="not checked" if means.cash is None else _verdict(cash),
        stress_test="not checked" if means.income is None else _verdict(ratios),
        terms=_verdict(terms),
        qualifying_rate=rate,
        gds=gds,
        tds=tds,
        conditions=(*terms, *cash, *ratios),
    )


def _terms(deal: Deal, rules: MortgageRules) -> list[Condition]:
    """The limits on a loan with less than a fifth down. Any other loan is within them."""
    if not is_insured(deal, rules):
        return []
    least, longest = float(minimum_down(deal.price, rules)), longest_insured_years(deal, rules)
    return [
        compare("minimum_down", "Down payment", float(deal.down), ">=", least, "dollars"),
        compare("insured_amortization", "Amortization of an insured loan", deal.years, "<=", longest, "years"),
    ]


def _ratios(gds: float, tds: float, rules: MortgageRules) -> list[Condition]:
    limits = rules.stress_test
    return [
        compare("gds", "Housing costs to income in the stress test (GDS)", gds, "<=", limits.gds, "fraction"),
        compare("tds", "Housing costs and debts to income in the stress test (TDS)", tds, "<=", limits.tds, "fraction"),
    ]


def _verdict(conditions: list[Condition]) -> CheckResult:
    return "passed" if all(condition.met for condition in conditions) else "failed"
