import json
import re
from datetime import date
from html.parser import HTMLParser

import pytest

from hdis.features.record.backtest import sensitivity, stability
from hdis.features.record.backtest.html import render_html
from hdis.features.record.backtest.run import run_backtest
from hdis.features.record.backtest_text import as_text
from hdis.pipeline import Pipeline
from hdis_services.ingest import sample
from hdis_services.montecarlo import compilations
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.series import ACTIVITY, PRICES
from hdis_shared.model.decision import is_buy
from hdis_shared.policy.loading import default_policy
from hdis_shared.wording.notices import SYNTHETIC
from tests.benchmarks import seeded_markets
from tests.support.record import LAST_DAY, as_vintage, pipeline_on, small_market, store, without_prices

ROWS = small_market()


def backtest(rows, until=LAST_DAY, rules=2, **profile):
    return run_backtest(Pipeline(Dataset(rows), default_policy(rules)), Buyer(profile=Profile(**profile)), until)


@pytest.fixture(scope="module")
def small():
    return backtest(ROWS)


@pytest.fixture(scope="module")
def on_sample():
    pipeline = Pipeline(Dataset(sample.sample_observations(["gta"])), default_policy(), sample=True)
    return run_backtest(pipeline, Buyer(), sample.LAST_DATE)


def test_the_gta_record_buys_in_2019_and_never_from_the_peak_on(hdis, real_data, tmp_path):
    hdis("import", real_data / "gta")
    (eager := tmp_path / "eager.toml").write_text("loss_aversion = 1\nfomo_sensitivity = 3\nrisk_tolerance_pct = 100")
    months = json.loads(hdis("backtest", "--segment", "all", "--json").out)["months"]
    assert sum(is_buy(m["action"]) for m in months if "2019-07" <= m["month"] <= "2019-12") >= 3
    assert all(m["turn"] == "open" for m in months if is_buy(m["action"]))
    records = json.loads(hdis("backtest", "--all-segments", "--profile", eager, "--json").out)
    late = [m for record in records for m in record["months"] if m["month"] >= "2021-05"]
    assert len(late) == 4 * 59
    assert not any(is_buy(m["action"]) or m["turn"] == "open" for m in late)


def test_policy_1_stops_the_false_bottom_of_2024_that_its_table_falls_for(hdis, real_data, tmp_path):
    hdis("import", real_data / "gta")
    (first := tmp_path / "first.toml").write_text("rules = 1")
    record = json.loads(hdis("backtest", "--json", "--policy", first).out)
    summary, months = record["summary"], record["months"]
    assert summary["months"] == len(months) >= 48
    fooled = [m for m in months if m["month"].startswith("2024") and is_buy(m["table_action"])]
    assert "2024-11" in {m["month"] for m in fooled}
    for month in fooled:
        assert (month["action"], month["revised"]) == ("PREPARE", True)
        assert month["further_fall"] < -0.10
        assert {"supply", "price_held"} <= set(month["failed_guards"])
    assert summary["buys"] == summary["false_bottoms"] == 0
    assert summary["strategies"]["no_guards"]["false_bottoms"] == summary["guards"]["supply"]["false_bottoms"] >= 5
    assert {m["turn"] for m in months} == {None}
    assert not any(trough["lasting"] for trough in summary["troughs"])


def test_on_the_sample_it_finds_the_true_bottom_and_not_the_false_one(on_sample):
    summary = on_sample.summary
    assert list(summary.windows.values()) == ["caught"]
    assert summary.first_buy >= "2024-06"
    assert summary.false_bottoms == 0 < summary.strategies["first_up_month"].false_bottoms
    assert summary.strategies["turn"].buys == sum(month.turn == "open" for month in on_sample.months) > 0
    assert summary.strategies["always_wait"].missed_windows == 1
    assert summary.strategies["always_buy"].open == summary.open_months


def test_the_sample_is_labelled_everywhere(on_sample, small):
    assert as_text([on_sample], full=True).startswith(SYNTHETIC)
    assert SYNTHETIC in render_html([on_sample])
    assert SYNTHETIC not in as_text([small], full=True) + render_html([small])


def test_months_before_the_mortgage_rules_say_what_stood_in(on_sample):
    assert any("mortgage rules on record start on 2021-06-01" in note for note in on_sample.summary.notes)


def test_a_few_seeded_markets():
    """The benchmark measures 200 of each."""
    shapes = ("steady fall", "flat bottom", "gentle V", "sharp V")
    fall, *bottoms = (seeded_markets.measure(seeded_markets.SCENARIOS[shape], range(1, 4)) for shape in shapes)
    assert [result.bought for result in (fall, *bottoms)] == [0, 3, 3, 3]
    assert all(result.median_months >= 6 and result.survival > 0.75 for result in bottoms)


def of_peel(keep):
    return [row._replace(area="peel") for row in ROWS if row.series in ACTIVITY and keep(row.period)]


def test_an_area_with_a_few_scattered_months_has_the_gtas_whole_record(small):
    scattered = backtest(ROWS + of_peel(lambda period: period.month == 4), area="peel")
    assert [(m.month, m.action) for m in scattered.months] == [(m.month, m.action) for m in small.months]


def test_an_area_whose_own_figures_end_early_has_the_gtas_record_after_that():
    summary = backtest(ROWS + of_peel(lambda period: period.year < 2023), area="peel").summary
    assert (summary.last_month, summary.not_judged) == ("2023-02", {})


def test_each_month_is_what_decide_says_on_its_day(small):
    assert 0 < small.summary.buys < small.summary.months
    for month in small.months[::2]:
        state = pipeline_on(ROWS).assess(Buyer(), month.judged_on)
        assert (state.month, state.decision.action, state.regret.rms) == (month.month, month.action, month.rms)


def test_it_judges_each_month_once_and_compiles_no_more(small):
    pipeline, compiled = pipeline_on(small_market(("condo", "freehold"))), compilations()
    record = run_backtest(pipeline, Buyer(profile=Profile(segment="freehold")), LAST_DAY)
    assert pipeline.judge.judgements_made == 2 * record.summary.months  # its own segment, and condos
    assert compilations() == compiled


def test_it_says_where_it_starts_and_why(small):
    assert small.summary.first_month == "2021-12"
    assert re.search("starts in December 2021.*60 months of prices", small.summary.notes[0])


def test_an_earlier_end_changes_no_decision_and_sees_no_later_price(small):
    early = backtest(ROWS, date(2022, 6, 30))
    assert [m.action for m in early.months] == [m.action for m in small.months[:6]]
    assert early.months[-1].further_fall is None


def test_a_guard_that_stops_every_buy_is_credited_alone(small):
    brief_stay = backtest(ROWS, horizon_years=2).summary
    assert brief_stay.buys == 0
    assert brief_stay.guards["short_stay"].alone == small.summary.buys > 0


def test_decisions_read_their_own_vintage_and_outcomes_the_newest(small):
    old, new = as_vintage(ROWS, date(2022, 3, 18), lambda _: 1.2), as_vintage(ROWS, LAST_DAY)
    record = backtest(without_prices(ROWS) + old + new)
    assert [m.month for m in record.months if not m.revised] == ["2022-02", "2023-02"]
    assert record.summary.outcome_vintage == "2023-02/2023-03-18"
    assert [m.further_fall for m in record.months] == [m.further_fall for m in small.months]
    assert record.months[0].rms != small.months[0].rms
    assert "2022-03 r" in as_text([record], full=True)


def test_an_unadjusted_price_is_adjusted_before_it_is_scored():
    winter_dips = as_vintage(ROWS, LAST_DAY, lambda period: 0.9 if period.month == 1 else 1.0, PRICES[1])
    assert {m.outcome for m in backtest(without_prices(ROWS) + winter_dips).months} == {"open"}


@pytest.mark.parametrize(("series", "lost"), [("sales", ["2023-01"]), (PRICES[0], ["2023-01", "2023-02"])])
def test_a_month_with_no_decision_is_named(series, lost):
    record = backtest([row for row in ROWS if (row.series, row.period) != (series, date(2023, 1, 1))])
    assert all(month.price for month in record.months)
    assert list(record.summary.not_judged) == lost
    assert "No decision for January 2023" in as_text([record], full=True)


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.names, self.links = [], []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.names.append(tag)
        self.links += [value for name, value in attrs if name in {"href", "src", "xlink:href"}]


def test_the_report_stands_alone_and_keeps_text_as_text(small):
    hostile = small.model_copy(update={"buyer": Buyer(profile=Profile(name="<script>alert(1)</script>\x1b[2J"))})
    page = render_html([small, hostile])
    tags = Tags(page)
    assert tags.names.count("svg") == 8
    assert "script" not in tags.names
    assert all(link.startswith(("#", "data:")) for link in tags.links)
    assert "&lt;script&gt;" in page
    assert "\x1b" not in as_text([hostile], full=True)


@pytest.mark.parametrize("rules", [1, 2])
def test_the_terminal_is_short_unless_asked_and_has_no_code_names(rules):
    record = backtest(ROWS, rules=rules)
    assert len(as_text([record]).splitlines()) <= 30
    assert not re.search(r"BUY|WAIT|PME|\w_\w", as_text([record], full=True))
    assert "<svg" in render_html([record])


def test_one_month_is_enough_for_every_output():
    studies = ("calibration", "stability")
    record = run_backtest(pipeline_on(ROWS), Buyer(), date(2022, 1, 18), studies=studies)
    assert "1 month," in as_text([record], full=True)
    assert "Stability" in render_html([record])


def test_all_segments_names_those_without_data(hdis, home, tmp_path):
    store(small_market(("condo", "townhouse")))
    result = hdis("backtest", "--all-segments", "--json", "--html", tmp_path / "record.html")
    assert [record["segment"] for record in json.loads(result.out)] == ["condo", "townhouse"]
    assert "'freehold' is left out" in result.err
    assert "Townhouses in the GTA" in (tmp_path / "record.html").read_text()
    assert not (home / "ledger.sqlite").exists()


def test_the_studies_are_opt_in(hdis):
    store(ROWS)
    flags = ("backtest", "--as-of", "2022-02-18")
    assert not re.search("Calibration|Stability|Sensitivity", hdis(*flags).out)
    text = hdis(*flags, "--calibration", "--stability", "--sensitivity").out
    assert "Below P10" in text
    assert f"{stability.TRIALS} seeded reruns" in text
    assert f"Each of {len(sensitivity.THRESHOLDS[2])} thresholds" in text


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--as-of", "2021-06-01"], "60 are needed"),
        (["--as-of", "2001-01-01"], "Choose a later date"),
        (["--segment", "freehold"], "hdis import"),
        (["--segment", "condo", "--all-segments"], "Give one of them"),
        (["--html", "nowhere/record.html"], "a folder that exists"),
        (["--html", "notes.txt"], "is not an HTML file"),
    ],
)
def test_mistakes_exit_2(hdis, tmp_path, monkeypatch, flags, message):
    store(ROWS)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    result = hdis("backtest", *flags)
    assert (result.code, result.out) == (2, "")
    assert message in result.err
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_an_empty_store_says_how_to_get_data(hdis):
    result = hdis("backtest", "--all-segments")
    assert result.code == 2
    assert "--sample" in result.err
