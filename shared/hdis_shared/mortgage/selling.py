"""A home to sell: what the sale leaves, and what staying would cost."""

from decimal import Decimal

from hdis_shared.base.money import ZERO, cents, exact, given
from hdis_shared.buyers.profile import Profile
from hdis_shared.model.household import HomeToSell
from hdis_shared.mortgage.payments import Floats, amortize
from hdis_shared.mortgage.penalty import fixed_penalty, months_of_interest
from hdis_shared.mortgage.rules import MortgageRules
from hdis_shared.policy.schema import BuyerDefaults

_ALWAYS = 1_200  # months


def sale_of(profile: Profile, new_rate: float, rules: MortgageRules, defaults: BuyerDefaults) -> HomeToSell | None:
    """The mortgage is taken to be broken, which is the cautious side. `new_rate` stands in for the lender's own."""
    if profile.current_home_value is None:
        return None
    rule, value, owed = rules.selling, cents(profile.current_home_value), cents(profile.current_mortgage or 0)
    share = rule.commission
    if profile.selling_cost_pct is not None:
        share = exact(profile.selling_cost_pct) / 100 / (1 + rule.hst)
    commission = cents(value * share)
    tax, legal = cents(commission * rule.hst), rule.legal + (rule.discharge if owed else ZERO)
    rate, months_left = given(profile.current_rate, new_rate), profile.current_months_left
    penalty = (
        months_of_interest(owed, rate, rules)
        if months_left is None or (profile.current_variable and months_left)
        else fixed_penalty(owed, rate, new_rate, months_left, rules)
    )
    years = given(profile.amortization_years, defaults.amortization_years)
    paid, balance = keep_paying(float(owed), rate, months_left, new_rate, years, 12)
    return HomeToSell(
        value=float(value),
        commission=float(commission),
        commission_tax=float(tax),
        legal=float(legal),
        mortgage=float(owed),
        rate=rate,
        months_left=months_left,
        penalty=float(penalty),
        proceeds=float(value - commission - tax - legal - owed - penalty),
        interest=round((float(paid.sum()) + balance - float(owed)) / 12, 2) + 0.0,
        bills=float(_bills(profile, value, defaults)),
    )


def keep_paying(
    owed: float, rate: float, months_left: int | None, renewal_rate: float, years: int, months: int
) -> tuple[Floats, float]:
    """The payments and last balance of an owner who stays. A term of unknown length is taken to have a year left."""
    return amortize(owed, years, months, [(given(months_left, 12), rate), (_ALWAYS, renewal_rate)])


def _bills(profile: Profile, value: Decimal, defaults: BuyerDefaults) -> Decimal:
    fee = defaults.condo_fee[profile.current_segment or profile.segment]
    return cents(given(profile.current_bills, float(value) * defaults.property_tax_share / 12 + defaults.heat + fee))
