import json
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis.features.record.market_history import MarketHistory
from hdis.features.record.markets import policy_1
from hdis.features.record.markets.html import render_html
from hdis.features.record.markets.judged import JudgedMarket
from hdis.features.record.markets.sample import TOWNS
from hdis.features.record.markets.score import score_markets
from hdis.pipeline import Pipeline
from hdis_shared.base.dates import month_label, parse_month
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.dataset import Dataset
from hdis_shared.policy.loading import default_policy, override
from hdis_shared.wording.notices import SYNTHETIC
from tests.benchmarks import seeded_markets
from tests.support.other_markets import FIRST, path, price_table
from tests.support.record import LAST_DAY, small_market

POLICY = default_policy(2)
V = path((12, 0.01), (12, -0.01), (60, 0.01))
CREA = "publishers/crea/Seasonally Adjusted (M).xlsx"


def own_market(pipeline, day):
    """What a decision for condos reads on that day."""
    inputs = pipeline.judge.current("condo", "gta", day).inputs
    listings, rate = (inputs.views[name].carried(inputs.price.months) for name in ("active_listings", "policy_rate"))
    return MarketHistory("", int(inputs.price.months[0]), inputs.price.values, listings=listings, policy_rate=rate)


def scored(*prices, policy=POLICY, **series):
    markets = [MarketHistory(f"m{n}", FIRST, np.array(each), **series) for n, each in enumerate(prices)]
    return score_markets(markets, policy, "files", (), Dataset([]).library)


@pytest.mark.parametrize(
    ("name", "starts", "skipped", "turn", "at_once"),
    [
        ("us_cities_prices", 2860, ["supply"], (0.0242, 7.70, 0.951, 0.130, 0.052), (0.0624, 0, 1, 0.250, 0.141)),
        ("us_national", 95, [], (0.0348, 5.95, 1, 0.232, 0), (0.0509, 0, 1, 0.368, 0.116)),
        ("us_metros", 1852, [], (0.0116, 4.37, 0.981, 0.009, 0), (0.0075, 0, 1, 0.019, 0)),
    ],
)
def test_the_us_markets(hdis, real_data, name, starts, skipped, turn, at_once):
    found = json.loads(hdis("evidence", real_data / "markets" / f"{name}.csv", "--json").out)
    digits = {"over_low": 4, "months_waited": 2, "bought": 3, "fell_5": 3, "fell_10": 3}
    assert (found["starts"], found["skipped_signs"]) == (starts, skipped)
    assert list(found["rules"]) == ["turn", "at_once", "never", "policy_1"]
    for rule, expected in (("turn", turn), ("at_once", at_once)):
        assert tuple(round(found["rules"][rule][key], n) for key, n in digits.items()) == expected
    assert 0 < len(found["downturns"]) <= found["falls"] < starts / 20


@pytest.mark.parametrize(
    ("name", "starts", "paid", "fell"),
    [
        ("rich_countries", 839, [0.026, 0.055], [0.061, 0.219]),  # Japan only up to the first gap in its rows
        ("england_regions", 625, [0.021, 0.021], [0.047, 0.083]),
        ("london_boroughs", 1337, [0.046, 0.029], [0.070, 0.172]),
    ],
)
def test_the_markets_that_the_turn_was_not_chosen_on(hdis, real_data, name, starts, paid, fell):
    found = json.loads(hdis("evidence", real_data / "markets" / f"{name}.csv", "--json").out)
    assert found["starts"] == starts
    for key, expected in (("over_low", paid), ("fell_5", fell)):
        assert [round(found["rules"][rule][key], 3) for rule in ("turn", "at_once")] == expected


@pytest.mark.parametrize("written", ["{year}-Q{quarter}", "{year}-{first:02}-01", "{year}-{last:02}"])
def test_a_quarterly_v_worked_out_by_hand(hdis, tmp_path, written):
    """The low is quarter 8, and 6 to 10 are over 5% down. The signs hold in quarter 10, so the turn buys in 11."""
    prices = [round(price) for price in V[::3]]
    dates = [
        written.format(year=2000 + n // 4, quarter=n % 4 + 1, first=n % 4 * 3 + 1, last=n % 4 * 3 + 3)
        for n in range(len(prices))
    ]
    rows = "".join(f"A,{day},{price}\n" for day, price in zip(dates, prices, strict=True))
    (table := tmp_path / "q.csv").write_text(f"market,date,benchmark_price_sa\n{rows}")
    found = json.loads(hdis("evidence", table, "--json").out)
    turn = found["rules"]["turn"]
    assert (found["starts"], found["markets"][0]["first_month"], turn["months_waited"]) == (5, "2000-01", 9)
    assert turn["over_low"] == pytest.approx(np.mean([prices[11] / prices[max(at, 8)] - 1 for at in range(6, 11)]))
    assert found["rules"]["policy_1"]["over_low"] is None


def test_with_no_file_it_scores_the_boards_that_were_imported(hdis, real_data):
    hdis("import", real_data / CREA, real_data / "gta" / "rates_weekly.csv")
    assert "only from January 2010" in json.loads(hdis("evidence", "--json").out)["notes"][0]
    hdis("import", real_data / "markets" / "canada_policy_rate_2004_2009.csv")
    gta = [word for name in ("Greater Toronto", "mississauga", "Oakville Milton") for word in ("--without", name)]
    found = json.loads(hdis("evidence", "--json", *gta).out)
    assert (found["source"], len(found["markets"]), found["risk"]) == ("boards", 46, {})
    assert ["BIS" in note for note in found["notes"]] == [True]
    assert [round(found["rules"][rule]["over_low"], 3) for rule in ("turn", "at_once")] == [0.050, 0.036]
    assert "price" not in found["markets"][0]


def test_with_no_boards_it_says_what_to_import(hdis):
    result = hdis("evidence")
    assert (result.code, result.out) == (2, "")
    assert "CREA" in result.err


def test_the_sample_is_labelled_everywhere(hdis, tmp_path):
    result = hdis("evidence", "--sample", "--full", "--html", page := tmp_path / "evidence.html")
    assert result.out.startswith(SYNTHETIC)
    assert SYNTHETIC in page.read_text()
    assert page.read_text().count("(synthetic sample)</title>") == page.read_text().count("<svg") == 2 + TOWNS
    assert json.loads(hdis("evidence", "--sample", "--json").out)["sample"] is True


def test_a_v_worked_out_by_hand():
    """The low is month 24. Months 18 to 30 are over 5% down; month 28 is the first no lower than six before."""
    found = scored(V)
    (market,), starts = found.markets, np.arange(18, 31)
    assert (found.starts, found.falls, market.open[0].first) == (13, 1, month_label(FIRST + 29))
    paid = [V[max(start, 29)] / V[max(start, 24)] - 1 for start in starts]
    assert found.rules["turn"].over_low == pytest.approx(np.mean(paid))
    assert found.rules["turn"].months_waited == pytest.approx(np.maximum(29 - starts, 0).mean())
    assert found.rules["at_once"].fell_5 == pytest.approx(1 / 13)  # only from month 18 is the low 5% down
    never = found.rules["never"]
    assert (never.months_waited, never.bought, never.fell_5) == (36, 0, None)


def test_falls_are_counted_apart_and_merged_across_markets():
    twice = path((12, 0.01), (12, -0.01), (40, 0.01), (12, -0.01), (60, 0.01))
    found = scored(twice, twice, V)
    assert ([market.falls for market in found.markets], found.falls, len(found.downturns)) == ([2, 2, 1], 5, 2)


def test_a_sign_is_skipped_only_where_its_series_is_absent():
    rising = np.arange(len(V), dtype=float)
    assert scored(V).skipped_signs == ("supply", "rates")
    held_up = scored(V, policy_rate=rising)
    assert (held_up.skipped_signs, held_up.rules["turn"].bought) == (("supply",), 0)
    late = scored(V, listings=np.where(rising < 12, np.nan, 1000.0))
    assert (late.skipped_signs, late.starts) == (("rates",), 5)  # the sign can be worked out from month 26


def test_a_policy_moves_the_rule_and_not_the_starts():
    patient = scored(V, policy=override(POLICY, {"turn": {"confirm_months": 4, "correction_fall": -0.02}}))
    assert patient.starts == 13
    assert patient.markets[0].open[0].first == month_label(FIRST + 31)
    assert scored(V, policy=default_policy(1)).rules == scored(V).rules


def test_a_market_that_never_fell_has_nothing_to_score(hdis, tmp_path):
    (table := tmp_path / "up.csv").write_text(price_table(Up=path((80, 0.01))))
    found = json.loads(hdis("evidence", table, "--json").out)
    assert (found["starts"], found["rules"]["turn"]["over_low"]) == (0, None)
    assert "nothing to score" in hdis("evidence", table, "--full", "--html", tmp_path / "up.html").out


@given(st.lists(st.tuples(st.integers(1, 25), st.floats(-0.03, 0.03)), min_size=4, max_size=10))
def test_scores_agree_with_a_plain_walk_from_each_start(legs):
    prices = np.array(path(*legs))
    found, turns = scored(prices), JudgedMarket(MarketHistory("", 0, prices), POLICY.turn).turns
    starts = [at for at in range(6, len(prices) - 36) if round(prices[at] / prices[: at + 1].max() - 1, 9) <= -0.05]
    waits = [next((wait for wait in range(36) if turns.open[at + wait]), 36) for at in starts]
    paid = [prices[at + wait] / prices[at : at + 37].min() - 1 for at, wait in zip(starts, waits, strict=True)]
    assert found.starts == len(starts)
    if starts:
        turn = found.rules["turn"]
        assert (turn.months_waited, turn.over_low) == pytest.approx((np.mean(waits), np.mean(paid)), abs=1e-8)


def test_the_turn_here_is_the_one_that_decisions_see():
    pipeline = seeded_markets.market(seeded_markets.SCENARIOS["flat bottom"], 2)
    course = JudgedMarket(own_market(pipeline, seeded_markets.END), POLICY.turn)
    judged = pipeline.market("gta", seeded_markets.END, ["condo"]).signals["condo"].months
    states = [course.turns.state(parse_month(month.month) - course.history.first) for month in judged]
    assert states == [month.turn.state for month in judged]
    assert {"waiting", "open"} <= set(states)


def test_policy_1_here_passes_where_its_own_market_guards_do():
    pipeline = Pipeline(Dataset(small_market()), first := default_policy(1))
    course = JudgedMarket(own_market(pipeline, LAST_DAY), POLICY.turn)
    passes, calendar = policy_1.passes(course, first), pipeline.judge.calendar("condo", "gta")
    days = {month: day for month, day in calendar.items() if day > date(2022, 2, 1)}
    own = [not pipeline.assess(Buyer(), day, brief=True).decision.failed_guards for day in days.values()]
    assert [passes[month - course.history.first] for month in days] == own
    assert any(own)


def test_a_market_s_name_stays_text(hdis, tmp_path):
    (table := tmp_path / "m.csv").write_text(price_table(**{"<script>x</script>\x1b[2J": V}))
    assert "\x1b" not in hdis("evidence", table, "--full").out
    table.write_text(price_table(Québec=V), "utf-8")
    assert hdis("evidence", table, "--json").out.isascii()  # so that it stays JSON in any locale
    page = render_html(
        score_markets(
            [MarketHistory("<script>x</script>", FIRST, np.array(V))], POLICY, "files", (), Dataset([]).library
        )
    )
    assert "<script" not in page
    assert "&lt;script&gt;" in page
