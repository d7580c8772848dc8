"""Removing a buyer, judged by every byte of the home; and the download, which is the same list."""

import asyncio
import io
import json
import shutil
import subprocess
from datetime import timedelta
from zipfile import ZipFile

import pytest

from hdis.features.access import password
from hdis.features.buyers import holdings, removal
from hdis.features.notify import action as notify
from hdis.features.property.action import Properties
from hdis.home import Home
from hdis.operate.connection import connected
from hdis.operate.nats_server import PrivateServer
from hdis_services.memo.archive import publish
from hdis_services.notify import NotificationStore
from hdis_shared.base.errors import UserError
from hdis_shared.bus import topology
from hdis_shared.bus.provision import provision
from hdis_shared.events import BUYERS
from hdis_shared.property.state import Details, Property
from hdis_shared.property.store import Dossier, PropertyStore
from hdis_shared.stores.ledger import Departure
from tests.release.surface import open_home
from tests.support.ports import free_port
from tests.support.receivers import Webhook
from tests.support.web_home import DAYS, Client, invited, tend, text_of

MARKER = "quixote"  # in the id, the name and all that this buyer types
INCOME = "187654"


def holding(root, *words):
    """The files whose path or bytes hold any of these."""
    found = ((str(path.relative_to(root)), path.read_bytes() if path.is_file() else b"") for path in root.rglob("*"))
    return sorted(name for name, data in found if any(w.encode() in (name.encode() + data).lower() for w in words))


def furnish(home, web, buyer, hook):
    details = Details(price=5e5, closing=home.today + timedelta(days=1))
    state = Property(id=f"{buyer} lane", buyer=buyer, token=buyer.encode().hex(), details=details)
    PropertyStore(home.settings).add(Dossier(state))
    web.post("/quotes", params={"buyer": buyer}, data={"lender": f"{buyer} bank", "rate": "4.19", "term_years": "5"})
    notify.add(Home(home.settings), notify.ChannelRequest(f"{hook.url}/{buyer}", buyer))


@pytest.fixture
def two(stocked, web):
    stocked.profile("ann", name="Ann", income=120_000)
    stocked.profile(MARKER, name=f"Don {MARKER}", income=int(INCOME), cash=20_000)
    with Webhook() as hook:
        notify.add(Home(stocked.settings), notify.ChannelRequest(hook.url))
        for buyer in ("ann", MARKER):
            furnish(stocked, web, buyer, hook)
        tend()
    ledger = Home(stocked.settings).ledger()
    ledger.add_departure(Departure(ledger.latest(MARKER)[0].id, stocked.today, f"{MARKER} bought", "why"))
    return stocked


def test_nothing_of_a_removed_buyer_is_left_and_the_others_replay(two, hdis, home, tmp_path):
    hdis("backup", tmp_path / "all.zip")
    assert hdis("restore", tmp_path / "all.zip", "--force").code == 0
    assert hdis("init", f"--buyer={MARKER}", f"--income={INCOME}", "--force").code == 0
    two.decide(DAYS["BUY"], f"--buyer={MARKER}")  # its events wait in the outbox
    password.set_password(two.settings, "tulip anvil marmalade")
    theirs = invited(Client(two.settings), MARKER)
    ledger, before = Home(two.settings).ledger(), holding(home, "ann")
    last, made = ledger.size(), ledger.made(ledger.latest(MARKER)[0])
    news = ledger.unsent()[0][1]
    for store in ("ledger", "quotes", "properties", "notifications", "access"):
        assert any(store in name for name in holding(home, MARKER)), store

    done = hdis("buyers", "remove", MARKER, "--yes", "--json")
    assert (done.code, "2 recorded calls" in done.err, json.loads(done.out)["left"]) == (0, True, [])
    # What a running service still had in hand.
    ledger.record(made), ledger.hold(news), publish(made, two.settings)
    NotificationStore(two.settings).add(news, ["any"])
    with pytest.raises(UserError):
        PropertyStore(two.settings).add(Dossier(Property(id="a", buyer=MARKER, token="a", details=Details(price=5e5))))
    assert holding(home, MARKER, INCOME, MARKER.encode().hex()) == []
    assert theirs.get("/numbers").status_code == 401
    assert {name for name in before if MARKER not in name} <= set(holding(home, "ann"))

    two.decide(None, "--buyer=ann")
    assert [entry.id for entry in ledger.entries()][1:] == [last + 1]
    assert hdis("replay", "--all").code == 0
    hdis("init", f"--buyer={MARKER}", "--rent=900")
    assert Home(two.settings).id_of(MARKER) == f"{MARKER}-2"


def test_it_asks_first_and_a_missing_profile_erases_nothing(two, hdis, web, home, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("no\n"))
    asked = hdis("buyers", "remove", f"don {MARKER}")
    assert asked.code == 2 and all(part in asked.out for part in ("1 memo", "1 saved home", "1 note", "Backups"))
    (two.settings.buyers / f"{MARKER}.toml").unlink()
    tend()
    assert json.loads(hdis("buyers", "list", "--json").out)["without_profile"] == [MARKER]
    assert "1 mortgage quote" in web.text("/buyers/remove", id=MARKER)
    assert "is removed" in text_of(web.post("/buyers/remove", data={"id": MARKER}))
    assert holding(home, MARKER) == []
    gone = web.get("/", params={"buyer": MARKER})
    assert (gone.status_code, str(home) in gone.text) == (404, False)
    assert web.post("/buyers/remove", data={"id": MARKER}).status_code == 422


def test_a_removal_cut_off_at_any_step_is_listed_and_can_be_finished(two, hdis, home, tmp_path, monkeypatch):
    class CutOff:
        def counts(self):
            return {}

        def erase(self):
            raise KeyboardInterrupt

    whole = shutil.copytree(home, tmp_path / "whole")
    for step in range(len(holdings.holdings(two.settings, MARKER)) + 1):
        shutil.rmtree(home)
        shutil.copytree(whole, home)
        with monkeypatch.context() as patch:
            patch.setattr(removal, "holdings", lambda *args, n=step: [*holdings.holdings(*args)[:n], CutOff()])
            assert hdis("buyers", "remove", MARKER, "--yes").code == 130
        first = json.loads(hdis("buyers", "list", "--json").out)["buyers"][0]
        assert (first["id"], first["attention"][0]["kind"]) == (MARKER, "removal")
        assert hdis("decide", f"--buyer={MARKER}").code == 2
        assert hdis("buyers", "remove", MARKER, "--yes").code == 0
        assert holding(home, MARKER, INCOME) == [], step


def test_the_only_buyer_hands_nothing_to_the_next(stocked, hdis, web):
    hdis("init", f"--income={INCOME}")
    tend()
    assert hdis("buyers", "remove", "default", "--yes").code == 0
    hdis("init", "--rent=900")
    assert (web.get("/api/memos").json(), web.get("/api/buyers").json()["ids"]) == ([], {"default": "default-2"})


def test_the_copies_from_before_an_upgrade_are_cleared_too(home, hdis):
    open_home(home)
    assert hdis("buyers", "remove", "second", "--yes").code == 0
    assert list((home / "before-upgrade").glob("ledger.*.sqlite"))
    assert holding(home, '"second"', "second.toml") == []
    assert hdis("replay", "--all").code == 0


def test_a_damaged_copy_is_named_and_the_rest_is_erased(empty, hdis, home):
    empty.profile(MARKER)
    (kept := home / "before-restore" / "earlier").mkdir(parents=True)
    (kept / "ledger.sqlite").write_text(MARKER)
    done = hdis("buyers", "remove", MARKER, "--yes", "--json")
    assert (done.code, str(kept) in json.loads(done.out)["left"][0]) == (1, True)
    assert holding(home, MARKER) == ["before-restore/earlier/ledger.sqlite"]


def test_a_removed_property_leaves_what_a_restore_replaced(empty, hdis, home, tmp_path):
    empty.profile()
    token = Properties(Home(empty.settings), "default").add(f"{MARKER} lane", {"price": "650k"}).token
    hdis("backup", tmp_path / "all.zip")
    hdis("restore", tmp_path / "all.zip", "--force")
    assert len(holding(home, MARKER)) == 2
    Properties(Home(empty.settings), "default").remove(token)
    assert holding(home, MARKER) == []


def test_a_buyer_downloads_all_of_theirs_and_nothing_else(two):
    password.set_password(two.settings, "tulip anvil marmalade")
    with ZipFile(io.BytesIO(invited(Client(two.settings), "ann").get("/numbers/everything.zip").content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert {name.partition("/")[0] for name in files} == {
        *("README.txt", "numbers.toml", "sign-ins.json", "ledger", "memos", "notifications", "properties", "quotes")
    }
    assert json.loads(files["ledger/entries.json"])[0]["assessment"]["buyer"]["profile"]["income"] == 120_000
    assert not [name for name, data in files.items() if MARKER.encode() in data.lower() or b"127.0.0.1" in data]


def test_the_homes_own_broker_is_cleared_while_it_is_stopped(two, hdis, home, nats_program):
    ledger = Home(two.settings).ledger()
    made = [ledger.made(entry) for entry in ledger.latest()]

    async def fill(bus):
        await provision(bus.js, sample=False, ack_wait=1)
        for event in made:
            await bus.publish(event)
            await bus.put(BUYERS.dump_json([event.assessment.buyer]))
            await bus.send("deadletter.memo", topology.DEAD_STREAM, event.model_dump_json().encode(), {}, "")

    async def count(bus):
        streams = [await bus.js.stream_info(name) for name in (topology.INTERNAL_STREAM, topology.DEAD_STREAM)]
        objects = await (await bus.js.object_store(topology.OBJECTS)).list(ignore_deletes=True)
        return [*(stream.state.messages for stream in streams), len(objects)]

    def on_the_broker(work):
        async def run():
            async with connected(server.url) as bus:
                return await work(bus)

        server = PrivateServer(two.settings, free_port())
        with subprocess.Popen(server.command) as process:
            try:
                return asyncio.run(run())
            finally:
                process.terminate()

    on_the_broker(fill)
    assert len(holding(home / "nats", INCOME)) == 2
    assert hdis("buyers", "remove", MARKER, "--yes").code == 0
    assert (holding(home, MARKER, INCOME), on_the_broker(count)) == ([], [1, 1, 1])
