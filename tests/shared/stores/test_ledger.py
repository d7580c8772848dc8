import sqlite3
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hdis_services.decision.gauges import BuyerGauges
from hdis_shared.base import clock
from hdis_shared.base.database import Database
from hdis_shared.base.errors import UserError
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.data.health import SnapshotRef
from hdis_shared.events import PUBLIC, BuyerEvent
from hdis_shared.policy.loading import default_policy
from hdis_shared.stores.ledger import MIGRATIONS, Ledger
from tests.support.markets import TRUE_BOTTOM, changed, sample_pipeline

POLICY = default_policy(1)
SECRETS = {"name": "Private Name", "income": 187_654, "cash": 45_678, "price": 543_219, "monthly_debts": 9_876}


@pytest.fixture(scope="module")
def state():
    """Under policy 1, whose alerts follow the plateau score."""
    return sample_pipeline().varied(policy=POLICY).assess(Buyer(profile=Profile(**SECRETS)), TRUE_BOTTOM)


@pytest.fixture
def ledger(tmp_path):
    return Ledger(tmp_path / "ledger.sqlite")


def record(ledger, state, run, action="WAIT", store="s", **changes):
    assessment = changed(state, decision__action=action, **changes)
    snapshot = SnapshotRef(rows=0, sha256="")
    return ledger.record(
        BuyerEvent(store=store, run=run, sample=True, policy=POLICY, snapshot=snapshot, assessment=assessment)
    )


def sent(ledger, subject):
    return [event for _, event in ledger.unsent(1000) if event.subject == subject]


def test_each_change_is_one_event_with_its_own_id(ledger, state):
    for run, action in enumerate(["WAIT", "WAIT", "PREPARE", "WAIT", "WAIT_OR_RENT"], 1):
        record(ledger, state, run, action)
    changes = sent(ledger, "decision.changed")
    assert [(c.sequence, c.previous, c.action) for c in changes] == [
        (1, None, "WAIT"),
        (2, "WAIT", "PREPARE"),
        (3, "PREPARE", "WAIT"),
        (4, "WAIT", "WAIT_OR_RENT"),
    ]
    assert len({c.id for c in changes}) == 4 and len(sent(ledger, "decision.made")) == 5


def test_a_week_is_remembered_by_the_buyers_first_numbers_as_its_memo_is(ledger, state):
    for run, profile in enumerate([Profile(), Profile(name="Ana"), Profile(income=90_000), Profile(income=95_000)], 1):
        record(ledger, state, run, buyer__profile=profile)
    [week] = ledger.weeks("default", state.as_of + timedelta(weeks=1))
    assert week.numbers_hash == Profile(income=90_000).hash


@settings(max_examples=15)
@given(deliveries=st.lists(st.integers(1, 8), min_size=1, max_size=12))
def test_repeated_and_late_runs_never_break_the_chain(tmp_path_factory, state, deliveries):
    ledger = Ledger(tmp_path_factory.mktemp("ledger") / "ledger.sqlite")
    for run in deliveries:
        record(ledger, state, run, ["WAIT", "PREPARE", "PREPARE"][run % 3])
    entries, changes = ledger.entries(), sent(ledger, "decision.changed")
    runs = [entry.call.run for entry in entries]
    assert runs == sorted(set(runs)) and runs[-1] == max(deliveries)
    assert [c.previous for c in changes] == [None, *(c.action for c in changes[:-1])]
    assert [(c.run, c.action) for c in changes] == [(e.call.run, e.call.action) for e in entries if e.changed]


def test_buyers_are_separate_and_a_new_store_starts_its_runs_again(ledger, state):
    record(ledger, state, 9)
    assert record(ledger, state, 3, buyer__id="other") and record(ledger, state, 1, "PREPARE", store="new")
    assert {e.call.buyer: e.call.sequence for e in ledger.latest()} == {"default": 2, "other": 1}


def test_a_decision_whose_events_cannot_be_stored_is_not_stored(ledger, state, tmp_path):
    with sqlite3.connect(tmp_path / "ledger.sqlite") as db:
        db.execute("CREATE TRIGGER full BEFORE INSERT ON outbox BEGIN SELECT RAISE(ABORT, 'disk full'); END")
    with pytest.raises(sqlite3.IntegrityError, match="disk full"):
        record(ledger, state, 1)
    assert ledger.entries() == []


def test_the_ledger_is_append_only(ledger, state, tmp_path):
    record(ledger, state, 1)
    with pytest.raises(sqlite3.IntegrityError, match="append-only"), sqlite3.connect(tmp_path / "ledger.sqlite") as db:
        db.execute("DELETE FROM entries")


def signs(on, **more):
    components = {"PME": 0, "IS": on, "SS": 0, "RPN": on, "AR": 1}
    return {"plateau__probability": 0.55 if on else 0.15, "plateau__components": components, **more}


def alerts(ledger, state, *steps):
    runs = [record(ledger, state, run, **step) for run, step in enumerate(steps, 1)]
    return [[event.alert for event in events if event.subject == "alert.raised"] for events in runs]


THREE = ["plateau_reached", "inventory_flat", "rates_stopped_rising"]


def test_alerts_fire_on_their_edges(ledger, state):
    assert alerts(ledger, state, *map(signs, (1, 0, 1, 1, 0, 1))) == [[], [], THREE, [], [], THREE]


def test_staleness_and_a_change_of_segment_fire_no_alert(ledger, state):
    steps = (
        signs(1),
        signs(0, data__stale=("sales",)),
        signs(1),
        signs(1, data__left_out=("rent",), plateau__probability=0.4),
        signs(1),
        signs(0),
        signs(1, data__stale=("sales",)),
        signs(1, segment="freehold"),
    )
    assert not any(alerts(ledger, state, *steps))


def test_public_events_and_gauges_hold_no_money_or_names(ledger, state):
    alerts(ledger, state, signs(0), signs(1, action="PREPARE"))
    public = [event.model_dump_json() for _, event in ledger.unsent() if type(event) in PUBLIC]
    shown = "".join(public) + str([family.samples for family in BuyerGauges(ledger).collect()])
    assert len(public) == 5 and not any(word in shown for word in ("financing", "qualify", "cash", "$"))
    [entry], [call] = ledger.latest(), ledger.public_calls()
    assert set(entry.call.failed_guards) - set(call.failed_guards) == {"financing"}
    assert len(call.reasons) == len(entry.call.reasons) - 1
    assert not [value for value in SECRETS.values() if str(value) in shown]


def test_a_gauge_is_too_coarse_to_be_solved_for_a_buyers_numbers(ledger, state):
    record(ledger, state, 1, regret__rms=0.123456789)
    values = {family.name: sample.value for family in BuyerGauges(ledger).collect() for sample in family.samples}
    assert values["hdis_buyer_rms"] == 0.12


def test_buyer_labels_are_capped(ledger, state):
    for n in range(23):
        record(ledger, state, 1, buyer__id=f"b{n}")
    families = {family.name: family.samples for family in BuyerGauges(ledger).collect()}
    assert (len(families["hdis_buyer_rms"]), families["hdis_buyers_unlabelled"][0].value) == (20, 3)


def test_a_decision_carries_the_four_weeks_before_it(ledger, state):
    for week in range(7):
        record(ledger, state, 2 * week + 1, as_of=TRUE_BOTTOM + timedelta(weeks=week), regret__rms=week / 10)
        record(ledger, state, 2 * week + 2, as_of=TRUE_BOTTOM + timedelta(weeks=week, days=2), regret__rms=-1)
    assert [week.regret.rms for week in sent(ledger, "decision.made")[-1].weeks] == [0.2, 0.3, 0.4, 0.5]


def test_after_a_gap_the_last_weeks_on_record_are_carried(ledger, state):
    for run, week in enumerate((0, 1, 30), 1):
        record(ledger, state, run, as_of=TRUE_BOTTOM + timedelta(weeks=week), regret__rms=run / 10)
    assert [week.regret.rms for week in sent(ledger, "decision.made")[-1].weeks] == [0.1, 0.2]


def test_data_going_stale_and_coming_back_is_announced_once_each_way(ledger, state):
    steps = [(), ("sales",), ("sales", "policy_rate"), (), (), ("sales",)]
    runs = [record(ledger, state, run, data__stale=stale) for run, stale in enumerate(steps, 1)]
    told = [[event.subject for event in events if event.subject.startswith("data.")] for events in runs]
    assert told == [[], ["data.stale"], [], ["data.fresh"], [], ["data.stale"]]
    assert sent(ledger, "data.stale")[0].series == ("sales",)


def test_news_says_when_it_was_recorded_and_release_1_news_is_dated_by_its_decision(ledger, state, tmp_path):
    before = clock.now()
    record(ledger, state, 1)
    assert before <= sent(ledger, "decision.changed")[0].recorded_at <= clock.now()
    with sqlite3.connect(tmp_path / "ledger.sqlite") as db:
        db.execute("UPDATE outbox SET event = json_remove(event, '$.recorded_at')")
    assert sent(ledger, "decision.changed")[0].recorded_at.date() == state.as_of


def test_a_store_migrates_whole_and_refuses_a_newer_format(ledger, state, tmp_path):
    path = tmp_path / "ledger.sqlite"
    record(ledger, state, 1)
    with pytest.raises(sqlite3.OperationalError):
        Database(path, [*MIGRATIONS, ["CREATE TABLE half (x)", "NOT SQL"]])
    assert len(Ledger(path).entries()) == 1
    Database(path, [*MIGRATIONS, ["CREATE TABLE half (x)"]])
    assert len(ledger.entries()) == 1
    with pytest.raises(UserError, match="Upgrade gta-hdis"):
        Ledger(path)


def test_a_damaged_store_is_named(tmp_path):
    (tmp_path / "ledger.sqlite").write_text("not a database" * 100)
    with pytest.raises(UserError, match=r"ledger\.sqlite is damaged"):
        Ledger(tmp_path / "ledger.sqlite")
