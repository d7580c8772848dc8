"""A purchase from what someone typed, over their profile, over the market's figures."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from hdis.features.call.decide import DecisionRequest
from hdis.home import Home
from hdis.pipeline import Pipeline
from hdis_shared.base.errors import FieldError, NotEnoughDataError
from hdis_shared.base.money import given, show
from hdis_shared.buyers.files import load_buyer
from hdis_shared.buyers.keys import KEYS
from hdis_shared.buyers.parsing import with_values
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.forms.reading import Fields, try_values
from hdis_shared.mortgage.costs import longest_insured_years, minimum_down
from hdis_shared.mortgage.plan import going_of
from hdis_shared.mortgage.pricing import Going, Priced
from hdis_shared.mortgage.rules import MortgageRules
from hdis_shared.rulebook.buyer_view import for_buyer

GoingFor = Callable[[Profile], Going | None]  # the figures for such a buyer; None if too few are stored


def read_purchase(profile: Profile, typed: Mapping[str, object], options: Fields) -> tuple[Profile, dict[str, Any]]:
    """`profile` with what was typed over it, and the values of `options`, which no profile holds."""
    typed = {key: value for key, value in typed.items() if value is not None and str(value).strip()}
    values, mistakes = try_values(options, {key: typed.pop(key, None) for key in options})
    try:
        tried = with_values(profile, typed)
        # A fee or a tax that was saved for one kind of home is not charged to another.
        other = profile.for_kind(tried.segment, tried.home_type)
        profile = tried if other == profile else with_values(other, typed)
    except FieldError as error:
        mistakes = error.by_field | mistakes
    if mistakes:
        raise FieldError(mistakes)
    return profile, values


def going_for(profile: Profile, market: GoingFor, *, rate: float | None = None) -> Going:
    """`rate` stands in if neither the profile nor the market has one."""
    going = market(profile)
    price = given(profile.price, going.price if going else None)
    rate = given(profile.mortgage_rate, going.rate if going else rate)
    if price is None or rate is None:
        missing = (key for key, value in (("price", price), ("mortgage_rate", rate)) if value is None)
        why = "Give yours, like {}. No market figure is stored to stand in for it."
        raise FieldError({key: why.format(KEYS[key].example) for key in missing})
    if (profile.down_at(price) or 0) > price:
        raise FieldError({"down_payment": f"The down payment is more than the price. Give at most {show(price)}."})
    return going or Going(price, rate)


def whose(home: Home, request: DecisionRequest) -> Buyer:
    """A profile is read only when it is named."""
    if request.profile:
        return load_buyer(request.profile)
    return home.buyer(request.buyer) if request.buyer else Buyer()


def market_figures(pipeline: Pipeline, day: date, profile: Profile) -> Going | None:
    """What a decision on `day` would assume for this buyer."""
    buyer = pipeline.place(Buyer(profile=profile), day)
    with suppress(NotEnoughDataError):
        return going_of(for_buyer(pipeline.brief_market(buyer, day), buyer, pipeline.policy, brief=True))
    return None


def stored_market(home: Home, request: DecisionRequest, needs: Sequence[str]) -> GoingFor:
    """Someone who names no profile, and types every key in `needs`, needs no store at all."""

    def market(profile: Profile) -> Going | None:
        if not (request.buyer or request.profile) and all(getattr(profile, key) is not None for key in needs):
            return None
        basis = home.basis(as_of=request.as_of)
        return market_figures(home.pipeline(basis), basis.day, profile)

    return market


def refuse_if_forbidden(priced: Priced, rules: MortgageRules, day: date) -> None:
    deal = priced.deal
    if deal.down < (least := minimum_down(deal.price, rules)):
        why = (
            f"The minimum down payment on {show(deal.price)} is {show(least)} under the rules of {day}, "
            f"and {show(deal.down)} is less. Put more down or lower the price."
        )
        raise FieldError({"down_payment": why})
    if priced.financing.terms == "failed":
        rule, longest = rules.insured_amortization, longest_insured_years(deal, rules)
        who = "of" if rule.long_for == "first_time_and_new_home" else "or"
        longer = f" For a first-time buyer {who} a new home, {rule.long_years} years are allowed."
        why = (
            f"Under the rules of {day}, this insured loan can run {longest} years at most, not {deal.years}. "
            f"Shorten it, or put {rules.down_payment.uninsured_share:.0%} down."
            + (longer if rule.long_years > longest else "")
        )
        raise FieldError({"amortization_years": why})
