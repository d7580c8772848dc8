"""A gap in sales and listings costs only what needs it."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hdis_shared.base.dates import month_label, month_of
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.data.series import SERIES
from hdis_shared.model.decision import is_buy
from hdis_shared.wording import call, turn
from hdis_shared.wording.notices import data_warnings, stale_warning
from tests.support.markets import (
    BOLD,
    FIRST,
    JUDGED,
    LAST,
    POLICY,
    POLICY_1,
    add,
    assess,
    changed,
    flat_market,
    last_months,
    readings,
    sample_pipeline,
)

TRREB = {name for name, series in SERIES.items() if series.publisher == "TRREB"}
COMPARED = [LAST - back for back in (14, 13, 12, 2, 1, 0)]
BUY_DAY, BUY_MONTH = date(2025, 2, 19), month_of(date(2025, 1, 1))


def without(rows, months, series=TRREB):
    return [row for row in rows if not (row.series in series and month_of(row.period) in months)]


def turned():
    return [row for row in sample_pipeline().dataset.observations if row.segment in {"", "condo"}]


@pytest.mark.parametrize("lost", range(LAST - 14, LAST + 1))
def test_one_missing_issue_of_fifteen_leaves_the_same_two_months_a_year_apart(lost):
    whole = flat_market(active_listings=lambda month: 5000 + 10 * (month - LAST) ** 2)
    state = assess(without(whole, [*range(FIRST, LAST - 14), lost]))
    kept = [month for month in COMPARED[3:] if lost not in (month, month - 12)]
    now, before = (sum(5000 + 10 * (month - back - LAST) ** 2 for month in kept) for back in (0, 12))
    supply = state.turn.signs.supply
    assert (state.month, supply.holds) == (month_label(LAST), True)
    assert supply.change == state.signals.inventory.listings_year_change == pytest.approx(now / before - 1)
    assert supply.listings == pytest.approx(now / len(kept), abs=0.05)
    assert [gap.month for gap in state.data.gaps] == [month_label(lost)] * (lost in COMPARED)
    assert ("in the same two months a year ago" in turn.signs(state.turn)[1].figure) == (lost in COMPARED)
    assert any("in both years" in line for line in data_warnings(state.data)) == (lost in COMPARED)


def test_with_no_listings_prices_and_rates_are_judged_and_the_missing_months_are_named():
    whole = flat_market(benchmark_price_sa=last_months(600_000, 580_000, 560_000, 540_000))
    state, full = assess(without(whole, range(FIRST, LAST + 1))), assess(whole)
    assert (state.signals.momentum, state.signals.rates) == (full.signals.momentum, full.signals.rates)
    assert (state.history.price, state.turn.earliest_month) == (full.history.price, None)
    assert (state.decision.action, state.decision.confidence) == ("WAIT", "low")
    assert [(gap.month, gap.series) for gap in state.data.gaps] == [
        (month_label(month), ("sales", "active_listings")) for month in COMPARED
    ]
    assert "April to June 2023 and April to June 2024 are missing" in stale_warning(state.data)
    assert call.why(state) == state.decision.reasons[0]
    assert "Supply is not known" in call.why(state)
    assert "more homes are for sale" not in state.model_dump_json().lower()


def test_missing_sales_do_not_cost_the_supply_sign():
    state = assess(flat_market(sales=None))
    assert (state.turn.signs.supply.holds, state.signals.inventory.moi) == (True, None)
    assert {gap.series for gap in state.data.gaps} == {("sales",)}


def test_a_gap_between_the_two_years_changes_no_sign_and_keeps_the_turn_open():
    whole, gapped = (assess(without(turned(), lost), BUY_DAY) for lost in ([], [BUY_MONTH - 7]))
    assert is_buy(whole.decision.action)
    assert (gapped.turn, gapped.decision.action) == (whole.turn, whole.decision.action)


@settings(max_examples=25)
@given(st.sets(st.sampled_from([0, 1, 2, 12, 13, 14])))
def test_an_open_turn_is_no_buy_until_two_months_compare(lost):
    state = assess(without(turned(), [BUY_MONTH - back for back in lost]), BUY_DAY)
    known = len({back % 12 for back in lost}) < 2
    assert state.turn.signs.supply.known == state.data.supply_known == known
    assert known or (state.decision.action == "WAIT" and "data_health" in state.decision.failed_guards)


@pytest.mark.parametrize("policy", [POLICY_1, changed(POLICY, year_on_year__least_months=None)])
def test_the_policies_of_earlier_releases_still_refuse_a_gap(policy):
    with pytest.raises(NotEnoughDataError, match="2024-01 is missing"):
        assess(without(flat_market(), [LAST - 5]), policy=policy)


@pytest.mark.parametrize(("behind", "whose"), [(0, "peel"), (1, "gta"), (4, "gta")])
def test_the_gta_stands_in_for_a_region_whose_figures_end_sooner(behind, whose):
    own = [r for series in ("sales", "active_listings") for r in readings(series, 200, last=LAST - behind, area="peel")]
    state = assess(add(flat_market(), own), JUDGED, changed(BOLD, profile__area="peel"))
    assert (state.figures_area, state.month, state.data.overdue, state.data.gaps) == (whose, month_label(LAST), (), ())
