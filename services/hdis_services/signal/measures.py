"""A month's signals, and where the policies measure them differently. `hdis_shared.rulebook` judges them."""

from collections.abc import Callable
from typing import NamedTuple

from hdis_services.signal.affordability import affordability, payment_series
from hdis_services.signal.inputs import Inputs
from hdis_services.signal.inventory import adjusted_inventory, published_inventory
from hdis_services.signal.momentum import momentum
from hdis_services.signal.rates import rates
from hdis_services.signal.season import adjust
from hdis_services.signal.turn import turn
from hdis_shared.base.dates import month_label, month_of
from hdis_shared.data.dataset import Floats, View
from hdis_shared.data.series import PRICES
from hdis_shared.model.assessment import need
from hdis_shared.model.signals import Inventory, Signals
from hdis_shared.model.turn import Turn
from hdis_shared.policy.schema import Policy, RulebookNumber


class Measures(NamedTuple):
    inventory: Callable[[Inputs, Policy], Inventory]
    curvature_lag: Callable[[Policy], int]
    rate_for_costs: Callable[[View, Inputs], View]  # given the judged month's
    turn: Callable[[Inputs, Floats, Policy], Turn | None]


def _newest(judged: View, inputs: Inputs) -> View:
    return need(judged.track.view(month_of(inputs.day), inputs.day, inputs.day))


MEASURES: dict[RulebookNumber, Measures] = {
    1: Measures(
        inventory=adjusted_inventory,
        curvature_lag=lambda _: 1,
        rate_for_costs=lambda judged, _: judged,
        turn=lambda *_: None,
    ),
    2: Measures(
        inventory=published_inventory,
        curvature_lag=lambda policy: policy.signals.window_months,
        rate_for_costs=_newest,
        turn=turn,
    ),
}


def adjusted_price(inputs: Inputs) -> Floats:
    return inputs.price.values if inputs.edition.series == PRICES[0] else adjust(inputs.price.values)


def summarize(inputs: Inputs, policy: Policy) -> Signals:
    measures = MEASURES[policy.rules]
    price = adjusted_price(inputs)
    affordable, burden = affordability(inputs, price, policy)
    for_costs = measures.rate_for_costs(inputs.views[payment_series(inputs)], inputs)
    return Signals(
        month=month_label(inputs.month),
        judged_on=inputs.judged_on,
        revised=inputs.revised,
        overdue_days=max(state.overdue_days for state in inputs.freshness if state.needed),
        left_out=inputs.left_out,
        rates=rates(inputs, burden, for_costs, policy),
        inventory=measures.inventory(inputs, policy),
        momentum=momentum(price, policy, measures.curvature_lag(policy)),
        affordability=affordable,
        turn=measures.turn(inputs, price, policy),
    )
