import json
import re
import shlex
from datetime import date, timedelta

import pytest

from hdis.cli import main
from hdis.pipeline import Pipeline
from hdis_shared.base import clock
from hdis_shared.data.dataset import Dataset
from hdis_shared.model.decision import is_buy
from hdis_shared.stores.ledger import Ledger
from hdis_shared.stores.observations import ObservationStore
from hdis_shared.wording.notices import SYNTHETIC
from hdis_shared.wording.reasons import GUARD_WORDS
from tests.support.markets import BOLD, FALSE_BOTTOM, JUDGED, POLICY, TRUE_BOTTOM, flat_market
from tests.support.memo_cases import unwrapped

BOLD_TOML = "risk_tolerance_pct = 15\nloss_aversion = 1.2\nfomo_sensitivity = 2.5\n"


def fill(home, observations):
    ObservationStore(home / "observations.sqlite").add_file("test.csv", "0", JUDGED, [], lambda _: observations)


@pytest.fixture
def bold(tmp_path):
    (tmp_path / "bold.toml").write_text(BOLD_TOML)
    return tmp_path / "bold.toml"


@pytest.fixture(scope="module")
def real_home(real_data, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HDIS_HOME", str(home := tmp_path_factory.mktemp("real")))
        assert main(["import", str(real_data / "gta")]) == 0
    return home


@pytest.fixture
def real(real_home, monkeypatch):
    monkeypatch.setenv("HDIS_HOME", str(real_home))
    return Pipeline(Dataset(ObservationStore(real_home / "observations.sqlite").observations()), POLICY)


def test_april_2026_is_a_wait_by_row_1(hdis, real):
    result = json.loads(hdis("decide", "--as-of", "2026-04-20", "--json").out)
    assert (result["month"], result["segment"]) == ("2026-03", "condo")
    assert (result["decision"]["action"], result["decision"]["row"]) == ("WAIT", 1)
    assert [result["data"][key] for key in ("sample", "revised", "overdue")] == [False, False, []]


def test_no_day_of_2024_gives_a_bold_buyer_a_buy(real):
    days = (date(2024, 1, 1) + timedelta(days=n) for n in range(366))
    decisions = [real.assess(BOLD, day, brief=True).decision for day in days]
    assert any(is_buy(d.table_action) for d in decisions) and not any(is_buy(d.action) for d in decisions)


def test_what_stopped_policy_1_in_december_2024_is_said_in_plain_words(hdis, real, bold, tmp_path):
    (tmp_path / "one.toml").write_text("rules = 1\n")
    text = unwrapped(hdis("decide", "--as-of", "2024-12-20", "--profile", bold, "--policy", tmp_path / "one.toml").out)
    assert text.startswith("PREPARE") and GUARD_WORDS["supply"] in text and "price_held" not in text


def test_late_2022_reads_as_a_rate_shock(real):
    regimes = {real.assess(BOLD, date(2022, month, 20), brief=True).regime.regime for month in (10, 11, 12)}
    assert regimes == {"rate_shock_correction"}


def test_today_the_real_price_is_months_overdue(hdis, real):
    before, call, _ = unwrapped(hdis("decide").out).partition("WAIT: ")
    assert call and before.startswith("Stale data") and "months overdue (last: March 2026)" in before


@pytest.mark.parametrize(("day", "action"), [("2022-06-18", "WAIT"), (FALSE_BOTTOM, "PREPARE"), (TRUE_BOTTOM, "BUY")])
def test_the_sample_walks_through_wait_prepare_and_buy(hdis, day, action):
    label, call, *rest = hdis("decide", "--sample", "--as-of", day).out.splitlines()
    assert label == SYNTHETIC and call.startswith(action)
    assert sum(line.startswith(("  yes ", "  no ")) for line in rest) == 3
    assert not re.search(r"\w_\w|\brow \d|[Gg]uard|[Ll]everage", " ".join(rest))


def test_the_demo_fits_one_screen_and_gives_no_hint_that_would_change_nothing(hdis):
    lines = hdis("decide", "--sample").out.splitlines()
    assert (len(lines) <= 24, max(map(len, lines)) <= 80) == (True, True)
    assert lines[-1].endswith("hdis memo --sample") and "hdis init" not in "".join(lines)


def test_a_hint_is_about_the_same_buyer_and_never_replaces_a_profile(hdis, home, monkeypatch):
    monkeypatch.setattr(clock, "today", lambda: JUDGED)
    fill(home, flat_market())
    assert "hdis init" in hdis("decide").out
    assert hdis("init", "--buyer", "Ana & Bo", "--price", "500k").code == hdis("init", "--price", "400k").code == 0
    text = hdis("decide", "--buyer", "Ana & Bo", "--as-of", JUDGED).out
    _, *hint = shlex.split(text.rpartition("For more: ")[2])
    assert "hdis init" not in text + hdis("decide").out
    assert "For Ana & Bo" in hdis(*hint).out


def test_the_first_decision_after_a_change_of_rules_says_so(hdis, home, monkeypatch):
    monkeypatch.setattr(clock, "today", lambda: JUDGED)
    fill(home, flat_market())
    (home / "policy.toml").write_text("rules = 1\n")
    assert "rules have changed" not in hdis("decide").out
    (home / "policy.toml").unlink()
    assert "rules have changed" in hdis("memo").out
    assert hdis("decide").out.startswith("The rules have changed")


def test_the_json_has_its_promised_shape(hdis, bold):
    result = json.loads(hdis("decide", "--sample", "--as-of", TRUE_BOTTOM, "--profile", bold, "--json").out)
    promised = {
        "data": "sample revised overdue",
        "signals": "rates inventory momentum affordability",
        "regime": "regime cycle_stage source",
        "plateau": "components probability detected streak_months status",
        "leverage": "score",
        "montecarlo": "binding baseline stress",
        "regret": "rms",
        "decision": "action row table_action failed_guards confidence",
    }
    assert all(set(keys.split()) <= set(result[section]) for section, keys in promised.items())
    assert list(result["plateau"]["components"]) == ["PME", "IS", "SS", "RPN", "AR"]
    assert -1 < result["montecarlo"]["stress"]["p10"] < result["montecarlo"]["stress"]["p25"] < 0
    assert is_buy(result["decision"]["action"]) and result["data"]["sample"]


def test_only_a_live_decision_is_recorded_and_only_once(hdis, home, bold, monkeypatch):
    monkeypatch.setattr(clock, "today", lambda: JUDGED)
    fill(home, flat_market())
    for flags in (["--sample"], ["--as-of", JUDGED], ["--profile", bold], ["--segment", "condo"]):
        assert hdis("decide", *flags).code == 0
    ledger = Ledger(home / "ledger.sqlite")
    assert ledger.entries() == []
    assert hdis("decide").code == hdis("decide", "--json").code == 0
    assert [event.subject for _, event in ledger.unsent()] == ["decision.changed", "decision.made"]


def test_mistakes_exit_2_and_say_what_to_do(hdis, home, tmp_path):
    def refusal(*flags):
        result = hdis("decide", "--json", *flags)
        assert (result.code, result.out) == (2, "")
        return result.err

    assert "no market data yet. Run `hdis fetch`" in refusal()
    fill(home, flat_market())
    assert "60 are needed. Run `hdis fetch`" in refusal("--as-of", "2021-09-01")
    assert "Choose a later date" in refusal("--as-of", "0001-01-01")
    assert "like 2026-04-20" in refusal("--as-of", "last week")
    assert "for freehold in gta is not in the store" in refusal("--segment", "freehold")
    (tmp_path / "typo.toml").write_text("incme = 1")
    assert "income" in refusal("--profile", tmp_path / "typo.toml")
    assert "nowhere.toml" in refusal("--profile", tmp_path / "nowhere.toml")
    (home / "buyers").mkdir()
    for name in ("first", "second"):
        (home / "buyers" / f"{name}.toml").write_text(BOLD_TOML)
    assert "--buyer: first, second" in refusal()
    assert "Did you mean 'second'" in refusal("--buyer", "secnd")
