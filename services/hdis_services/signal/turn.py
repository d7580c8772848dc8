"""The turn in the judged month, from the history that was out then."""

import numpy as np

from hdis_services.signal import distance
from hdis_services.signal.inputs import Inputs
from hdis_shared.base.dates import month_label, month_start
from hdis_shared.base.frozen import settle
from hdis_shared.data.dataset import Floats
from hdis_shared.data.series import PRICES
from hdis_shared.model.assessment import need
from hdis_shared.model.turn import PriceSign, RateSign, Signs, SupplySign, Turn
from hdis_shared.policy.publication import default_release
from hdis_shared.policy.schema import Policy, TurnPolicy
from hdis_shared.rulebook.turn import Turns, read_turns
from hdis_shared.rulebook.year_on_year import year_on_year


def turn(inputs: Inputs, price: Floats, policy: Policy) -> Turn:
    """`price` is seasonally adjusted, and from one vintage."""
    method, months, now = need(policy.turn), inputs.price.months, inputs.month
    listings, rate = inputs.monthly("active_listings"), inputs.views["policy_rate"].carried(months)
    turns = read_turns(price, listings, rate, method, policy.least_compared_months)
    supply = _supply(turns, listings, now, policy)
    state, held = turns.state(-1), int(turns.months_held[-1])
    earliest = now + method.confirm_months - held if state in {"waiting", "first_month"} and supply.known else None
    flat = earliest and (ahead := distance.months_if_flat(price, held, method)) and now + ahead
    months_open = int(np.argmin(turns.open[::-1]))  # the first months of a history are never open
    return Turn(
        state=state,
        signs=_signs(turns, price, supply, rate, method),
        fall_from_peak=float(turns.fall[-1]),
        deepest_recent_fall=float(turns.fall[-method.correction_months :].min()),
        months_held=held,
        earliest_month=month_label(earliest) if earliest else None,
        earliest_day=default_release(PRICES[0], month_start(earliest), policy.release) if earliest else None,
        if_flat_month=month_label(flat) if flat else None,
        if_flat_day=default_release(PRICES[0], month_start(flat), policy.release) if flat else None,
        opened=month_label(now - months_open + 1) if months_open else None,
        lasts_until=month_label(now + int(turns.months_left[-1])) if months_open else None,
    )


def _supply(turns: Turns, listings: Floats, month: int, policy: Policy) -> SupplySign:
    method = need(policy.turn)
    window = method.window_months
    if np.isnan(turns.listings_change[-1]):
        return SupplySign(holds=False, listings=None, listings_before=None, change=None, months=window)
    compared = year_on_year(listings, window, policy.least_compared_months).compared[-1]
    months = np.arange(month - window + 1, month + 1)[compared].tolist()
    return SupplySign(
        holds=bool(turns.supply[-1]),
        listings=round(float(listings[-window:][compared].mean()), 1),
        listings_before=round(float(listings[-window - 12 : -12][compared].mean()), 1),
        change=float(turns.listings_change[-1]),
        months=window,
        only=() if compared.all() else tuple(map(month_label, months)),
        next_at_most=None
        if turns.supply[-1]
        else distance.listings_needed(listings, method, policy.least_compared_months),
    )


def _signs(turns: Turns, price: Floats, supply: SupplySign, rate: Floats, method: TurnPolicy) -> Signs:
    rate_change = None if np.isnan(turns.rate_change[-1]) else float(turns.rate_change[-1])
    return Signs(
        prices=PriceSign(
            holds=bool(turns.prices[-1]),
            slope=float(turns.slope[-1]),
            price=round(float(price[-1]), 2),
            price_before=round(float(price[-1 - method.price_months]), 2),
            change=float(turns.price_change[-1]),
            months=method.price_months,
            next_at_least=None if turns.prices[-1] else distance.price_needed(price, method),
        ),
        supply=supply,
        rates=RateSign(
            holds=bool(turns.rates[-1]),
            rate=float(rate[-1]),
            rate_before=None if rate_change is None else settle(rate[-1] - rate_change),
            change=rate_change,
            months=method.rate_months,
            next_at_most=None if turns.rates[-1] else distance.rate_needed(rate, method),
        ),
    )


def blind_spot(inputs: Inputs, found: Turn | None, policy: Policy) -> list[str]:
    """A note for when too few listings are stored to see a turn that was confirmed earlier and would still be open."""
    if found is None or found.state in {"open", "no_correction"} or not found.signs.supply.known:
        return []
    method, stored = need(policy.turn), inputs.views["active_listings"].months.size
    enough = 12 + method.window_months + method.confirm_months + method.open_months - 2
    if stored >= enough:
        return []
    return [f"Only {stored} months of listings are stored. With fewer than {enough}, an earlier turn can be missed."]
