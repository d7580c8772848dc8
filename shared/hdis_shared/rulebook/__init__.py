"""Where the policies judge differently. A step asks its rulebook, and never which policy is in force.

How they measure the market differently is in `hdis_services.signal.measures`.
"""

from hdis_shared.policy.schema import Policy, RulebookNumber
from hdis_shared.rulebook.base import Rulebook
from hdis_shared.rulebook.policy_1 import Policy1
from hdis_shared.rulebook.policy_2 import Policy2

__all__ = ["Rulebook", "rulebook"]

_BOOKS: dict[RulebookNumber, type[Rulebook]] = {1: Policy1, 2: Policy2}


def rulebook(policy: Policy) -> Rulebook:
    return _BOOKS[policy.rules](policy)
