"""What this home costs on closing day and each month. The mortgage and the taxes are those of `hdis cost`."""

from calendar import isleap, monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from hdis_services.journey.models.advice import Risk
from hdis_services.journey.models.review import MissingFact, Money, Monthly, Statement
from hdis_services.journey.words.risks import risk
from hdis_shared.base.money import ZERO, cents, given
from hdis_shared.buyers.profile import Profile
from hdis_shared.mortgage.cost_report import Cost
from hdis_shared.mortgage.pricing import Going, Pricer
from hdis_shared.mortgage.quotes import RankedQuote
from hdis_shared.mortgage.rules import first_day, rules_on
from hdis_shared.mortgage.schedule import PER_YEAR
from hdis_shared.mortgage.statement import cost_of
from hdis_shared.policy.schema import BuyerDefaults
from hdis_shared.property.buyer import is_condo, profile_for
from hdis_shared.property.state import Details


def tax_adjustment(details: Details) -> Decimal | None:
    """What the seller has paid beyond their days. Closing day is the buyer's. Negative if the seller is behind."""
    if details.closing is None or details.property_tax is None or details.tax_paid is None:
        return None
    sellers_days, year = details.closing.timetuple().tm_yday - 1, 365 + isleap(details.closing.year)
    return cents(details.tax_paid) - cents(cents(details.property_tax) * sellers_days / year)


def condo_adjustment(details: Details) -> Decimal | None:
    """The seller paid the month's fee on the first, and gets back the buyer's days."""
    if details.closing is None or details.condo_fee is None:
        return None
    month = monthrange(details.closing.year, details.closing.month)[1]
    return cents(cents(details.condo_fee) * (month - details.closing.day + 1) / month)


@dataclass(frozen=True)
class PropertyPurchase:
    details: Details
    profile: Profile
    defaults: BuyerDefaults
    market: Going | None  # only its rate is read
    today: date

    def loan(self, quote: RankedQuote | None = None) -> tuple[float, int]:
        """Its dollars and its years."""
        profile, going, day = self._terms(quote)
        priced = Pricer(profile, going, rules_on(day), self.defaults).as_planned()
        return float(priced.closing.loan), priced.deal.years

    def _terms(self, quote: RankedQuote | None) -> tuple[Profile, Going, date]:
        """Under the rules of closing day. A down payment that is fitted to the cash leaves room for the extras."""
        profile = profile_for(self.details, self.profile)
        extras = sum(self._extras(quote).values())
        changes = {"closing_costs": float(self._usual_costs() + extras)} if extras else {}
        changes |= {"mortgage_rate": quote.rate} if quote else {}
        going = self.market or Going(self.details.price, rate=0)  # then nothing that needs a rate is shown
        day = max(self.details.closing or self.today, first_day())
        return profile.model_copy(update=changes), going, day

    def money(self, quote: RankedQuote | None, premium: float | None, repairs: float) -> Money:
        """`premium` is a year's home insurance, and `repairs` the top of the repair budget."""
        details, cost = self.details, cost_of(*self._terms(quote), self.defaults)
        rated = bool(quote or self.market or profile_for(details, self.profile).mortgage_rate is not None)
        payment = cents(cents(quote.payment) * PER_YEAR[quote.terms.frequency] / 12) if quote else cost.payment
        monthly = Monthly(
            **cost.model_dump(include={"property_tax", "heat", "condo_fee"}),
            payment=payment if rated or not cost.loan else None,
            insurance=None if premium is None else cents(cents(premium) / 12),
        )
        statement = Statement(
            **cost.model_dump(include={"down_payment", "premium_tax", "ontario_tax", "toronto_tax"}),
            **cost.model_dump(include={"toronto_fee", "non_canadian_tax"}),
            **self._extras(quote),
            ontario_rebate=0 - cost.ontario_rebate,
            toronto_rebate=0 - cost.toronto_rebate,
            closing_costs=self._usual_costs(),
            credit=0 - (details.credit or 0),
        )
        total = sum(cents(amount) for _, amount in statement)
        money = Money(
            **cost.model_dump(include={"loan", "insurance_premium", "land_transfer_tax", "amortization_years"}),
            mortgage_rate=cost.mortgage_rate if rated else None,
            statement=statement,
            cash_to_close=total,
            deposit=details.deposit,
            cash_to_bring=total - cents(details.deposit or 0),
            cash_left=cost.funds and cents(cost.funds.usable) + cents(cost.funds.reserve) - total,
            monthly=monthly,
            monthly_cost=None if monthly.payment is None else sum(cents(amount or 0) for _, amount in monthly),
            ceiling=cost.highest.price if cost.highest and rated else None,
            assumed={key: words for key, words in cost.assumed.items() if rated or key != "mortgage_rate"},
            missing=self._missing(monthly, cost),
        )
        return money.model_copy(update={"risks": (*_of_the_loan(cost), *self._of_the_cash(money, cost, repairs))})

    def _usual_costs(self) -> Decimal:
        return cents(given(self.profile.closing_costs, self.defaults.closing_costs))

    def _extras(self, quote: RankedQuote | None) -> dict[str, Decimal]:
        return {
            "lender_fees": cents(quote.terms.fees) if quote else ZERO,
            "tax_adjustment": tax_adjustment(self.details) or ZERO,
            "condo_adjustment": condo_adjustment(self.details) or ZERO,
        }

    def _missing(self, monthly: Monthly, cost: Cost) -> tuple[MissingFact, ...]:
        details = self.details
        lacking: dict[MissingFact, bool] = {
            "mortgage_rate": monthly.payment is None,
            "insurance": monthly.insurance is None,
            "deposit": details.deposit is None,
            "tax_adjustment": tax_adjustment(details) is None,
            "condo_adjustment": is_condo(details, self.profile) and condo_adjustment(details) is None,
            "income": self.profile.income is None,
            "cash": cost.funds is None,
        }
        return tuple(name for name, absent in lacking.items() if absent)

    def _of_the_cash(self, money: Money, cost: Cost, repairs: float) -> Iterator[Risk]:
        if cost.funds is None or money.cash_left is None:
            return
        if (short := cents(money.cash_to_close) - cents(cost.funds.usable)) > 0:
            yield risk("money", "cash_short", amount=float(short))
        elif repairs > money.cash_left:
            yield risk("money", "repairs_beyond_cash", amount=repairs - money.cash_left)
        elif money.cash_left < (cost.readiness.reserve_advised or 0):
            yield risk("money", "thin_reserve", amount=money.cash_left)


def _of_the_loan(cost: Cost) -> Iterator[Risk]:
    """With no rate known the stress test is at its floor, where a failure is certain."""
    failed = {condition.name: condition for condition in cost.financing.conditions if not condition.met}
    if "minimum_down" in failed:
        yield risk("money", "minimum_down", amount=cost.minimum_down_payment)
    if "insured_amortization" in failed:
        yield risk("money", "insured_amortization", amount=float(failed["insured_amortization"].threshold))
    if cost.financing.stress_test == "failed":
        yield risk("money", "stress_test")
