"""A purchase's cost line by line, for a buyer who has a price and a rate. It needs no market data."""

from dataclasses import asdict
from datetime import date

from hdis_shared.buyers.profile import Profile
from hdis_shared.model.household import Ceiling
from hdis_shared.mortgage.assumption_words import assumed_for_purchase
from hdis_shared.mortgage.cost_report import Cost
from hdis_shared.mortgage.costs import minimum_down
from hdis_shared.mortgage.moving import Overlap
from hdis_shared.mortgage.pricing import Going, Pricer
from hdis_shared.mortgage.readiness import ceiling, readiness
from hdis_shared.mortgage.rules import rules_on
from hdis_shared.policy.schema import BuyerDefaults


def cost_of(profile: Profile, going: Going, day: date, defaults: BuyerDefaults, overlap: Overlap | None = None) -> Cost:
    """The profile's own price and rate come before `going`'s. What cannot be financed is a failed condition."""
    pricer = Pricer(profile, going, rules_on(day), defaults)
    priced = pricer.as_planned()
    ready = readiness(pricer, priced, day, overlap)
    return Cost.model_validate(
        {
            **asdict(priced.closing),
            **asdict(priced.bills),
            "as_of": day,
            "price": priced.deal.price,
            "down_payment": priced.deal.down,
            "minimum_down_payment": minimum_down(priced.deal.price, pricer.rules),
            "mortgage_rate": priced.rate,
            "amortization_years": priced.deal.years,
            "payment": priced.payment,
            "monthly_cost": priced.monthly_cost,
            "rebate_share": priced.deal.rebate_share,
            "closing_costs": priced.deal.other_costs,
            "financing": priced.financing,
            "highest": ready.highest,
            "funds": priced.funds,
            "sale": priced.sale,
            "readiness": ready,
            "assumed": assumed_for_purchase(profile, going, priced),
            "rules": dict(pricer.rules),
        }
    )


def highest_price(profile: Profile, rate: float, day: date, defaults: BuyerDefaults) -> Ceiling | None:
    """The profile's own rate comes before `rate`. None without an income, or if no price passes."""
    return ceiling(Pricer(profile, Going(price=0, rate=rate), rules_on(day), defaults))
