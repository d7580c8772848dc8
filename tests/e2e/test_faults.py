"""Every service and the server killed with SIGKILL, at seeded random. HDIS_FAULT_RUNS=200 runs the long version."""

import os
from datetime import timedelta
from itertools import pairwise
from random import Random
from threading import Event

import pytest

from hdis.features.access.passes import Passes
from hdis.features.notify import action as notify
from hdis.features.quotes.store import QuoteBook
from hdis.home import Home
from hdis.operate.backup import back_up
from hdis.operate.restore import restore
from hdis_services.notify.store import NotificationStore
from hdis_shared.base import clock
from hdis_shared.base.database import connect
from hdis_shared.base.settings import Settings
from hdis_shared.bus.topology import DEAD_STREAM, ROUTES
from hdis_shared.mortgage.quotes import LoanQuote
from hdis_shared.property.reminders import reminding_day
from hdis_shared.property.state import Details, Property
from hdis_shared.property.store import Dossier, PropertyStore
from hdis_shared.wording.labels import ACTION_WORDS
from tests.support.nats_server import NatsServer, until
from tests.support.receivers import SECRET, Webhook
from tests.support.stack import TEMPERAMENTS, Stack, ask, write_profile

RUNS = int(os.environ.get("HDIS_FAULT_RUNS", 20))
STORES = (
    "observations.sqlite",
    "ledger.sqlite",
    "properties.sqlite",
    "notifications.sqlite",
    "quotes.sqlite",
    "access.sqlite",
)
pytestmark = pytest.mark.timeout(300 + 10 * RUNS)


def profiles():
    """No two alike, so each is a run; the name says which it was. It opens with four quick changes."""
    random = Random(7)
    actions = ["WAIT", "PREPARE", "WAIT", "PREPARE"]
    while len(actions) < RUNS:
        actions.append(random.choice([actions[-1], *TEMPERAMENTS]))
    return [TEMPERAMENTS[action] | {"name": str(n)} for n, action in enumerate(actions)], actions


def victims(seed):
    """Over half of the runs meet a kill, and everything is killed equally often."""
    random, names = Random(seed), [*ROUTES, "nats-server"]
    chosen = [name for _ in range(max(1, RUNS // 20)) for name in random.sample(names, len(names))]
    return dict(zip(sorted(random.sample(range(1, RUNS), len(chosen))), chosen, strict=True)), random


def drive(root, *, one_at_a_time, seed=None):
    """Returns the ledger, as (which profile, run, sequence, action), and the changes on the bus."""
    kills, random = victims(seed) if seed else ({}, None)
    with NatsServer(root / "jetstream") as server, Stack(root, server.url) as stack, Webhook() as hook:
        notify.add(Home(stack.settings), notify.ChannelRequest(hook.url, topics=["call", "deadlines"]))
        first, *rest = profiles()[0]
        write_profile(stack.settings, **first)
        run, closings = stack.start_all().decided().call.run, []
        passes, quotes, sessions = Passes(stack.settings, "secret"), QuoteBook(stack.settings), []
        for n, profile in enumerate(rest, 1):
            run = stack.change_profile(**profile)
            if n % 10 == 1 or kills.get(n) == "journey":
                closings.append(add_closing(stack, n))
                sessions.append(passes.issue("session", "default")[0])
                quotes.keep("default", {}, LoanQuote(lender=str(n), rate=4, term_years=5), 1 if n > 1 else None)
            if victim := kills.get(n):
                hook.status = random.choice([200, 200, 503])
                strike(stack, server, victim, random)
            if n == RUNS // 2:
                back_up(stack.settings, root / "midway.zip")
            if one_at_a_time:
                stack.decided(run)
        stack.wait_ready()  # shows the log of a service that stopped by itself
        stack.decided(run)
        changes = stack.events("decision.changed")
        wait_for_memo(stack, changes[-1]["run"])
        hook.status = 200
        check_everyone_was_told(stack, hook, changes, closings, repeats=list(kills.values()).count("notify"))
        assert {path.name: soundness(path) for path in root.rglob("*.sqlite")} == dict.fromkeys(STORES, "ok")
        assert all(map(passes.resume, sessions)) and quotes.quotes("default")[0].quote.lender == str(
            int(closings[-1], 16)
        )
        check_the_backup(root)
        assert ask(server.url, lambda c: c.jetstream().stream_info(DEAD_STREAM)).state.messages == 0
        assert stack.events("assessment.failed") == []
        entries = [(stack.ledger.record_of(e.id).assessment, e.call) for e in stack.ledger.entries()]
    ledger = [(int(state.buyer.profile.name), call.run, call.sequence, state) for state, call in entries]
    return ledger, [
        {key: value for key, value in c.items() if key not in ("id", "store", "recorded_at")} for c in changes
    ]


def add_closing(stack, n):
    """Tomorrow's, whose one reminder stays true if the day turns during the test."""
    details = Details(price=5e5, closing=reminding_day(clock.now()) + timedelta(days=1))
    PropertyStore(stack.settings).add(Dossier(Property(id=str(n), buyer="default", token=f"{n:x}", details=details)))
    return f"{n:x}"


def check_everyone_was_told(stack, hook, changes, closings, repeats):
    """Each reminder is published once. Each piece of news is sent, and again only if notify died while sending it."""

    def reminded():
        return [e["property"] for e in stack.events("deadline.approaching") if e["deadline"] == "closing"]

    def sent():
        with connect(NotificationStore(stack.settings).path) as db:
            return {event for (event,) in db.execute("SELECT event_id FROM messages WHERE outcome = 'sent'")}

    until(lambda: len(reminded()) >= len(closings), "the reminders")
    assert reminded() == closings
    news = {event["id"] for event in (*changes, *stack.events("deadline.approaching"))}
    until(lambda: sent() >= news, "the messages")
    told = [int(title.split()[0]) if title.endswith("updates") else 1 for title in map(unlabelled, hook.titles)]
    assert len(news) == len(sent()) <= sum(told) <= len(news) + repeats * max(told)
    calls = [line for m in hook.received for line in (m["title"], *m["message"].splitlines()) if "call is now" in line]
    assert calls[-1].endswith(ACTION_WORDS[changes[-1]["action"]])
    assert SECRET not in stack.log("notify")


def check_the_backup(root):
    """It was taken among the kills. Sign-ins are left out, so that a restore revives none."""
    restore(Settings(root / "restored", sample=True), root / "midway.zip")
    stores = {path.name: soundness(path) for path in (root / "restored").rglob("*.sqlite")}
    assert stores == dict.fromkeys(set(STORES) - {"access.sqlite"}, "ok")


def unlabelled(title):
    return title.removeprefix("[synthetic] ")


def soundness(store):
    with connect(store) as db:
        return db.execute("PRAGMA integrity_check").fetchone()[0]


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
