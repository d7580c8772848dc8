"""The full cost of one purchase, and the highest price its buyer qualifies for."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import asdict
from datetime import date

from hdis_shared.base.errors import UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.buyers.parsing import parse_down, with_values
from hdis_shared.buyers.profile import MOST, Profile
from hdis_shared.model.purchase import Financing
from hdis_shared.mortgage.costs import longest_insured_years, minimum_down
from hdis_shared.mortgage.financing import monthly_payment
from hdis_shared.mortgage.money import show
from hdis_shared.mortgage.purchase import Going, Quote, quote
from hdis_shared.mortgage.rules import Dated, Rules, rules_on
from hdis_shared.policy.schema import BuyerDefaults


class Ceiling(Frozen):
    price: float
    down_payment: float
    limited_by: tuple[str, ...]  # the conditions that fail a dollar higher


class Cost(Frozen):
    """In dollars, to the cent. The payment and the bills are a month's."""

    as_of: date
    price: float
    down_payment: float
    minimum_down_payment: float
    mortgage_rate: float
    amortization_years: int
    insurance_premium: float
    loan: float
    payment: float
    property_tax: float
    heat: float
    condo_fee: float
    monthly_cost: float
    premium_tax: float
    ontario_tax: float
    ontario_rebate: float
    toronto_tax: float
    toronto_rebate: float
    land_transfer_tax: float
    closing_costs: float
    cash_to_close: float
    financing: Financing
    highest: Ceiling | None  # None without an income, or if no price passes
    assumed: dict[str, str]
    rules: dict[str, Dated]


def read_flags(profile: Profile, typed: Mapping[str, object]) -> Profile:
    profile = with_values(profile, {key: value for key, value in typed.items() if key != "down_payment"})
    if "down_payment" not in typed or profile.price is None:
        return profile
    # Any amount is let through, so that one that is too small is refused with the minimum.
    return profile.model_copy(update={"down_payment": parse_down(typed["down_payment"], profile.price)})


def work_out(profile: Profile, as_of: date, defaults: BuyerDefaults) -> Cost:
    if profile.price is None or profile.mortgage_rate is None:
        missing = {"--price 650000": profile.price, "--rate 4.5": profile.mortgage_rate}
        example = " ".join(flag for flag, value in missing.items() if value is None)
        raise UserError(f"A cost needs a price and a rate. Add yours, like this: {example}")
    if not profile.down_fits:
        raise UserError(f"The down payment is more than the price. Give at most {show(profile.price)}.")
    rules, going = rules_on(as_of), Going(profile.price, profile.mortgage_rate)
    offer = quote(profile, going, rules, defaults)
    _refuse_if_forbidden(offer, rules, as_of)
    deal, payment = offer.deal, monthly_payment(offer.closing.loan, offer.rate, offer.deal.years)
    return Cost.model_validate(
        {
            **asdict(offer.closing),
            **asdict(offer.bills),
            "as_of": as_of,
            "price": deal.price,
            "down_payment": deal.down,
            "minimum_down_payment": minimum_down(deal.price, rules),
            "mortgage_rate": offer.rate,
            "amortization_years": deal.years,
            "payment": payment,
            "monthly_cost": payment + offer.bills.total,
            "closing_costs": deal.other_costs,
            "financing": offer.financing,
            "highest": None if profile.income is None else highest_price(profile, going, rules, defaults),
            "assumed": offer.assumed,
            "rules": dict(rules),
        }
    )


def _refuse_if_forbidden(offer: Quote, rules: Rules, as_of: date) -> None:
    deal = offer.deal
    if deal.down < (least := minimum_down(deal.price, rules)):
        share = f" For {deal.down:.0f} percent, write {deal.down:.0f}%." if 1 <= deal.down <= 100 else ""
        raise UserError(
            f"The minimum down payment on {show(deal.price)} is {show(least)} under the rules of {as_of}, "
            f"and {show(deal.down)} is less. Put more down or lower the price.{share}"
        )
    if offer.financing.terms == "failed":
        rule, longest = rules.insured_amortization, longest_insured_years(deal, rules)
        both = (
            "--first-time and --new-home"
            if rule.long_for == "first_time_and_new_home"
            else "--first-time or --new-home"
        )
        longer = f" With {both}, {rule.long_years} years are allowed." if rule.long_years > longest else ""
        raise UserError(
            f"Under the rules of {as_of}, this insured loan can run {longest} years at most, not {deal.years}. "
            f"Shorten it, or put {rules.down_payment.uninsured_share:.0%} down.{longer}"
        )


def highest_price(profile: Profile, going: Going, rules: Rules, defaults: BuyerDefaults) -> Ceiling | None:
    """To the dollar. All the cash goes in; with none stated, the down payment stays as given, or at its usual share."""
    if profile.cash is not None:
        profile = profile.model_copy(update={"down_payment": None})
        defaults = defaults.model_copy(update={"down_share": 1.0})

    def at(price: int) -> Quote:
        return quote(profile.model_copy(update={"price": price}), going, rules, defaults)

    most = bisect_left(range(1, MOST + 1), True, key=lambda price: not at(price).financing.passed)
    if not most:
        return None
    limits = tuple(condition.name for condition in at(most + 1).financing.conditions if not condition.met)
    return Ceiling(price=most, down_payment=float(at(most).deal.down), limited_by=limits)
