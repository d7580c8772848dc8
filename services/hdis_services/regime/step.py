"""Writes `regime`. It describes the market and never moves the action."""

from hdis_services.regime.rules import regime_by_rules
from hdis_shared.model.market import Market
from hdis_shared.policy.schema import Policy


def classify_regime(market: Market, policy: Policy) -> Market:
    regimes = {segment: regime_by_rules(s.months[-1], policy.regime) for segment, s in market.signals.items()}
    return market.model_copy(update={"regime": regimes})
