"""The trace of one decision: the assessment, and every stored row that its month read."""

from datetime import date

from hdis.features.record import recorded
from hdis.home import Home
from hdis.pipeline import Pipeline
from hdis_services.decision import conviction_gates, scores_of
from hdis_shared.base.frozen import Frozen
from hdis_shared.data.series import MORTGAGE_RATES, PRICES, period_label
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.condition import Condition
from hdis_shared.policy.schema import Component
from hdis_shared.rulebook.policy_2 import turn_checks

_MOI = ("active_listings", "sales")
_PAYMENT = (*PRICES, *MORTGAGE_RATES)
# The series behind each market condition, by the condition's name.
_READS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("slope_floor", "slope_ceiling", "curvature", "slope_held", "price_held"), PRICES),
    **dict.fromkeys(("turn_correction", "turn_slope", "turn_price"), PRICES),
    **dict.fromkeys(("sales_change", "sales_deviation", "sales_year_change"), ("sales",)),
    **dict.fromkeys(("moi_change", "moi_year_change"), _MOI),
    **dict.fromkeys(("listings_year_change", "turn_supply"), ("active_listings",)),
    **dict.fromkeys(("policy_change", "turn_rate"), ("policy_rate",)),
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
    turn_checks: tuple[Condition, ...]  # what confirms a turn; none under policy 1
    conviction_gates: tuple[Condition, ...]
    points_possible: dict[Component, int]
    leverage_weights: dict[str, float]
    reads: dict[str, tuple[str, ...]]  # condition name: series
    source_rows: dict[str, tuple[SourceRow, ...]]  # by series, oldest first; a rate's last value of each month


def explain_entry(home: Home, entry: int) -> Explanation:
    """A recorded decision, on the rows that it read then."""
    ledger = home.ledger()
    record = recorded.record_of(ledger, recorded.find(recorded.entries_of(ledger, None), entry))
    return explain(record.assessment, recorded.pipeline_of(record, home.store()), entry)


def explain(state: Assessment, pipeline: Pipeline, entry: int | None = None) -> Explanation:
    policy, inputs = pipeline.policy, pipeline.judge.current(state.segment, state.area, state.as_of).inputs
    views = {inputs.edition.series: inputs.price, **inputs.views}
    signs = turn_checks(state.turn, policy.turn) if state.turn and policy.turn else ()
    groups = (signs, *state.plateau.checks.values(), *(guard.conditions for guard in need(state.decision).guards))
    in_force = {condition.name for group in groups for condition in group}
    return Explanation(
        **dict(state),
        entry=entry,
        turn_checks=signs,
        conviction_gates=conviction_gates(scores_of(state), policy),
        points_possible=policy.plateau.points,
        leverage_weights={part: getattr(policy.leverage, part).weight for part in state.leverage.parts},
        reads={
            name: tuple(series for series in group if series in views)
            for name, group in _READS.items()
            if name in in_force
        },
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
