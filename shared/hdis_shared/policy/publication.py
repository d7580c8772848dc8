"""When a value is out if its source gives no date."""

from datetime import date, timedelta

from hdis_shared.base.dates import month_end, month_of, month_start
from hdis_shared.data.series import LIBRARY, PRICES, step_of
from hdis_shared.policy.schema import Release

_LIBRARY_MONTHS = 6  # after the quarter ends. The BIS takes about five.


def default_release(series: str, period: date, rules: Release) -> date:
    step, month = step_of(series), month_of(period)
    if series == LIBRARY:
        return month_end(month + 2 + _LIBRARY_MONTHS)
    if step == "day":
        return period + timedelta(days=1)
    if step == "quarter":
        return month_end(month + 2) + timedelta(days=rules.rent_days)
    if step == "year":
        return month_end(month + 11 + rules.income_months)
    if series == "mortgage_rate":
        return month_end(month) + timedelta(days=rules.mortgage_rate_days)
    return month_start(month + 1).replace(day=rules.price_day if series in PRICES else rules.activity_day)
