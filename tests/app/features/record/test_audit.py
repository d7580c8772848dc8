import json
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from hdis.features.record.audit import run_audit
from hdis_services.ingest.sample_library import synthetic_library
from hdis_services.signal import adjust, measures
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.dataset import Dataset, Prices, Track
from hdis_shared.data.series import PRICES
from hdis_shared.policy.loading import default_policy
from hdis_shared.rulebook import precedents
from hdis_shared.wording.notices import SYNTHETIC
from tests.support.record import LAST_DAY, as_vintage, pipeline_on, small_market, store, without_prices

ROWS = small_market()
FOREVER = 10**6


def audit(rows=ROWS, most_days=2):
    return run_audit(pipeline_on(rows), Buyer(), LAST_DAY, most_days=most_days)


def changed(result):
    return {difference.path for leak in result.leaks for difference in leak.differences}


def with_vintages():
    """Three that disagree about history."""
    days = (date(2022, 3, 18), date(2022, 9, 18), LAST_DAY)
    editions = (as_vintage(ROWS, day, lambda period, n=n: 1 + n * period.month / 500) for n, day in enumerate(days))
    return [*without_prices(ROWS), *(row for edition in editions for row in edition)]


def test_the_sample_passes(hdis):
    result = hdis("audit", "--sample", "--days", 8)
    assert result.code == 0
    assert result.out.startswith(f"{SYNTHETIC}\nPASSED")


def test_the_real_data_passes_in_every_segment(hdis, real_data):
    hdis("import", real_data / "gta")
    result = hdis("audit", "--all-segments", "--days", 3, "--json")
    audits = json.loads(result.out)
    assert (result.code, len(audits)) == (0, 4)
    assert all(a["passed"] and a["revised_days"] == 3 and a["values_spoiled"] > 1000 for a in audits)


def test_several_vintages_and_revised_sales_pass_on_every_day():
    sales = [row for row in ROWS if row.series == "sales" and row.period >= date(2021, 11, 1)]
    revisions = [
        row._replace(value=row.value * 0.9, released=later.released, vintage="revision 1")
        for row, later in zip(sales, sales[2:], strict=False)
    ]
    result = audit(with_vintages() + revisions, most_days=None)
    assert result.passed
    assert 0 < result.revised_days < len(result.days) == 28


def test_a_later_vintage_does_not_move_the_day_a_month_was_judged():
    late = date(2022, 3, 25)
    old = [row._replace(released=late) if row.period == date(2022, 2, 1) else row for row in as_vintage(ROWS, late)]
    pipeline = pipeline_on(without_prices(ROWS) + old + as_vintage(ROWS, LAST_DAY))
    assert run_audit(pipeline, Buyer(), date(2022, 4, 18)).leaks == ()


def test_catches_seasonal_factors_fitted_on_the_whole_history(monkeypatch):
    honest = measures.MEASURES[1]

    def leaky(inputs, policy):
        sales = inputs.views["sales"]
        whole = sales.track.view(FOREVER, date.max, date.max).values
        factors = (whole / adjust(whole))[: sales.values.size]
        views = inputs.views | {"sales": sales._replace(values=sales.values / factors)}
        return honest.inventory(replace(inputs, views=views), policy)

    monkeypatch.setitem(measures.MEASURES, 1, honest._replace(inventory=leaky))
    result = run_audit(pipeline_on(ROWS).varied(policy=default_policy(1)), Buyer(), LAST_DAY, most_days=2)
    assert {leak.method for leak in result.leaks} == {"scaled", "deleted"}
    assert "signals.inventory.sales_change" in changed(result)


def with_library():
    """Two editions that disagree about history."""
    days = (date(2022, 3, 31), LAST_DAY)
    return ROWS + [
        row._replace(vintage=f"{day:%Y-%m}/{day}", value=row.value * (1 + n * (row.period.year % 3) / 50))
        for n, day in enumerate(days)
        for row in synthetic_library(day)
    ]


def test_a_library_in_two_editions_passes():
    assert audit(with_library(), most_days=4).passed


def test_catches_a_precedent_whose_five_years_were_not_yet_known(monkeypatch):
    on_the_day, known = Dataset.library, precedents._known
    monkeypatch.setattr(Dataset, "library", lambda self, day: on_the_day(self, day + timedelta(92)))
    monkeypatch.setattr(precedents, "_known", lambda pool, day, rules: known(pool, day + timedelta(92), rules))
    result = audit(ROWS + synthetic_library(LAST_DAY))
    assert {leak.method for leak in result.leaks} == {"scaled", "deleted"}
    assert "montecarlo.precedents.chosen_from" in changed(result)


def test_catches_precedents_read_from_a_later_edition(monkeypatch):
    def newest(self, day):
        rows = [row for row in self.library_editions.newest_rows() if row.released <= day]
        return Dataset(rows).library_editions.on(day)

    monkeypatch.setattr(Dataset, "library", newest)
    assert "montecarlo.precedents.low_p25" in changed(audit(with_library()))


def test_catches_a_turn_measured_against_a_later_price(monkeypatch):
    honest = measures.MEASURES[2]

    def leaky(inputs, price, policy):
        last = inputs.edition.track.rows[-1].value
        return honest.turn(inputs, price, policy).model_copy(update={"fall_from_peak": price[-1] / last - 1})

    monkeypatch.setitem(measures.MEASURES, 2, honest._replace(turn=leaky))
    assert "signals.turn.fall_from_peak" in changed(audit())


def test_catches_costs_at_a_mortgage_rate_that_was_not_out(monkeypatch):
    leaky = measures.MEASURES[2]._replace(rate_for_costs=lambda rate, _: rate.track.view(FOREVER, date.max, date.max))
    monkeypatch.setitem(measures.MEASURES, 2, leaky)
    assert "purchase.mortgage_rate" in changed(audit())


def test_catches_a_z_score_against_the_whole_history(monkeypatch):
    honest = measures.affordability

    def leaky(inputs, price, policy):
        summary, burden = honest(inputs, price, policy)
        whole = [row.value for row in inputs.edition.track.rows]
        return summary.model_copy(update={"price_to_income_z": (price[-1] - np.mean(whole)) / np.std(whole)}), burden

    monkeypatch.setattr(measures, "affordability", leaky)
    result = audit(without_prices(ROWS) + as_vintage(ROWS, LAST_DAY))
    assert result.revised_days == len(result.days)
    assert "signals.affordability.price_to_income_z" in changed(result)


def test_catches_a_newer_vintage_than_was_out(monkeypatch):
    monkeypatch.setattr(Prices, "edition", lambda prices, *_: prices.editions[-1])
    assert "signals.momentum.slope" in changed(audit(with_vintages()))


def test_catches_a_value_read_before_its_release_and_exits_1(hdis, monkeypatch):
    honest = Track.view

    def leaky(track, through, known_by, corrected_by):
        days = (known_by, corrected_by) if track.rows[0].series in PRICES else (date.max, date.max)
        return honest(track, through, *days)

    store(ROWS)
    assert hdis("audit", "--days", 1).code == 0
    monkeypatch.setattr(Track, "view", leaky)
    result = hdis("audit", "--days", 1)
    assert result.code == 1
    assert result.out.startswith("FAILED")
    assert "later values scaled" in result.out
    assert json.loads(hdis("audit", "--days", 1, "--json").out)["passed"] is False


@pytest.mark.parametrize("flags", [[], ["--days", "0"], ["--sample", "--as-of", "2014-01-01"]])
def test_with_nothing_to_check_it_does_not_pass(hdis, flags):
    assert hdis("audit", *flags)[:2] == (2, "")


def test_a_lone_decision_with_nothing_after_it_does_not_pass(hdis):
    store([row for row in ROWS if row.released <= date(2022, 1, 18)])
    result = hdis("audit")
    assert result.code == 2
    assert "nothing to audit" in result.err
