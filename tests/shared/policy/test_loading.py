import json
from datetime import date

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from hdis.features.record.replay import compare
from hdis_shared.base import clock
from hdis_shared.base.errors import UserError
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.policy.loading import DEFAULTS, UNREAD, default_policy, load_policy, override
from hdis_shared.policy.schema import Policy
from tests.support.markets import FALSE_BOTTOM, TRUE_BOTTOM, sample_pipeline
from tests.support.record import LAST_DAY, small_market, store

DEFAULT = default_policy()
NUMBERS = DEFAULT.model_dump(exclude={"unread"})
STRICT = "[turn]\nconfirm_months = 24\n"


def leaves(table, path=()):
    for key, value in table.items():
        yield from leaves(value, (*path, key)) if isinstance(value, dict) else [(*path, key)]


@pytest.fixture
def written(tmp_path):
    def write(text, name="mine.toml", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return tmp_path / name

    return write


def test_only_what_is_named_changes(written):
    policy = load_policy(written("[leverage.inventory]\none = 7"))
    expected = DEFAULT.model_dump()
    expected["leverage"]["inventory"]["one"] = 7.0
    assert policy.model_dump() == expected
    assert policy.hash != DEFAULT.hash


def test_the_hash_names_the_numbers_not_the_layout(written):
    same = [DEFAULTS, written(""), written(tomli_w.dumps(NUMBERS), "full.toml")]
    same.append(written("# mine\nplateau.z_max = 2\n[plateau.points]\nAR = 15\nPME = 30", "notepad.toml", "utf-16"))
    assert {load_policy(path).hash for path in same} == {DEFAULT.hash}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[plateau]\nslope_bnad = 0.004", "Did you mean 'slope_band'"),
        ("[gaurds]\nstay_years = 3", "Did you mean 'guards'"),
        ("[decision]\nmin_leverage = 60", "decision.min_leverage"),
        ("[decision]\nmin_leverage = high", "It reads: min_leverage = high"),
        ("[decision]\nmin_leverage = true", "cannot be true or false"),
        ("[plateau]\nz_max = nan", "plateau.z_max"),
        ("[plateau.points]\nPME = 40", "add up to 100, not 110"),
        ("[plateau]\nforming = 0.6", "forming must not be above prepare"),
        ("[leverage.inventory]\nweight = 0.5", "add up to 1"),
        ("[montecarlo]\npaths = 10", "montecarlo.paths"),
        ("[guards]\nstay_years = 7\nrules = 1", "Move it above the first heading"),
        ("rules = 3", "rules must be 1 or 2"),
        ("rules = '1'", "rules must be 1 or 2"),
        ("rules = 1\n[turn]\nconfirm_monhts = 3", "Did you mean 'confirm_months'"),
        ("rules = 1\n[history]\nactivity_months = 15", "at least 24"),
        ("[history]\nactivity_months = 14", "at least 15"),
        ("plateau = 3", "plateau"),
        ("[plateau", "not valid TOML"),
    ],
)
def test_a_bad_file_exits_2_naming_the_file_and_the_cause(hdis, written, text, message):
    result = hdis("decide", "--sample", "--policy", written(text))
    assert (result.code, result.out) == (2, "")
    assert "mine.toml" in result.err
    assert message in result.err


def test_rules_1_is_release_1s_policy_to_the_hash(written):
    assert load_policy(written("rules = 1")).hash == "e684e999d4e03163"
    assert load_policy(written("rules = 1\n[plateau]\nz_max = 1")).history.activity_months == 36


def test_a_wider_window_from_an_old_file_still_loads_and_decides(written):
    policy = load_policy(written("[signals]\nwindow_months = 12"))
    assert (policy.rules, policy.needed_activity_months) == (2, 24)
    assert sample_pipeline().varied(policy=policy).assess(Buyer(), TRUE_BOTTOM, brief=True).turn.open


def test_a_key_added_later_leaves_old_hashes_as_they_were():
    class Later(Policy):
        added: int = 7

    stored = default_policy(1).model_dump(exclude_defaults=True)
    assert Later(**stored).hash == default_policy(1).hash != Later(**stored, added=8).hash


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("[plateau]\ncount_any_rise = false", "plateau.count_any_rise"),
        ("rules = 1\nturn.open_months = 3", "turn.open_months"),
    ],
)
def test_a_key_that_the_rules_do_not_read_gets_a_note(hdis, written, text, key):
    decided = json.loads(hdis("decide", "--sample", "--json", "--policy", written(text)).out)
    assert [note for note in decided["data"]["notes"] if key in note]
    assert decided["policy_hash"] == default_policy(decided["rules"]).hash


def test_the_keys_listed_as_unread_change_nothing():
    numbers = {"plateau": {"count_any_rise": True, "moi_change_max": 9, "sales_change_min": 0.5}}
    numbers |= {"leverage": {"range_slope": 1, "range_origin": 0}, "guards": {"streak_months": 99}}
    numbers |= {"montecarlo": {"binding_probability": 1, "binding_leverage": 1}}
    varied = sample_pipeline().varied(policy=override(DEFAULT, numbers))
    assert set(varied.policy.unread) == set(UNREAD[2])
    buyer = Buyer(profile=Profile(risk_model="stress"))
    for day in (FALSE_BOTTOM, TRUE_BOTTOM, date(2025, 12, 18)):
        plain, other = (each.assess(buyer, day) for each in (sample_pipeline(), varied))
        assert {d.path.removeprefix("last_month.") for d in compare(plain, other)[0]} == {"policy_hash"}


def test_a_missing_file_is_an_error_not_the_defaults(hdis, tmp_path, monkeypatch):
    monkeypatch.setenv("HDIS_POLICY", str(tmp_path / "absent.toml"))
    result = hdis("backtest", "--sample")
    assert result.code == 2
    assert "absent.toml" in result.err


@given(
    st.sampled_from(list(leaves(NUMBERS))),
    st.floats() | st.integers(-5, 200) | st.booleans() | st.text(max_size=3) | st.just([]) | st.just({}),
)
def test_any_override_is_refused_or_shows_in_the_hash(path, value):
    for key in reversed(path):
        value = {key: value}
    try:
        policy = override(DEFAULT, value)
    except UserError as error:
        assert path[0] in str(error)
    else:
        assert (policy.hash == DEFAULT.hash) == (policy.model_dump(exclude={"unread"}) == NUMBERS)


def test_the_homes_file_moves_the_decision_and_its_hash_is_on_everything(hdis, home, monkeypatch):
    store(small_market())
    monkeypatch.setattr(clock, "today", lambda: LAST_DAY)
    before = json.loads(hdis("decide", "--json").out)
    (home / "policy.toml").write_text(STRICT)
    strict, after = load_policy(home / "policy.toml").hash, json.loads(hdis("decide", "--json").out)
    assert (before["turn"]["state"], after["turn"]["state"]) == ("open", "first_month")
    assert [line["policy_hash"] for line in json.loads(hdis("history", "--json").out)] == [DEFAULT.hash, strict]
    for command in (["explain"], ["backtest"], ["audit", "--days", 1]):
        assert strict in hdis(*command, "--json").out


def test_the_flag_wins_over_the_variable_and_that_over_the_home(hdis, home, written, monkeypatch):
    def version(*flags):
        return json.loads(hdis("decide", "--as-of", LAST_DAY, "--json", *flags).out)["policy_version"]

    store(small_market())
    (home / "policy.toml").write_text('version = "home"')
    assert version() == "home"
    monkeypatch.setenv("HDIS_POLICY", str(written('version = "variable"')))
    assert version() == "variable"
    assert version("--policy", written('version = "flag"', "flag.toml")) == "flag"
