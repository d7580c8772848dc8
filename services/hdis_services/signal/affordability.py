"""What a benchmark home costs against income and rent."""

from typing import NamedTuple

import numpy as np

from hdis_services.signal.inputs import Inputs
from hdis_shared.base.frozen import settle
from hdis_shared.data.dataset import Floats
from hdis_shared.data.series import MORTGAGE_RATES
from hdis_shared.model.signals import Affordability, AffordabilityState
from hdis_shared.mortgage.payments import payment_factor
from hdis_shared.policy.schema import Policy


class Burden(NamedTuple):
    """Where payment to income stands in its own history."""

    z: float
    percentile: float
    turned_down: bool


def payment_series(inputs: Inputs) -> str:
    """The contracted rate, else the posted one. Staleness must not make a home look cheaper."""
    held = [series for series in MORTGAGE_RATES if series in inputs.views]
    if held[0] in inputs.left_out:
        return max(held, key=lambda series: inputs.views[series].values[-1])
    return held[0]


def affordability(inputs: Inputs, price: Floats, policy: Policy) -> tuple[Affordability, Burden | None]:
    method, views = policy.signals, inputs.views
    price, months = price[-method.z_months :], inputs.price.months[-method.z_months :]
    income = views["median_income"].carried(months) if "median_income" in views else np.full(price.size, np.nan)
    # Each mortgage series has a history of its own: posted runs well above contracted, so they are never spliced.
    payments = {
        series: price
        * (1 - method.reference_down)
        * payment_factor(views[series].carried(months), method.reference_years)
        for series in MORTGAGE_RATES
        if series in views
    }
    burdens = {series: b for series, paid in payments.items() if (b := _burden(12 * paid / income, policy))}
    first = next(iter(burdens), None)
    burden = max(burdens.values()) if first in inputs.left_out else burdens.get(first or "")
    payment = round(float(payments[payment_series(inputs)][-1]), 2)
    rent = float(views["rent"].values[-1]) if "rent" in views else None
    price_burden = _burden(price / income, policy)
    summary = Affordability(
        state=_state(burden.z, policy) if burden else None,
        payment=payment,
        payment_to_income=None if np.isnan(income[-1]) else settle(12 * payment / income[-1]),
        z=burden.z if burden else None,
        price_to_income_z=price_burden.z if price_burden else None,
        rent=rent,
        rent_less_payment=None if rent is None else round(rent - payment, 2),
    )
    return summary, burden


def _burden(ratios: Floats, policy: Policy) -> Burden | None:
    ratios = ratios[~np.isnan(ratios)].round(12)
    if ratios.size < policy.signals.z_least_months:
        return None
    last, spread = ratios[-1], ratios.std(ddof=1)
    settled = ratios.round(9)
    return Burden(
        z=settle((last - ratios.mean()) / spread) if settle(spread) else 0.0,
        percentile=settle(50 * ((settled < settled[-1]).mean() + (settled <= settled[-1]).mean())),
        turned_down=settle(last - ratios[-1 - policy.signals.window_months]) < 0,
    )


def _state(z: float, policy: Policy) -> AffordabilityState:
    if z <= policy.plateau.z_max:
        return "re_entry"
    return "frozen" if z > policy.signals.frozen_z else "strained"
