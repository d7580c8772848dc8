"""A profile's purchase, priced: its own numbers, and the market's and the policy's where it is silent."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, Decimal
from typing import NamedTuple

from hdis_shared.base.money import ZERO, cents, exact, given
from hdis_shared.buyers.profile import Profile
from hdis_shared.data.place_figures import Local
from hdis_shared.model.household import Funds, HomeToSell, ReserveSpent
from hdis_shared.model.purchase import Financing
from hdis_shared.mortgage.costs import Closing, Deal, close, is_insured, largest_down, minimum_down, uninsured_down
from hdis_shared.mortgage.financing import Bills, Means, check_financing, monthly_payment
from hdis_shared.mortgage.funds import funds_of
from hdis_shared.mortgage.rules import MortgageRules
from hdis_shared.mortgage.selling import sale_of
from hdis_shared.policy.schema import BuyerDefaults

RESERVE_MONTHS = 3  # of owning costs


class Going(NamedTuple):
    """The market's figures."""

    price: float
    rate: float
    rent: float | None = None
    rate_period: str | None = None  # the month or day of the rate, when it is the newest that is out
    local: Local | None = None  # when the price is a place's, and not the benchmark


@dataclass(frozen=True)
class Priced:
    deal: Deal
    closing: Closing
    rate: float
    bills: Bills
    financing: Financing
    funds: Funds | None
    sale: HomeToSell | None
    reserve_spent_on: ReserveSpent | None = None

    @property
    def left(self) -> Decimal | None:
        """The cash after closing, with any reserve that the buyer named. Below zero if it falls short."""
        if self.funds is None:
            return None
        return cents(self.funds.usable) + cents(self.funds.reserve) - self.closing.cash_to_close

    @property
    def payment(self) -> Decimal:
        return monthly_payment(self.closing.loan, self.rate, self.deal.years)

    @property
    def monthly_cost(self) -> Decimal:
        return self.payment + self.bills.total


class Pricer:
    """One household on one day, at any price. What it cannot afford, or the rules forbid, is a failed condition."""

    def __init__(self, profile: Profile, going: Going, rules: MortgageRules, defaults: BuyerDefaults) -> None:
        self.profile, self.going, self.defaults = profile, going, defaults
        self.rules = rules = rules.of_edition(defaults.edition)
        self.rate = given(profile.mortgage_rate, going.rate)
        self.sale = sale_of(profile, self.rate, rules, defaults)
        self.funds = funds_of(profile, self.sale, rules)
        self.keeps_reserve = profile.cash_reserve is None and defaults.edition > 1

    def as_planned(self) -> Priced:
        price = given(self.profile.price, self.going.price)
        return self.at(price, self.profile.down_at(price))

    def at(self, price: float, down: float | None) -> Priced:
        """With no `down`: the usual share or all that a sale brings, or as much of that as the cash allows."""
        if down is not None:
            return self._priced(self._deal(cents(price), cents(down)))
        usual = cents(cents(price) * exact(self.defaults.down_share), ROUND_CEILING)
        proceeds = cents(self.sale.proceeds if self.sale else 0)
        most = max(usual, minimum_down(cents(price), self.rules), proceeds)
        return self._keeping_reserve(self._within_funds(cents(price), most))

    def all_in(self, price: float) -> Priced:
        """With all the cash put down. If the cash is not known, as planned."""
        if self.funds is None:
            return self.at(price, self.profile.down_at(price))
        return self._within_funds(cents(price), cents(price))

    def _keeping_reserve(self, spending: Priced) -> Priced:
        """Put less down, to keep some months' costs back. Never at the price of insurance, or of the lender's yes."""
        if not self.keeps_reserve or spending.financing.cash != "passed":
            return spending
        deal, priced = spending.deal, spending
        insured = is_insured(deal, self.rules)
        least = (minimum_down if insured else uninsured_down)(deal.price, self.rules)
        while (short := RESERVE_MONTHS * priced.monthly_cost - (priced.left or ZERO)) > 0:
            if priced.deal.down <= least:
                priced = replace(priced, reserve_spent_on="minimum" if insured else "uninsured")
                break
            priced = self._priced(replace(deal, down=max(least, cents(math.floor(priced.deal.down - short)))))
        if spending.financing.passed and not priced.financing.passed:
            downs = range(math.ceil(priced.deal.down), math.ceil(deal.down))
            place = bisect_left(downs, True, key=lambda down: self.at(float(deal.price), down).financing.passed)
            priced = self.at(float(deal.price), downs[place]) if place < len(downs) else spending
            return replace(priced, reserve_spent_on="qualifying")
        return priced

    def _within_funds(self, price: Decimal, most: Decimal) -> Priced:
        deal = self._deal(price, most)
        if self.funds:
            deal = replace(deal, down=largest_down(deal, cents(self.funds.usable), self.rules))
        return self._priced(deal)

    def _deal(self, price: Decimal, down: Decimal) -> Deal:
        profile = self.profile
        return Deal(
            price=price,
            down=min(down, price),
            years=given(profile.amortization_years, self.defaults.amortization_years),
            other_costs=cents(given(profile.closing_costs, self.defaults.closing_costs)),
            in_toronto=profile.pays_toronto_tax,
            first_time=profile.any_first_time,
            new_home=profile.new_home,
            rebate_share=exact(profile.rebate_share),
            non_canadian=bool(profile.non_canadian),
            ported=cents(profile.current_mortgage or 0) if profile.current_insured else ZERO,
        )

    def _priced(self, deal: Deal) -> Priced:
        profile, defaults = self.profile, self.defaults
        usual_fee = (
            0.0 if profile.home_type == "row" else defaults.condo_fee[profile.segment]
        )  # a row house is freehold
        bills = Bills(
            property_tax=cents(given(profile.property_tax, float(deal.price) * defaults.property_tax_share) / 12),
            heat=cents(given(profile.heat, defaults.heat)),
            condo_fee=cents(given(profile.condo_fee, usual_fee)),
        )
        closing = close(deal, self.rules)
        means = Means(self.funds.usable if self.funds else None, profile.income, given(profile.monthly_debts, 0.0))
        financing = check_financing(deal, closing, self.rate, bills, means, self.rules)
        return Priced(deal, closing, self.rate, bills, financing, self.funds, self.sale)
