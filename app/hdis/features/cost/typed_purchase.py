"""A purchase from what someone typed, over their profile, over the market's figures."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import TypeVar

from hdis.features.call.decide import Request
from hdis.home import Home
from hdis.pipeline import Pipeline
from hdis_shared.base.errors import FieldError, NotEnoughDataError, UserError, quoted
from hdis_shared.base.money import given, show
from hdis_shared.buyers.files import load_buyer
from hdis_shared.buyers.parsing import parse_down, with_values
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.mortgage.costs import longest_insured_years, minimum_down
from hdis_shared.mortgage.plan import going_of
from hdis_shared.mortgage.pricing import Going, Priced
from hdis_shared.mortgage.rules import Rules
from hdis_shared.rulebook.buyer_view import for_buyer

T = TypeVar("T")

Market = Callable[[Profile], Going | None]  # the figures for such a buyer; None if too few are stored


class Typed:
    """Values by field, read one at a time so that every mistake can be reported at once."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self.values = {name: value for name, value in values.items() if value is not None and str(value).strip()}
        self.mistakes: dict[str, str] = {}

    def take(self, name: str, read: Callable[[object], T]) -> T | None:
        try:
            return read(self.values.pop(name)) if name in self.values else None
        except UserError as error:
            self.mistakes[name] = str(error)
            return None

    def purchase(self, profile: Profile, market: Market, *, rate: float | None = None) -> tuple[Profile, Going]:
        """What is left is read as changes to `profile`. `rate` stands in if neither it nor the market has one."""
        down = self.values.pop("down_payment", None)
        try:
            profile = with_values(profile, self.values | ({} if down is None else {"down_payment": None}))
        except FieldError as error:
            raise FieldError(error.by_field | self.mistakes) from error
        going = market(profile)
        price = given(profile.price, going.price if going else None)
        rate = given(profile.mortgage_rate, going.rate if going else rate)
        for key, value, example in (("price", price, "650000"), ("mortgage_rate", rate, "4.5")):
            if value is None:
                self.mistakes[key] = f"Give yours, like {example}. No market figure is stored to stand in for it."
        if down is not None and price is not None:
            self.values = {"down_payment": down}
            amount = self.take("down_payment", lambda value: _down(value, price))
            profile = profile.model_copy(update={"down_payment": amount})
        if self.mistakes or price is None or rate is None:
            raise FieldError(self.mistakes)
        return profile, going or Going(price, rate)


def _down(value: object, price: float) -> float:
    """An amount under the minimum is let through, so that it is answered with the minimum."""
    amount = parse_down(value, price)
    if amount < 0:
        raise UserError(f"{quoted(value)} is below zero. Give dollars, or a share like 20%.")
    if amount > price:
        raise UserError(f"The down payment is more than the price. Give at most {show(price)}.")
    if 0 < amount <= 100:
        share = amount if amount >= 1 else 100 * amount
        raise UserError(f"{show(amount)} looks too small. For {share:g} percent, write {share:g}%.")
    return amount


def whose(home: Home, request: Request) -> Buyer:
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


def stored_market(home: Home, request: Request, needs: Sequence[str]) -> Market:
    """Someone who names no profile, and types every key in `needs`, needs no store at all."""

    def market(profile: Profile) -> Going | None:
        if not (request.buyer or request.profile) and all(getattr(profile, key) is not None for key in needs):
            return None
        basis = home.basis(as_of=request.as_of)
        return market_figures(home.pipeline(basis), basis.day, profile)

    return market


def refuse_if_forbidden(priced: Priced, rules: Rules, day: date) -> None:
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
            f"Shorten it, or put {rules.down_payment.uninsured_share:.0%} down.{longer * (rule.long_years > longest)}"
        )
        raise FieldError({"amortization_years": why})
