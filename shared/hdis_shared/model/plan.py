"""The purchase step: what this buyer would buy and pay. It is the first of a buyer's steps."""

from hdis_shared.model.assessment import Assessment
from hdis_shared.mortgage.plan import purchase_of
from hdis_shared.policy.schema import Policy


def plan(assessment: Assessment, policy: Policy) -> Assessment:
    return assessment.write("purchase", lambda state: purchase_of(state, policy))
