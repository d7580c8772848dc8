"""One stack of real processes on real-style data, taken through a service's life in order."""

import json
import re
import subprocess
import sys
from contextlib import suppress
from datetime import timedelta

import pytest

from hdis.features.buyers.removal import remove
from hdis.home import Home
from hdis_services.ingest.synthetic import Stretch, generate
from hdis_shared.base import clock
from hdis_shared.base.dates import month_of, month_start
from hdis_shared.bus.topology import INTERNAL_STREAM, MAX_EVENT_BYTES, ROUTES
from hdis_shared.data.observations import Observation, Vintage
from hdis_shared.data.series import AREAS
from hdis_shared.events import INTERNAL
from tests.release import surface
from tests.support.nats_server import ROOT, NatsServer, until
from tests.support.stack import Stack, ask, fetch, stored, write_profile

INCOME = 187_654


def big_market():
    """Six areas, 24 vintages and a daily policy rate, fresh today."""
    today = clock.today()
    start = month_start(month_of(today) - 132)
    rows = generate([Stretch(110, 0.003, 6.0, 3), Stretch(23, 0.001, 4.5, 3)], start, 1, noise=0.001, areas=AREAS)
    rows = [row for row in rows if row.released <= today and row.series != "policy_rate"]
    prices = [row for row in rows if row.series == "benchmark_price_sa"]
    rows = [row for row in rows if row.series != "benchmark_price_sa"]
    for last in [row for row in prices if row.segment == "condo"][-24:]:
        label = Vintage(last.released, f"{last.period:%Y-%m}").label
        rows += [row._replace(vintage=label) for row in prices if row.period <= last.period]
    days = (start + timedelta(days=n) for n in range((today - start).days))
    return rows + [
        Observation("policy_rate", "", "gta", day, 3.0, day + timedelta(days=1), "original", "synthetic")
        for day in days
        if day.weekday() < 5
    ]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    root = tmp_path_factory.mktemp("services")
    with NatsServer(root / "jetstream") as server, Stack(root, server.url, sample=False) as stack:
        stack.start_all([*ROUTES, "montecarlo-2"])
        yield stack


def run_hdis(stack, *args):
    return subprocess.run(
        [sys.executable, "-m", "hdis", *map(str, args)], env=stack.env, capture_output=True, text=True
    )


def output(stack, *args):
    result = run_hdis(stack, *args)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_an_empty_store_is_published_as_failed(stack):
    [failed] = until(lambda: stack.events("assessment.failed"), "the failure")
    assert failed["buyer"] == "default" and "hdis fetch" in failed["reason"]
    assert stack.ledger.entries() == []


def test_data_arrives_and_the_decision_equals_the_commands(stack):
    stack.store.add_file("synthetic", "0", clock.today(), [], lambda _: big_market())
    entry = stack.decided(2)
    [change] = stack.events("decision.changed")
    decided = json.loads(output(stack, "decide", "--json", "--as-of", entry.call.as_of))
    recorded = stack.ledger.record_of(entry.id).assessment
    assert decided == recorded.model_dump(mode="json", exclude={"last_month", "brief"})
    assert (change["action"], change["previous"], change["sequence"]) == (decided["decision"]["action"], None, 1)
    [memo] = until(lambda: stack.events("memo.published"), "the memo")
    assert len(memo["files"]) == 3 and all((stack.settings.memos / name).is_file() for name in memo["files"])


def test_many_buyers_share_a_market_pass_replicas_share_the_work_and_a_bad_profile_stops_nobody(stack):
    stack.kill("ingest")
    for n in range(12):
        write_profile(stack.settings, f"buyer {n}", area=AREAS[n % 6], income=INCOME, name="Private Name")
    write_profile(stack.settings, "bad", income=-INCOME)
    passes, run = stack.metric("signal", "hdis_market_passes_total"), stack.store.last_run() + 1
    stack.start("ingest")
    for n in range(12):
        stack.decided(run, f"buyer {n}")
    assert stack.metric("signal", "hdis_market_passes_total") - passes == len(AREAS)
    assert [e["buyer"] for e in stack.events("assessment.failed") if e["run"] == run] == ["bad"]
    for replica in ("montecarlo", "montecarlo-2"):
        assert stack.metric(replica, "hdis_events_published_total", subject="montecarlo.simulated") > 0


def test_the_released_metrics_remain(stack):
    pages = {name.partition("-")[0]: fetch(f"http://127.0.0.1:{port}/metrics") for name, port in stack.ports.items()}
    shown = {fact for name, page in pages.items() for fact in surface.metrics(name, page)}
    assert surface.released("metrics") - shown == set()


def test_no_event_passes_the_limit(stack):
    sizes = {kind.subject: max(map(len, stored(stack.url, kind.subject, INTERNAL_STREAM))) for kind in INTERNAL}
    assert max(sizes.values()) < MAX_EVENT_BYTES, sizes


def test_logs_are_json_with_correlation_ids_and_no_finances(stack):
    for name in stack.processes:
        lines = [json.loads(line) for line in stack.log(name).splitlines()]
        of_a_run = [line for line in lines if line.get("correlation_id", "").startswith(stack.store.id)]
        assert of_a_run or name == "journey", name
        assert str(INCOME) not in stack.log(name).replace(",", "") and "Private" not in stack.log(name)


def test_a_change_recorded_by_the_command_is_published(stack):
    stack.kill("ingest")
    for path in stack.settings.buyers.glob("*.toml"):
        path.unlink()
    write_profile(stack.settings, "walk-in", risk_tolerance_pct=1)
    action = json.loads(output(stack, "decide", "--json"))["decision"]["action"]
    [change] = until(lambda: [c for c in stack.events("decision.changed") if c["buyer"] == "walk-in"], "the change")
    assert change["action"] == action
    stack.start("ingest")
    until(lambda: stack.store.last_run() > change["run"], "ingest to look")
    assert len([c for c in stack.events("decision.changed") if c["buyer"] == "walk-in"]) == 1


def test_import_and_the_inbox_work_while_the_services_run(stack, tmp_path):
    month, run = stack.ledger.latest("walk-in")[0].call.month, stack.store.last_run()
    (tmp_path / "cuts.csv").write_text(f"date,segment,price_cut_pct\n{month},condo,21\n")
    output(stack, "import", tmp_path / "cuts.csv")
    assert stack.decided(run + 1, "walk-in").week.signals.inventory.price_cut_pct == 21
    (stack.settings.inbox / "cuts.csv").write_text(f"date,segment,price_cut_pct\n{month},condo,23\n")
    assert stack.decided(run + 2, "walk-in").week.signals.inventory.price_cut_pct == 23


def test_a_bad_policy_is_published_as_failed_and_a_good_one_starts_a_run(stack):
    def write(text):
        (stack.settings.home / "draft").write_text(text)
        (stack.settings.home / "draft").replace(stack.settings.home / "policy.toml")

    before = stack.ledger.latest("walk-in")[0].call
    write("[plateau]\nslop_band = 1\n")
    until(lambda: [e for e in stack.events("assessment.failed") if "slope_band" in e["reason"]], "the failure")
    write("[plateau]\nslope_band = 0.002\n")
    assert stack.decided(before.run + 2, "walk-in").call.policy_hash != before.policy_hash


@pytest.mark.parametrize("service", ["ingest", "decision"])
def test_a_second_owner_of_a_store_refuses_to_start(stack, service):
    second = run_hdis(stack, "serve", service)
    assert second.returncode == 2 and f"Another {service} service" in second.stderr


def test_readiness_follows_the_consumer_and_ingest_puts_it_back(stack):
    stack.kill("ingest")
    ask(stack.url, lambda connection: connection.jetstream().delete_consumer(INTERNAL_STREAM, "regret"))
    until(lambda: not stack.ready("regret"), "regret to notice")
    changes = len(stack.events("decision.changed"))
    stack.start("ingest")
    stack.wait_ready()
    stack.decided(stack.change_profile("walk-in", risk_tolerance_pct=1, heat=101), "walk-in")
    assert len(stack.events("decision.changed")) == changes  # the new consumer's repeats changed nothing


def test_a_new_subscriber_can_ask_for_the_current_decision(stack):
    def current(buyer):
        return json.loads(ask(stack.url, lambda connection: connection.request("decision.current", buyer, 10)).data)

    assert current(b"walk-in") == [stack.ledger.latest("walk-in")[0].call.model_dump(mode="json")]
    assert (len(current(b"")), current(b"nobody' OR 1")) == (1, [])  # the other 13 have no profile now


def test_the_example_subscriber_is_durable_and_drops_repeats(stack, tmp_path):
    def read(count):
        command = [sys.executable, ROOT / "examples/subscriber.py", stack.url]
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as example:
            lines = [example.stdout.readline() for _ in range(count)]
            until(lambda: not ask(stack.url, pending), "its acks")
            example.kill()
            return lines + example.stdout.readlines()

    async def pending(connection):
        info = await connection.jetstream().consumer_info("HDIS_PUBLIC", "example")
        return info.num_pending + info.num_ack_pending

    changes = stack.events("decision.changed")
    assert read(len(changes)) == [f"{c['buyer']}: {c['previous']} -> {c['action']}\n" for c in changes]
    ask(
        stack.url,
        lambda connection: connection.jetstream().publish("decision.changed", json.dumps(changes[0]).encode()),
    )
    run = stack.change_profile("newcomer")
    assert read(1) == [f"newcomer: None -> {stack.decided(run, 'newcomer').call.action}\n"]


def test_a_buyer_who_is_removed_in_mid_run_leaves_the_broker_and_does_not_come_back(stack):
    def traces():
        files = (path for path in stack.settings.root.rglob("*") if path.is_file())
        with suppress(FileNotFoundError):
            return [path for path in files if re.search(rb"Quixote|173941\.0", path.read_bytes())]
        return True

    def current():
        return ask(stack.url, lambda connection: connection.request("decision.current", b"leaver", 10)).data

    stack.decided(stack.change_profile("leaver", name="Quixote", income=173_941, cash=10_000), "leaver")
    assert b"leaver" in current() and b"financing" not in current()
    assert any("jetstream" in path.parts for path in traces())
    run = stack.change_profile("leaver", name="Quixote", income=173_941, cash=20_000)
    remove(Home(stack.settings), "leaver")  # it knows of no broker, so the decision service must see to that
    stack.decided(stack.change_profile("stayer", heat=102), "stayer")
    until(lambda: not traces(), "every trace to go", 30)
    assert (current(), stack.ledger.entries("leaver"), stack.store.last_run() > run) == (b"[]", [], True)
    assert stack.metric("decision", "hdis_buyer_row", buyer="leaver") is None
    assert not (stack.settings.memos / "leaver").exists()


def test_services_stop_cleanly(stack):
    for process in stack.processes.values():
        process.terminate()
    assert {process.wait(60) for process in stack.processes.values()} == {0}
