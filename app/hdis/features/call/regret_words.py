"""The two regrets as rows that add up."""

from typing import NamedTuple

from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Position

POSITION_WORDS: dict[Position, str] = {
    "late_decline": "buying early is the greater regret",
    "decision_zone": "the two regrets are about even",
    "post_plateau": "waiting is the greater regret",
}


class Row(NamedTuple):
    part: str  # its key in `Regret.parts`
    label: str
    dollars: int
    weight: float
    weighted: int


class Side(NamedTuple):
    title: str
    weighted_by: str
    rows: tuple[Row, ...]

    @property
    def total(self) -> int:
        """The sum of the rows as they are shown."""
        return sum(row.weighted for row in self.rows)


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

    def rows(**weights: float) -> tuple[Row, ...]:
        return tuple(
            Row(part, labels[part], round(regret.parts[part]), weight, round(regret.parts[part] * weight))
            for part, weight in weights.items()
        )

    loss, fomo = purchase.loss_aversion, purchase.fomo_sensitivity
    stretched = ", and how far the payments stretch you" * (regret.stress_weight > 1)
    return (
        Side(
            "Buying too early",
            f"your dislike of losses{stretched}",
            rows(downside=loss, extra_cost=loss * regret.stress_weight),
        ),
        Side("Waiting too long", "your fear of missing out", rows(lost_discount=fomo, rent=fomo, missed_gain=fomo)),
    )
