"""Any buyer's assessment on the sample market."""

from datetime import date
from functools import cache

from hdis.pipeline import assess_buyer
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.policy.loading import default_policy
from tests.support.markets import sample_pipeline

POLICY = default_policy()
BOTTOM = date(2025, 4, 20)  # every market guard passes
FALLING = date(2023, 8, 20)


@cache
def market(as_of=BOTTOM, rules=2):
    return sample_pipeline(rules).market("gta", as_of)


def assess(as_of=BOTTOM, *, brief=False, policy=POLICY, **profile):
    return assess_buyer(market(as_of, policy.rules), Buyer(profile=Profile(**profile)), policy, brief=brief)
