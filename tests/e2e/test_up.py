"""`hdis up` as a person runs it, seen by a client with no login."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import suppress

import nats as nats_py
import psutil
import pytest

from hdis.operate.nats_server import PrivateServer, choose_port, port_is_free
from hdis_shared.base.settings import Settings
from hdis_shared.bus.topology import INTERNAL_STREAM, PUBLIC_STREAM, ROUTES
from hdis_shared.stores.ledger import Ledger
from tests.support import nats_server
from tests.support.nats_server import until
from tests.support.ports import free_port
from tests.support.stack import ask, fetch, stored, write_profile


@pytest.fixture(scope="module")
def up(tmp_path_factory, nats_program):
    home, port, web = tmp_path_factory.mktemp("up home"), free_port(), free_port()
    env = os.environ | {"HDIS_HOME": str(home), "HDIS_WEB_PORT": str(web), "HDIS_LOOK_SECONDS": "2"}
    command = [sys.executable, "-m", "hdis", "up", "--sample", "--nats-port", str(port)]
    with (home / "log").open("w") as log, subprocess.Popen(command, env=env, stdout=log, stderr=log) as process:
        process.url, process.web, process.home = f"nats://127.0.0.1:{port}", f"http://127.0.0.1:{web}", home
        process.port = port
        yield process
        process.terminate()


def test_a_plain_subscriber_gets_the_decision_that_decide_gives(up, hdis):
    async def listen():
        connection = await nats_py.connect(up.url, max_reconnect_attempts=-1, reconnect_time_wait=0.05, error_cb=ignore)
        message = await (await connection.subscribe("decision.changed")).next_msg(120)
        await connection.close()
        return json.loads(message.data)

    async def ignore(_):
        pass

    change, decided = asyncio.run(listen()), json.loads(hdis("decide", "--sample", "--json").out)
    shared = ("action", "row", "table_action", "failed_guards", "reasons", "confidence")
    assert {key: change[key] for key in shared} == {key: decided["decision"][key] for key in shared}
    assert change["sample"] and (change["as_of"], change["month"]) == (decided["as_of"], decided["month"])
    assert not (up.home / "ledger.sqlite").exists()  # the sample keeps to its own home


def test_watch_replays_it_and_the_page_is_up(up, hdis):
    assert hdis("watch", "--nats", up.url, "--count", 1).out.startswith("[synthetic] 2026-11-18 default #1: first")
    assert "synthetic" in until(lambda: fetch(up.web), "the web page").lower()


def test_a_guest_reads_public_events_and_nothing_else(up):
    denied = []

    async def note(error):
        denied.append(str(error).lower())

    async def try_everything(connection):
        js = connection.jetstream(timeout=10)
        history = await js.pull_subscribe("decision.changed", "notify")  # the service's own has another name
        [message] = await history.fetch(1, timeout=10)
        await message.ack_sync(10)
        assert json.loads((await connection.request("decision.current", b"", 10)).data)[0]["sequence"] == 1
        for subject in reads:
            await connection.subscribe(subject)
        for subject in writes:
            await connection.publish(subject, b"{}")
        await connection.request("decision.current", b"", 10)

    reads = [
        "decision.made",
        "regret.scored",
        "assessment.failed",
        "deadletter.memo",
        "_HDIS.>",
        "$O.HDIS_OBJECTS.>",
        ">",
    ]
    writes = [
        "decision.changed",
        "market.snapshot",
        "$JS.API.STREAM.MSG.GET.HDIS_INTERNAL",
        "$JS.API.CONSUMER.CREATE.HDIS_INTERNAL",
        "$JS.API.CONSUMER.MSG.NEXT.HDIS_INTERNAL.memo",
        "$JS.API.STREAM.PURGE.HDIS_PUBLIC",
        "$JS.API.CONSUMER.DELETE.HDIS_PUBLIC.hdis-notify",
        "$JS.API.CONSUMER.MSG.NEXT.HDIS_PUBLIC.hdis-notify",
    ]
    ask(up.url, try_everything, error_cb=note)
    assert [subject for subject in reads + writes if not any(f'"{subject.lower()}"' in line for line in denied)] == []
    assert (up.home / "nats-password").stat().st_mode & 0o077 == 0


def test_a_guest_cannot_have_the_server_answer_into_a_stream(up):
    async def answer_into_streams(connection):
        for reply in ("alert.raised", "assessment.failed"):
            for subject in ("$JS.API.INFO", "$JS.API.STREAM.NAMES", "decision.current"):
                await connection.publish(subject, b"", reply=reply)
        await connection.request("decision.current", b"", 10)

    async def counts(connection):
        streams = {"alert.raised": PUBLIC_STREAM, "assessment.failed": INTERNAL_STREAM}
        return [(await connection.jetstream().stream_info(s, subject)).state.subjects for subject, s in streams.items()]

    login = {"user": "hdis", "password": (up.home / "nats-password").read_text()}
    before = ask(up.url, counts, **login)
    ask(up.url, answer_into_streams)
    assert ask(up.url, counts, **login) == before


def test_watch_finds_the_server_and_sends_no_password(up, hdis, home, monkeypatch):
    home.mkdir()
    (home / "nats-password").write_text("from another server")
    assert hdis("watch", "--nats", up.url, "--count", 1).code == 0
    monkeypatch.setenv("HDIS_HOME", str(up.home))
    assert hdis("watch", "--count", 1).code == hdis("deadletters").code == 0


def test_a_second_up_and_a_restore_are_refused(up, hdis, monkeypatch, tmp_path):
    monkeypatch.setenv("HDIS_HOME", str(up.home))
    assert "already running" in hdis("up", "--sample").err
    assert hdis("backup", "--sample", tmp_path / "b.zip").code == 0
    assert "in use" in hdis("restore", "--sample", tmp_path / "b.zip").err


def test_decisions_go_on_after_the_brokers_folder_is_deleted(up, tmp_path):
    def logged(words):
        return (up.home / "log").read_text().count(words)

    settings = Settings(up.home, sample=True)
    folder = settings.home / "nats"
    until(lambda: logged('"decision.made"'), "the first decision")
    # A slow deletion is overtaken by the repair. Each part goes in one step, so the test does not race with it.
    (folder / "nats.conf").unlink()
    until(lambda: logged("starts again without them") == 1 and not port_is_free(up.port), "the first repair")
    folder.rename(tmp_path / "deleted")
    until(lambda: logged("starts again without them") == 2, "the second repair")
    write_profile(settings, "later", price=600_000)
    assert until(lambda: Ledger(settings.ledger_db).latest("later"), "a decision")


def test_a_killed_service_is_restarted_and_a_signal_stops_everything(up):
    def regret():
        return [child.pid for child in psutil.Process(up.pid).children() if "regret" in command_line(child)]

    def command_line(process):
        try:
            return process.cmdline()
        except psutil.Error:
            return []

    [first] = regret()
    psutil.Process(first).kill()
    until(lambda: regret() not in ([], [first]), "regret to be restarted")
    children = psutil.Process(up.pid).children()
    up.terminate()
    assert up.wait(60) == 0 and len(children) == len(ROUTES) + 3 and not any(child.is_running() for child in children)


def test_after_sigkill_nothing_lives_on_and_the_next_start_takes_the_same_port(home, nats_program):
    port = free_port()
    command = [sys.executable, "-m", "hdis", "up", "--sample", "--nats-port", str(port)]
    options = {"env": os.environ | {"HDIS_WEB_PORT": "0"}, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **options) as first:
        until(lambda: len(psutil.Process(first.pid).children()) == len(ROUTES) + 3, "everything to start")
        until(lambda: not port_is_free(port), "the broker to listen")
        children = psutil.Process(first.pid).children()
        first.kill()
    with subprocess.Popen(command, **options) as second:
        try:
            assert any(f":{port}".encode() in line for line in second.stdout)
            until(lambda: not any(map(is_alive, children)), "the first one's processes to end")
        finally:
            second.terminate()


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def test_by_default_a_taken_port_gives_way_to_the_next(nats, monkeypatch):
    monkeypatch.setattr("hdis.operate.nats_server.DEFAULT_PORT", nats.port)
    assert nats.port < choose_port(None) < nats.port + 100


def test_streams_stored_before_there_were_accounts_are_kept(home, nats_program):
    async def publish(connection):
        await connection.jetstream().add_stream(name=PUBLIC_STREAM, subjects=["decision.changed"])
        await connection.jetstream().publish("decision.changed", b"kept")

    with nats_server.NatsServer(home / "nats") as old:
        ask(old.url, publish)
    for _ in range(2):
        server = PrivateServer(Settings(home), free_port())
        with nats_server.NatsServer(None, server.command, server.port):
            assert stored(server.url, "decision.changed") == [b"kept"]


def test_mistakes_exit_2(hdis, nats, monkeypatch):
    assert "Did you mean 'signal'" in hdis("serve", "signals").err
    assert "none of our streams" in hdis("deadletters", "--nats", nats.url).err
    assert "Say which" in hdis("deadletters", "drop").err
    if nats_server.program():
        assert f"Port {nats.port} is taken" in hdis("up", "--nats-port", nats.port).err
    monkeypatch.setattr("hdis.operate.nats_server.find_server", lambda: None)
    assert "apt install nats-server" in hdis("up").err
    nats.kill()
    gone = hdis("watch", "--nats", nats.url)
    assert gone.code == 2 and "Start `hdis up`" in gone.err
