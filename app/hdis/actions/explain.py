"""The trace of one decision: the assessment, and every stored row that its month read."""

from datetime import date

from hdis.pipeline import Pipeline
from hdis_services.decision.step import scores_of
from hdis_services.decision.table import conviction_gates
from hdis_shared.base.frozen import Frozen
from hdis_shared.data.series import MORTGAGE_RATES, PRICES, period_label
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.condition import Condition
from hdis_shared.policy.schema import Component

_MOI = ("active_listings", "sales")
_PAYMENT = (*PRICES, *MORTGAGE_RATES)
# The series behind each market condition, by the condition's name.
_READS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("slope_floor", "slope_ceiling", "curvature", "slope_held", "price_held"), PRICES),
    **dict.fromkeys(("sales_change", "sales_deviation"), ("sales",)),
    "moi_change": _MOI,
    "listings_year_change": ("active_listings",),
    "policy_change": ("policy_rate",),
    "mortgage_change": MORTGAGE_RATES,
    "affordability_z": (*_PAYMENT, "median_income"),
    "rent_less_payment": (*_PAYMENT, "rent"),
}


class SourceRow(Frozen):
    period: str
    value: float
    area: str
    released: date
    vintage: str
    file: str
    place: str


class Explanation(Assessment):
    """Everything `hdis decide` gives, and what lies under it."""

    entry: int | None  # in the ledger, if it was read from there
    conviction_gates: tuple[Condition, ...]
    points_possible: dict[Component, int]
    leverage_weights: dict[str, float]
    reads: dict[str, tuple[str, ...]]  # condition name: series
    source_rows: dict[str, tuple[SourceRow, ...]]  # by series, oldest first; a rate's last value of each month


def explain(state: Assessment, pipeline: Pipeline, entry: int | None = None) -> Explanation:
    policy, inputs = pipeline.policy, pipeline.judge.current(state.segment, state.area, state.as_of).inputs
    views = {inputs.edition.series: inputs.price, **inputs.views}
    return Explanation(
        **dict(state),
        entry=entry,
        conviction_gates=conviction_gates(scores_of(state), policy),
        points_possible=policy.plateau.points,
        leverage_weights={part: getattr(policy.leverage, part).weight for part in state.leverage.parts},
        reads={name: tuple(series for series in group if series in views) for name, group in _READS.items()},
        source_rows={
            series: tuple(
                SourceRow.model_validate(
                    row._asdict() | {"period": period_label(series, row.period), "file": row.source}
                )
                for row in view.rows
            )
            for series, view in views.items()
        },
    )
