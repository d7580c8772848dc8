"""The regret of waiting against the regret of buying early."""

from hdis_shared.base.frozen import settle
from hdis_shared.model.decision import Position, Regret
from hdis_shared.model.purchase import Purchase
from hdis_shared.policy.schema import Policy, RegretPolicy
from hdis_shared.rulebook import rulebook


def weigh_regret(purchase: Purchase, probability: float, discount: float, p25: float, policy: Policy) -> Regret:
    """With no rent known, all of the cost of owning counts against buying: the cautious side.

    For an owner, the price is the gap between the two homes, and the rent is what staying costs.
    """
    method, price, rent = policy.regret, purchase.exposure, purchase.rent or 0.0
    weight = stress_weight(purchase.contract_gds, method)
    parts = {
        "downside": price * max(0.0, -p25),
        "extra_cost": method.months * max(0.0, rulebook(policy).owning_cost(purchase) - rent),
        "lost_discount": price * discount,
        "rent": method.months * rent,
        "missed_gain": price * method.missed_gain * probability,
    }
    buy = purchase.loss_aversion * (parts["downside"] + parts["extra_cost"] * weight)
    wait = purchase.fomo_sensitivity * (parts["lost_discount"] + parts["rent"] + parts["missed_gain"])
    rms = settle((wait - buy) / (wait + buy)) if wait + buy else 0.0
    return Regret(
        rms=rms,
        position=position(rms, method),
        buy=round(buy, 2),
        wait=round(wait, 2),
        stress_weight=weight,
        parts={name: round(dollars, 2) for name, dollars in parts.items()},
    )


def stress_weight(gds: float | None, method: RegretPolicy) -> float:
    if gds is None:
        return 1.0
    stretch = (gds - method.comfortable_gds) / (method.stretched_gds - method.comfortable_gds)
    return settle(1 + (method.stretched_weight - 1) * min(1.0, max(0.0, stretch)))


def position(rms: float, method: RegretPolicy) -> Position:
    if rms <= -method.band:
        return "late_decline"
    return "post_plateau" if rms >= method.band else "decision_zone"
