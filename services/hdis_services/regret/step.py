"""Writes `regret`."""

from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Regret
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook.regret import weigh_regret


def score_regret(assessment: Assessment, policy: Policy) -> Assessment:
    def regret(state: Assessment) -> Regret:
        p25, discount = need(state.montecarlo).downside, state.leverage.range_middle
        return weigh_regret(need(state.purchase), state.plateau.probability, discount, p25, policy)

    return assessment.write("regret", regret)
