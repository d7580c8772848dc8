"""The interest rate signal."""

import numpy as np

from hdis_services.signal.affordability import Burden, payment_series
from hdis_services.signal.inputs import Inputs
from hdis_shared.base.frozen import settle
from hdis_shared.data.dataset import View
from hdis_shared.data.series import MORTGAGE_RATES, period_label
from hdis_shared.model.signals import DatedRate, Rates, RateTrend
from hdis_shared.policy.schema import PlateauPolicy, Policy


def rates(inputs: Inputs, burden: Burden | None, for_costs: View, policy: Policy) -> Rates:
    views, window = inputs.views, policy.signals.window_months
    policy_rate, paid_at = views["policy_rate"], payment_series(inputs)
    policy_change = _change(policy_rate, window)
    mortgage_change = max(_change(views[series], window) for series in MORTGAGE_RATES if series in views)
    has_year = policy_rate.months[-1] - policy_rate.months[0] >= 12
    return Rates(
        trend=_trend(policy_change, mortgage_change, policy.plateau),
        policy_rate=float(policy_rate.values[-1]),
        policy_change=policy_change,
        policy_year_change=_change(policy_rate, 12) if has_year else None,
        mortgage_rate=float(views[paid_at].values[-1]),
        mortgage_series=paid_at,
        mortgage_change=mortgage_change,
        stress_index=burden.percentile if burden else None,
        burden_turned_down=burden.turned_down if burden else None,
        for_costs=DatedRate(
            rate=float(for_costs.values[-1]),
            series=paid_at,
            period=period_label(paid_at, for_costs.last.period),
            change=_change(for_costs, window),
            months=window,
        ),
    )


def _change(view: View, months: int) -> float:
    """Over the series' own last months: carrying a lagging one forward would make it look flat."""
    return settle(view.values[-1] - view.carried(np.array([view.months[-1] - months]))[0])


def _trend(policy_change: float, mortgage_change: float, method: PlateauPolicy) -> RateTrend:
    if policy_change > method.policy_rise_max or mortgage_change > method.mortgage_rise_max:
        return "rising"
    return "falling" if policy_change < 0 or mortgage_change < -method.mortgage_rise_max else "flat"
