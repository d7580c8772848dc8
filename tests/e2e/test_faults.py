"""Every service and the server killed with SIGKILL, at seeded random. HDIS_FAULT_RUNS=200 runs the long version."""

import os
from itertools import pairwise
from random import Random
from threading import Event

import pytest

from hdis_shared.bus.topology import DEAD_STREAM, ROUTES
from tests.support.nats_server import NatsServer, until
from tests.support.stack import TEMPERAMENTS, Stack, ask, write_profile

RUNS = int(os.environ.get("HDIS_FAULT_RUNS", 20))
pytestmark = pytest.mark.timeout(300 + 10 * RUNS)


def profiles():
    """No two alike, so each is a run; the name says which it was. It opens with four quick changes."""
    random = Random(7)
    actions = ["WAIT", "PREPARE", "WAIT", "PREPARE"]
    while len(actions) < RUNS:
        actions.append(random.choice([actions[-1], *TEMPERAMENTS]))
    return [TEMPERAMENTS[action] | {"name": str(n)} for n, action in enumerate(actions)], actions


def victims(seed):
    """Half of the runs meet a kill, and everything is killed equally often."""
    random, names = Random(seed), [*ROUTES, "nats-server"]
    chosen = [name for _ in range(max(1, RUNS // 20)) for name in random.sample(names, len(names))]
    return dict(zip(sorted(random.sample(range(1, RUNS), len(chosen))), chosen, strict=True)), random


def drive(root, *, one_at_a_time, seed=None):
    """Returns the ledger, as (which profile, run, sequence, action), and the changes on the bus."""
    kills, random = victims(seed) if seed else ({}, None)
    with NatsServer(root / "jetstream") as server, Stack(root, server.url) as stack:
        first, *rest = profiles()[0]
        write_profile(stack.settings, **first)
        run = stack.start_all().decided().call.run
        for n, profile in enumerate(rest, 1):
            run = stack.change_profile(**profile)
            if victim := kills.get(n):
                strike(stack, server, victim, random)
            if one_at_a_time:
                stack.decided(run)
        stack.decided(run)
        changes = stack.events("decision.changed")
        wait_for_memo(stack, changes[-1]["run"])
        assert ask(server.url, lambda c: c.jetstream().stream_info(DEAD_STREAM)).state.messages == 0
        assert stack.events("assessment.failed") == []
        entries = [(stack.ledger.record_of(e.id).assessment, e.call) for e in stack.ledger.entries()]
    ledger = [(int(state.buyer.profile.name), call.run, call.sequence, state) for state, call in entries]
    return ledger, [
        {key: value for key, value in c.items() if key not in ("id", "store", "recorded_at")} for c in changes
    ]


def wait_for_memo(stack, run):
    """Each change reissues the week's memo, so a long test leaves a queue of PDFs."""

    def published():
        Event().wait(0.5)
        return [memo for memo in stack.events("memo.published") if memo["run"] >= run]

    until(published, "the last memo", 120 + 2 * RUNS)


def strike(stack, server, victim, random):
    Event().wait(random.uniform(0, 0.25))  # about the time a run takes to cross the services
    if victim == "nats-server":
        server.kill()
        server.start()
    else:
        stack.kill(victim)
        stack.start(victim)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    ledger, changes = drive(tmp_path_factory.mktemp("calm"), one_at_a_time=False)
    assert [state.decision.action for *_, state in ledger] == profiles()[1]
    return ledger, changes


def test_changes_in_quick_succession_all_arrive(undisturbed):
    actions = profiles()[1]
    expected = [(before, after) for before, after in pairwise([None, *actions]) if before != after]
    assert [(c["previous"], c["action"]) for c in undisturbed[1]] == expected
    assert len(expected) >= max(4, RUNS // 10)


def test_with_one_run_in_flight_kills_change_nothing(tmp_path, undisturbed):
    assert drive(tmp_path, one_at_a_time=True, seed=1) == undisturbed


def test_with_many_in_flight_what_is_recorded_is_right_and_the_chain_is_whole(tmp_path, undisturbed):
    ledger, changes = drive(tmp_path, one_at_a_time=False, seed=2)
    for n, *_, state in ledger:
        assert state.model_dump() == undisturbed[0][n][-1].model_dump()
    assert ledger[-1][0] == RUNS - 1
    assert [c["previous"] for c in changes] == [None, *(c["action"] for c in changes[:-1])]
    assert [c["sequence"] for c in changes] == list(range(1, ledger[-1][2] + 1))
    assert changes[-1]["action"] == ledger[-1][-1].decision.action
