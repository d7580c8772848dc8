"""The two regrets as shares of one whole."""

from itertools import accumulate, pairwise
from typing import NamedTuple

from hdis_shared.model.assessment import Assessment, need


class RegretRow(NamedTuple):
    part: str  # its key in `Regret.parts`
    label: str
    dollars: int
    weight: float
    share: int  # of both sides together, in percent


class Side(NamedTuple):
    title: str
    weighted_by: str
    rows: tuple[RegretRow, ...]

    @property
    def share(self) -> int:
        """The sum of the rows as they are shown."""
        return sum(row.share for row in self.rows)


def part_labels(state: Assessment) -> dict[str, str]:
    owner = need(state.purchase).sale is not None
    return {
        "downside": "a fall in prices, on the gap between the two homes" if owner else "a fall in prices",
        "extra_cost": "the extra cost of moving" if owner else "the extra cost of owning",
        "lost_discount": "the discount you could lose",
        "rent": "the cost of staying meanwhile" if owner else "the rent paid meanwhile",
        "missed_gain": "an allowance for being late",
    }


def sides(state: Assessment) -> tuple[Side, Side]:
    """Of buying early, and of waiting."""
    regret, purchase, labels = need(state.regret), need(state.purchase), part_labels(state)

    loss, fomo = purchase.loss_aversion, purchase.fomo_sensitivity
    buying = {"downside": loss, "extra_cost": loss * regret.stress_weight}
    waiting = dict.fromkeys(("lost_discount", "rent", "missed_gain"), fomo)
    shares = _percents({part: regret.parts[part] * weight for part, weight in (buying | waiting).items()})

    def rows(weights: dict[str, float]) -> tuple[RegretRow, ...]:
        return tuple(
            RegretRow(part, labels[part], round(regret.parts[part]), weights[part], shares[part]) for part in weights
        )

    stretched = ", and how far the payments stretch you" if regret.stress_weight > 1 else ""
    return (
        Side("Buying too early", f"your dislike of losses{stretched}", rows(buying)),
        Side("Waiting too long", "your fear of missing out", rows(waiting)),
    )


def _percents(amounts: dict[str, float]) -> dict[str, int]:
    """Rounded so that they add up to 100."""
    whole = sum(amounts.values()) or 1
    edges = [round(100 * total / whole) for total in accumulate(amounts.values(), initial=0.0)]
    return {part: end - start for part, (start, end) in zip(amounts, pairwise(edges), strict=True)}
