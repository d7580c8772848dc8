"""A profile's purchase: its own numbers, the market's and the policy's where it is silent, and what they cost."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import ROUND_CEILING
from typing import NamedTuple, TypeVar

from hdis_shared.buyers.profile import Profile
from hdis_shared.model.purchase import Financing, Purchase
from hdis_shared.model.signals import Signals
from hdis_shared.mortgage.costs import Closing, Deal, close, largest_down, minimum_down
from hdis_shared.mortgage.financing import Bills, Means, check_financing, debt_service, monthly_payment
from hdis_shared.mortgage.money import cents, exact, show
from hdis_shared.mortgage.rules import Rules, first_day, rules_on
from hdis_shared.policy.schema import BuyerDefaults, Policy
from hdis_shared.wording.formats import dollars

T = TypeVar("T")


class Going(NamedTuple):
    """The market's figures."""

    price: float
    rate: float
    rent: float | None = None


@dataclass(frozen=True)
class Quote:
    deal: Deal
    closing: Closing
    rate: float
    bills: Bills
    financing: Financing
    assumed: dict[str, str]


def given(value: T | None, default: T) -> T:
    return default if value is None else value


def quote(profile: Profile, going: Going, rules: Rules, defaults: BuyerDefaults) -> Quote:
    """Never an error: what the buyer cannot afford, or the rules forbid, is a failed condition."""
    deal = _deal(profile, going, rules, defaults)
    rate = given(profile.mortgage_rate, going.rate)
    bills = Bills(
        property_tax=cents(given(profile.property_tax, float(deal.price) * defaults.property_tax_share) / 12),
        heat=cents(given(profile.heat, defaults.heat)),
        condo_fee=cents(given(profile.condo_fee, defaults.condo_fee[profile.segment])),
    )
    closing = close(deal, rules)
    means = Means(profile.cash, profile.income, given(profile.monthly_debts, 0.0))
    financing = check_financing(deal, closing, rate, bills, means, rules)
    return Quote(deal, closing, rate, bills, financing, _silent(profile, _deal_words(profile, deal, rate, bills)))


def _deal(profile: Profile, going: Going, rules: Rules, defaults: BuyerDefaults) -> Deal:
    price = cents(given(profile.price, going.price))
    usual = max(cents(price * exact(defaults.down_share), ROUND_CEILING), minimum_down(price, rules))
    deal = Deal(
        price=price,
        down=usual if profile.down_payment is None else min(cents(profile.down_payment), price),
        years=given(profile.amortization_years, defaults.amortization_years),
        other_costs=cents(given(profile.closing_costs, defaults.closing_costs)),
        in_toronto=given(profile.in_toronto, profile.area == "toronto"),
        first_time=bool(profile.first_time_buyer),
        new_home=profile.new_home,
    )
    if profile.down_payment is None and profile.cash is not None:
        return replace(deal, down=largest_down(deal, cents(profile.cash), rules))
    return deal


def _deal_words(profile: Profile, deal: Deal, rate: float, bills: Bills) -> dict[str, str]:
    words = {
        "price": f"the benchmark price, {dollars(float(deal.price))}",
        "down_payment": f"{dollars(float(deal.down))} down, {deal.down / deal.price:.1%} of the price",
        "mortgage_rate": f"the market's mortgage rate, {rate:.2f}%",
        "amortization_years": f"{deal.years} years to repay",
        "property_tax": f"property tax of {dollars(float(12 * bills.property_tax))} a year",
        "heat": f"heat at {show(bills.heat)} a month",
        "condo_fee": f"a condo fee of {show(bills.condo_fee)} a month" if bills.condo_fee else "no condo fee",
        "closing_costs": f"{show(deal.other_costs)} of other closing costs",
        "in_toronto": f"{'inside' if deal.in_toronto else 'outside'} the City of Toronto, for land transfer tax",
        "first_time_buyer": "no first-time buyer's rebate",
    }
    return words if profile.income is None else words | {"monthly_debts": "no other debts"}


def _silent(profile: Profile, words: dict[str, str]) -> dict[str, str]:
    return {key: text for key, text in words.items() if getattr(profile, key) is None}


def _buyer_words(going: Going, defaults: BuyerDefaults) -> dict[str, str]:
    return {
        "rent": "no rent, since none is known" if going.rent is None else f"market rent, {dollars(going.rent)} a month",
        "horizon_years": f"a stay of {defaults.horizon_years} years",
        "risk_tolerance_pct": f"a fall of {defaults.risk_tolerance_pct:g}% is bearable",
        "loss_aversion": f"loss aversion of {defaults.loss_aversion:g} out of 3",
        "fomo_sensitivity": f"fear of missing out of {defaults.fomo_sensitivity:g} out of 3",
    }


def plan_purchase(profile: Profile, signals: Signals, as_of: date, policy: Policy) -> Purchase:
    going = Going(signals.momentum.price, signals.rates.mortgage_rate, signals.affordability.rent)
    defaults = policy.buyer
    # A backtest may start before the rules on record. Its months are still judged, and say what stood in.
    rules = rules_on(max(as_of, first_day()))
    early = {"rules": f"the mortgage rules of {first_day()}, the oldest on record"} if as_of < first_day() else {}
    offer = quote(profile, going, rules, defaults)
    payment = monthly_payment(offer.closing.loan, offer.rate, offer.deal.years)
    return Purchase(
        price=float(offer.deal.price),
        down_payment=float(offer.deal.down),
        loan=float(offer.closing.loan),
        mortgage_rate=offer.rate,
        amortization_years=offer.deal.years,
        payment=float(payment),
        monthly_cost=float(payment + offer.bills.total),
        cash_to_close=float(offer.closing.cash_to_close),
        rent=given(profile.rent, going.rent),
        contract_gds=None if profile.income is None else debt_service(payment, offer.bills, profile.income, rules),
        financing=offer.financing,
        horizon_years=given(profile.horizon_years, defaults.horizon_years),
        risk_tolerance_pct=given(profile.risk_tolerance_pct, defaults.risk_tolerance_pct),
        risk_model=profile.risk_model,
        loss_aversion=given(profile.loss_aversion, defaults.loss_aversion),
        fomo_sensitivity=given(profile.fomo_sensitivity, defaults.fomo_sensitivity),
        assumed=offer.assumed | _silent(profile, _buyer_words(going, defaults)) | early,
    )
