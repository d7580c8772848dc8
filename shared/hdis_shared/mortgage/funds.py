"""How much of a household's money can go into a purchase, and what the Home Buyers' Plan asks back."""

from datetime import date
from decimal import Decimal

from hdis_shared.base.money import ZERO, cents
from hdis_shared.buyers.profile import Profile
from hdis_shared.model.household import Funds, HomeToSell, Repayment
from hdis_shared.mortgage.rules import HomeBuyersPlan, MortgageRules, first_day, rules_on


def may_use_programmes(profile: Profile) -> bool:
    """Both are closed to someone who lives in a home that they own. Anyone else is taken at their word."""
    return not profile.owns or profile.any_first_time


def _withdrawable(profile: Profile, rule: HomeBuyersPlan) -> Decimal:
    """The limit is each person's, on their own RRSP. Money that is not said to be split is taken to be in one."""
    if profile.rrsps:
        return sum((min(cents(held), rule.limit) for held in profile.rrsps), ZERO)
    return rule.limit * (profile.people if rule.pooled else 1)


def funds_of(profile: Profile, sale: HomeToSell | None, rules: MortgageRules) -> Funds | None:
    if profile.cash is None and sale is None:
        return None
    savings = cents(profile.cash or 0)
    in_fhsa = min(cents(profile.fhsa or 0), savings)  # a what-if can lower the cash alone
    in_rrsp = min(cents(profile.rrsp or 0), savings - in_fhsa)
    fhsa = rrsp = ZERO
    if may_use_programmes(profile):
        fhsa, rrsp = in_fhsa, min(in_rrsp, _withdrawable(profile, rules.home_buyers_plan))
    locked = in_fhsa - fhsa + in_rrsp - rrsp
    proceeds, reserve = cents(sale.proceeds if sale else 0), cents(profile.cash_reserve or 0)
    return Funds(
        savings=float(savings),
        fhsa=float(fhsa),
        rrsp=float(rrsp),
        locked=float(locked),
        proceeds=float(proceeds),
        reserve=float(reserve),
        usable=float(savings - locked + proceeds - reserve),
    )


def repayment(withdrawn: float, day: date) -> Repayment:
    rule = rules_on(max(day, first_day())).home_buyers_plan
    return Repayment(
        withdrawn=withdrawn,
        year=day.year,
        yearly=float(cents(cents(withdrawn) / rule.repay_years)),
        first_year=day.year + rule.first_repayment_after,
        years=rule.repay_years,
    )


def fhsa_holders(profile: Profile) -> int:
    return max(1, round(profile.people * (profile.first_time_share or 1)))


def fhsa_room(profile: Profile, rules: MortgageRules) -> float:
    """A year's, for the buyers who are or may be first-timers. What an account holds stands in for what was put in."""
    ruled_out = profile.first_time_buyer is False or profile.first_time_share == 0
    if not may_use_programmes(profile) or (ruled_out and not (profile.any_first_time or profile.fhsa)):
        return 0.0
    people = fhsa_holders(profile)
    left = rules.fhsa.lifetime * people - cents(profile.fhsa or 0)
    return float(max(ZERO, min(rules.fhsa.yearly * people, left)))
