"""The ledger as a buyer uses it: history, depart and replay."""

import json
from datetime import date

import pytest

from hdis_shared.base import clock
from hdis_shared.base.settings import Settings
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.health import FeedHealth
from hdis_shared.data.observations import snapshot_of
from hdis_shared.events import BuyerEvent
from hdis_shared.stores.ledger import Ledger
from hdis_shared.stores.observations import ObservationStore
from hdis_shared.wording.notices import SYNTHETIC
from tests.support.record import LAST_DAY, as_vintage, pipeline_on, small_market, store, tamper

ROWS = small_market()
DAYS = (date(2022, 1, 20), date(2022, 1, 27), date(2022, 11, 20))


@pytest.fixture
def decide(hdis, monkeypatch):
    def on(day, *flags):
        monkeypatch.setattr(clock, "today", lambda: day)
        assert hdis("decide", *flags).code == 0

    store(ROWS)
    return on


@pytest.fixture
def three(decide):
    for day in DAYS:
        decide(day)


def profile(home, name, text):
    (home / "buyers").mkdir(exist_ok=True)
    (home / "buyers" / f"{name}.toml").write_text(text)


def record(edit, *, sample=False, feeds=()):
    """An entry as the services would write it."""
    settings, pipeline = Settings.from_env(), pipeline_on(ROWS)
    pipeline.sample, pipeline.feeds = sample, feeds
    store(ROWS)
    Ledger(settings.ledger_db).record(
        BuyerEvent(
            store=ObservationStore(settings.observations_db).id,
            run=1,
            sample=sample,
            policy=pipeline.policy,
            snapshot=snapshot_of(ROWS),
            assessment=edit(pipeline.assess(Buyer(), DAYS[0])),
        )
    )


def test_entries_replay_after_the_data_profile_and_policy_have_all_changed(hdis, home, decide):
    profile(home, "default", "rent = 2000")
    decide(DAYS[0])
    store(as_vintage(ROWS, date(2022, 1, 18), lambda period: 1 + period.month / 100))
    profile(home, "default", "rent = 3000")
    (home / "policy.toml").write_text("[plateau]\nslope_band = 0.02")
    decide(DAYS[0])
    first, second = (Ledger(home / "ledger.sqlite").record_of(n).assessment for n in (1, 2))
    assert first.signals.momentum != second.signals.momentum
    result = hdis("replay", "--all", "--json")
    assert result.code == 0
    assert [(r["entry"], r["same"], r["not_compared"]) for r in json.loads(result.out)] == [
        (1, True, []),
        (2, True, []),
    ]
    assert hdis("replay").out.startswith("Entry 2 ")


@pytest.mark.parametrize(
    ("file", "table", "change", "message"),
    [
        ("observations", "observations", "value = value + 1 WHERE id = 5", "They have been altered"),
        ("observations", "observations", "period = 'soon' WHERE id = 5", "cannot be read"),
        ("ledger", "policies", "policy = json_set(policy, '$.memo.regret_move', 0.2)", "stored policy has the hash"),
        ("ledger", "policies", "policy = '{}'", "cannot be read"),
        ("ledger", "entries", "assessment = json_set(assessment, '$.buyer.profile.rent', 1)", "stored profile"),
        ("ledger", "entries", "assessment = json_set(assessment, '$.decision.row', 6)", "decision.row: 6 became"),
        ("ledger", "entries", "assessment = json_set(assessment, '$.as_of', '2022-06-20')", "DIFFERENT"),
        ("ledger", "entries", "call = json_set(call, '$.action', 'BUY_SELECTIVE')", "call.action"),
        ("ledger", "entries", "week = json_set(week, '$.leverage', 0.1)", "week.leverage"),
    ],
)
def test_an_altered_input_or_result_fails(hdis, home, decide, file, table, change, message):
    decide(DAYS[0])
    tamper(home / f"{file}.sqlite", table, change)
    result = hdis("replay", 1)
    assert result.code == 1
    assert message in " ".join(result.out.split())
    assert "0 of 1 recomputed" in result.out


def test_a_lost_store_fails(hdis, home, decide):
    decide(DAYS[0])
    (home / "observations.sqlite").unlink()
    result = hdis("replay")
    assert result.code == 1
    assert "another store" in " ".join(result.out.split())


def test_a_changed_rule_shows_as_a_difference(hdis, decide, monkeypatch):
    decide(DAYS[2])
    monkeypatch.setattr("hdis_services.plateau.step.probability", lambda met, rules: 0.0)
    result = hdis("replay", "--json")
    [replay] = json.loads(result.out)
    assert (result.code, replay["action"], replay["replayed_action"]) == (1, "BUY_HIGH_CONVICTION", "WAIT")
    assert replay["differences"][0]["path"] == "decision.action"


@pytest.mark.parametrize(
    "change",
    [
        "assessment = json_set(assessment, '$.decision.guards[0].reason', 'x', '$.decision.gates[0].label', 'x')",
        "assessment = json_set(assessment, '$.decision.reach.summary', 'x', '$.purchase.assumed.price', 'x')",
        "assessment = json_set(assessment, '$.data.notes', json('[\"x\"]'), '$.decision.reasons', json('[]'))",
        "call = json_set(call, '$.reasons', json('[\"x\"]'))",
        "assessment = json_remove(assessment, '$.leverage.range_source', '$.history.turn', '$.purchase.principal')",
        "week = json_remove(week, '$.monthly_cost', '$.signals.rates.for_costs')",
    ],
)
def test_other_wording_and_fields_newer_than_the_entry_make_no_difference(hdis, home, decide, change):
    decide(DAYS[0])
    tamper(home / "ledger.sqlite", "entries", change)
    assert hdis("replay").code == 0


def test_the_first_decision_after_the_rules_change_says_so_and_each_replays_by_its_own(hdis, home, decide):
    (home / "policy.toml").write_text("rules = 1")
    decide(DAYS[0])
    (home / "policy.toml").unlink()
    first, again = (json.loads(hdis("decide", "--json").out) for _ in range(2))
    assert first == again and first["previous_rules"] == 1
    decide(DAYS[1])
    ledger = Ledger(home / "ledger.sqlite")
    states = [ledger.record_of(entry.id).assessment for entry in ledger.entries()]
    assert [(state.rules, state.previous_rules) for state in states] == [(1, None), (2, 1), (2, None)]
    assert not [event for _, event in ledger.unsent() if event.subject == "alert.raised"]
    assert hdis("replay", "--all").code == 0
    assert [line["turn"] for line in json.loads(hdis("history", "--json").out)] == [None, "waiting", "waiting"]


def test_it_uses_the_recorded_feeds_and_sample_flag(hdis):
    record(lambda state: state, sample=True, feeds=[FeedHealth(feed="valet", breaker="open", failures=3)])
    result = hdis("replay")
    assert result.code == 0
    assert result.out.startswith(SYNTHETIC)
    assert hdis("history").out.startswith(SYNTHETIC)


@pytest.mark.parametrize(("source", "code"), [("model", 0), ("rules", 1)])
def test_only_what_a_model_wrote_is_left_out_and_it_says_so(hdis, source, code):
    def reword(state):
        regime = state.regime.model_copy(update={"source": source, "analogue": "2020-2021", "signals_used": ()})
        quality = state.plateau.quality.model_copy(update={"reason": "the model timed out"})
        return state.model_copy(
            update={"regime": regime, "plateau": state.plateau.model_copy(update={"quality": quality})}
        )

    record(reword)
    result = hdis("replay")
    assert result.code == code
    left_out = f"asks no language model: {'regime, ' * (source == 'model')}plateau.quality.reason."
    assert left_out in " ".join(result.out.split())


def test_history_marks_changes_and_shows_departures(hdis, three):
    assert hdis("depart", "--did", "bought\x1b[2J", "--why", "our lease ended", "--on", "2022-03-01").code == 0
    lines = json.loads(hdis("history", "--json").out)
    assert [(line["entry"], line["changed"]) for line in lines] == [(1, True), (2, False), (3, True)]
    assert [len(line["departures"]) for line in lines] == [0, 1, 0]
    assert lines[1]["departures"] == [{"day": "2022-03-01", "did": "bought\x1b[2J", "why": "our lease ended"}]
    text = hdis("history", "--changes").out
    assert ["*" in row for row in text.splitlines() if "default" in row] == [True, False, True]
    assert "Why: our lease ended" in text
    assert "\x1b" not in text


def test_changes_only_and_a_repeated_note_is_kept_once(hdis, three):
    for expected in ("Recorded against entry 3", "Already recorded"):
        assert hdis("depart", "--did", "waited", "--why", "nerves").out.startswith(expected)
    lines = json.loads(hdis("history", "--changes", "--json").out)
    assert [(line["entry"], len(line["departures"])) for line in lines] == [(1, 0), (3, 1)]


def test_several_buyers_are_kept_apart(hdis, home, decide):
    for name in ("couple", "single"):
        profile(home, name, "")
        decide(LAST_DAY, "--buyer", name)
    note = ("depart", "--did", "waited", "--why", "nerves", "--json")
    assert "Choose one with --buyer: couple, single" in hdis(*note).err
    assert json.loads(hdis(*note, "--buyer", "couple").out)["entry"] == 1
    assert [line["departures"] for line in json.loads(hdis("history", "--buyer", "single", "--json").out)] == [[]]
    assert hdis("replay", "--buyer", "couple").out.startswith("Entry 1 ")


def test_mistakes_exit_2_and_record_nothing(hdis, home, decide):
    decide(DAYS[0])
    note = ["depart", "--did", "bought", "--why", "lease"]
    mistakes = {
        "There is no entry 9": ["replay", 1, 9],
        "not both": ["replay", 1, "--all"],
        "Did you mean 'default'": ["history", "--buyer", "defualt"],
        "in the future": [*note, "--on", "2022-01-21"],
        "before the advice": [*note, "--on", "2022-01-19"],
        "There is no entry 0": [*note, "--entry", 0],
        "it is empty": [*note, "--why", " "],
    }
    for message, command in mistakes.items():
        result = hdis(*command)
        assert (result.code, result.out) == (2, "")
        assert message in result.err
    assert Ledger(home / "ledger.sqlite").departures() == []


def test_an_empty_ledger(hdis):
    assert json.loads(hdis("history", "--json").out) == []
    assert "`hdis decide` records" in hdis("history").out
    assert hdis("replay", "--all").code == hdis("depart", "--did", "a", "--why", "b").code == 2
