"""The record as each threshold moves by a fifth. It only reports: nothing here picks a value."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from operator import attrgetter

from hdis.features.record.backtest.model import Variation
from hdis.features.record.backtest.score import Scorer, bought
from hdis.features.record.backtest.walk import walk
from hdis.features.record.progress import progress
from hdis.pipeline import Pipeline
from hdis_shared.base.errors import UserError
from hdis_shared.base.frozen import settle
from hdis_shared.buyers.profile import Buyer
from hdis_shared.model.decision import Action
from hdis_shared.policy.loading import UNREAD, override
from hdis_shared.policy.schema import Policy, RulebookNumber

SHARE = 0.2
_POLICY_1 = (
    "plateau.slope_band",
    "plateau.curvature_floor",
    "plateau.moi_change_max",
    "plateau.sales_change_min",
    "plateau.policy_rise_max",
    "plateau.mortgage_rise_max",
    "plateau.z_max",
    "plateau.rising_rates_cap",
    "plateau.prepare",
    "montecarlo.strong_probability",
    "montecarlo.neutral_probability",
    "montecarlo.binding_probability",
    "montecarlo.binding_leverage",
    "regret.band",
    "decision.min_probability",
    "decision.min_leverage",
    "decision.conviction_probability",
    "decision.conviction_leverage",
    "decision.conviction_rms",
    "guards.streak_months",
    "guards.listings_year_change_max",
    "guards.slope_min",
    "guards.held_months",
    "guards.condo_first_months",
    "guards.overdue_days",
    "guards.stay_years",
)
_POLICY_2 = (
    "turn.price_months",
    "turn.rate_months",
    "turn.slope_min",
    "turn.listings_change_max",
    "turn.rate_rise_max",
    "turn.correction_fall",
    "turn.correction_months",
    "turn.confirm_months",
    "turn.open_months",
    "turn.break_slope",
    "turn.break_fall",
    "year_on_year.moi_change_max",
    "year_on_year.sales_change_min",
    "owning.conviction_growth",
)
# The turn decides in place of the market's guards, so their thresholds move nothing.
_REPLACED = (
    *UNREAD[2],
    "guards.listings_year_change_max",
    "guards.slope_min",
    "guards.held_months",
    "guards.condo_first_months",
)
# Those that can move an action.
THRESHOLDS: dict[RulebookNumber, tuple[str, ...]] = {
    1: _POLICY_1,
    2: (*_POLICY_2, *(key for key in _POLICY_1 if key not in _REPLACED)),
}
# A fifth of zero is no move, so a threshold at zero moves by a fifth of this.
_SCALES = {
    "plateau.curvature_floor": 0.003,  # the flat band
    "plateau.policy_rise_max": 0.25,  # one step of the policy rate
    "guards.listings_year_change_max": 1.0,  # last year's listings
    "guards.slope_min": 0.003,
    "turn.slope_min": 0.003,
    "turn.rate_rise_max": 1.25,  # so that it moves by one step, as less would change nothing
}


def sensitivity(
    pipeline: Pipeline,
    buyer: Buyer,
    until: date,
    actions: Mapping[str, Action],
    scorer: Scorer,
    keys: Sequence[str] = (),
) -> tuple[Variation, ...]:
    def tried(move: Variation) -> Variation:
        section, name = move.key.split(".")
        try:
            policy = override(pipeline.policy, {section: {name: move.value}})
        except UserError as error:
            return move.model_copy(update={"refused": str(error).split(". ")[0]})
        moved = walk(pipeline.varied(policy=policy), buyer, until).actions
        changed = sum(moved.get(month) != action for month, action in actions.items())
        return move.model_copy(update={"months_changed": changed, "score": scorer.score(bought(moved))})

    return tuple(map(tried, progress(list(moves(pipeline.policy, keys)), "Sensitivity")))


def moves(policy: Policy, keys: Sequence[str] = ()) -> Iterator[Variation]:
    """Down, then up. A whole number moves by at least one."""
    for key in keys or THRESHOLDS[policy.rules]:
        default = attrgetter(key)(policy)
        step = SHARE * (abs(default) or _SCALES.get(key, 1.0))
        if isinstance(default, int):
            step = max(1, round(step))
        yield from (Variation(key=key, default=default, value=settle(default + side * step)) for side in (-1, 1))
