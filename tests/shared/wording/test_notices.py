from datetime import date

from hdis_shared.wording.notices import data_warnings, stale_warning
from tests.support.markets import LAST, assess, flat_market


def test_series_that_are_equally_late_share_a_sentence():
    data = assess(flat_market(), date(2024, 8, 20)).data
    assert stale_warning(data) is None
    [activity] = [line for line in data_warnings(data) if "13 days overdue (last: June 2024)" in line]
    assert activity.startswith("The sales, active listings, days on market and sale-to-list ratio are")


def test_a_stale_optional_series_is_said_to_be_left_out():
    data = assess(flat_market(rent=lambda month: 2600 if month < LAST - 9 else None)).data
    assert data_warnings(data) == ["The asking rent is 3 months overdue (last: Q3 2023), so it is left out."]
