"""When a value is out if its source gives no date."""

from datetime import date, timedelta

from hdis_shared.base.dates import month_end, month_of, month_start
from hdis_shared.data.series import LIBRARY, PRICES, step_of
from hdis_shared.policy.schema import Release

_LIBRARY_MONTHS = 6  # after the quarter ends. The BIS takes about five.


def default_release(series: str, period: date, method: Release) -> date:
    step, month = step_of(series), month_of(period)
    if series == LIBRARY:
        return month_end(month + 2 + _LIBRARY_MONTHS)
    if step == "day":
        return period + timedelta(days=1)
    if step == "quarter":
        return month_end(month + 2) + timedelta(days=method.rent_days)
    if step == "year":
        return month_end(month + 11 + method.income_months)
    if series == "mortgage_rate":
        return month_end(month) + timedelta(days=method.mortgage_rate_days)
    return month_start(month + 1).replace(day=method.price_day if series in PRICES else method.activity_day)
