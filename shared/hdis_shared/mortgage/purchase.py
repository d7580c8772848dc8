from datetime import date

from hdis_shared.buyers.profile import Profile
from hdis_shared.model.purchase import Purchase
from hdis_shared.model.signals import Signals
from hdis_shared.mortgage.plan import purchase_at
from hdis_shared.mortgage.pricing import Going
from hdis_shared.policy.schema import Policy


def plan_purchase(profile: Profile, signals: Signals, as_of: date, policy: Policy) -> Purchase:
    going = Going(signals.momentum.price, signals.rates.mortgage_rate, signals.affordability.rent)
    return purchase_at(profile, going, as_of, policy)
