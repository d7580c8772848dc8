"""The full cost of one purchase, and the highest price its buyer qualifies for."""

from collections.abc import Mapping
from datetime import date

from hdis_shared.base.errors import UserError
from hdis_shared.buyers.parsing import parse_down, with_values
from hdis_shared.buyers.profile import Profile
from hdis_shared.model.cost import Cost
from hdis_shared.mortgage.costs import longest_insured_years, minimum_down
from hdis_shared.mortgage.money import show
from hdis_shared.mortgage.pricing import Going, Priced, Pricer
from hdis_shared.mortgage.rules import Rules, rules_on
from hdis_shared.mortgage.statement import cost_of
from hdis_shared.policy.schema import BuyerDefaults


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
    _refuse_if_forbidden(Pricer(profile, going, rules, defaults).as_planned(), rules, as_of)
    return cost_of(profile, going, as_of, defaults)


def _refuse_if_forbidden(offer: Priced, rules: Rules, as_of: date) -> None:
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
