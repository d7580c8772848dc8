"""Whether prices fell below each risk model's P10 and P25 as often as it said they would."""

from hdis.features.record.backtest.hindsight import Hindsight
from hdis.features.record.backtest.model import QuantileCoverage
from hdis.features.record.backtest.walk import Walk
from hdis_services.montecarlo import quantiles
from hdis_shared.buyers.profile import RiskModel
from hdis_shared.model.assessment import Assessment
from hdis_shared.policy.schema import Policy

HORIZONS = (12, 24)


def calibration(done: Walk, later: Hindsight, policy: Policy) -> tuple[QuantileCoverage, ...]:
    """The precedents are left out if no month had any."""
    followed = [
        state.model_copy(update={"precedents": precedents})
        for market, state in zip(done.markets, done.states, strict=True)
        if (precedents := market.signals[state.segment].precedents.get(state.month))
    ]
    states: dict[RiskModel, list[Assessment]] = {"baseline": done.states, "stress": done.states, "precedents": followed}

    def coverage(model: RiskModel, months: int) -> QuantileCoverage:
        known = [
            (change, *quantiles(state, policy, model, months))
            for state in states[model]
            if (change := later.change(state.month, months)) is not None
        ]
        return QuantileCoverage(
            model=model,
            horizon_months=months,
            outcomes=len(known),
            below_p10=sum(change < p10 for change, p10, _ in known),
            below_p25=sum(change < p25 for change, _, p25 in known),
        )

    return tuple(coverage(model, months) for model in states if states[model] for months in HORIZONS)
