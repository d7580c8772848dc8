"""The services as real processes, and ways to look at what they did."""

import asyncio
import json
import os
import subprocess
import sys
from urllib.request import urlopen

import nats
import tomli_w
from prometheus_client.parser import text_string_to_metric_families

from hdis_shared.base.settings import Settings
from hdis_shared.bus.topology import INTERNAL_STREAM, PUBLIC_STREAM, ROUTES
from hdis_shared.buyers.identity import with_mark
from hdis_shared.events import PUBLIC
from hdis_shared.stores.ledger import Ledger
from hdis_shared.stores.observations import ObservationStore
from tests.support.nats_server import until
from tests.support.ports import free_port

PUBLIC_SUBJECTS = {event.subject for event in PUBLIC}
QUICK = {
    "HDIS_LOOK_SECONDS": "0.05",
    "HDIS_ACK_WAIT_SECONDS": "2",
    "HDIS_RETRY_SECONDS": "0.05",
    "HDIS_CHECK_SECONDS": "0.5",
}
# On the sample's last date.
TEMPERAMENTS = {
    "WAIT": {"loss_aversion": 3.0, "fomo_sensitivity": 1.0, "rent": 1200},
    "WAIT_OR_RENT": {"risk_tolerance_pct": 1.0, "risk_model": "stress"},
    "PREPARE": {"horizon_years": 3},
    "BUY_SELECTIVE": {"loss_aversion": 3.0, "fomo_sensitivity": 1.0, "risk_model": "baseline"},
}


def ask(url, work, **login):
    """Runs `work(connection)` as a plain nats-py client."""

    async def run():
        connection = await nats.connect(url, **login)
        try:
            return await work(connection)
        finally:
            await connection.close()

    return asyncio.run(run())


def stored(url, subject, stream=PUBLIC_STREAM):
    """The bodies on one subject, oldest first."""

    async def read(connection):
        js = connection.jetstream()
        count = ((await js.stream_info(stream, subjects_filter=subject)).state.subjects or {}).get(subject, 0)
        messages = await js.subscribe(subject, stream=stream, ordered_consumer=True)
        return [(await messages.next_msg(30)).data for _ in range(count)]

    return ask(url, read)


def fetch(url):
    try:
        with urlopen(url, timeout=10) as response:
            return response.read().decode()
    except OSError:
        return None


def write_profile(settings, buyer="default", **profile):
    """With its id already in it, or ingest's writing of the id could undo the next change."""
    settings.buyers.mkdir(parents=True, exist_ok=True)
    draft = settings.home / "draft"
    draft.write_text(with_mark(tomli_w.dumps(profile), buyer))
    draft.replace(settings.buyers / f"{buyer}.toml")


class Stack:
    def __init__(self, root, url, *, sample=True, env=None):
        self.url = url
        self.settings = Settings(root, sample=sample)
        self.settings.home.mkdir(parents=True, exist_ok=True)
        self.ledger = Ledger(self.settings.ledger_db)
        self.store = ObservationStore(self.settings.observations_db)
        self.env = os.environ | QUICK | {"HDIS_HOME": str(root), "HDIS_SAMPLE": str(int(sample)), "HDIS_NATS_URL": url}
        self.env |= env or {}
        self.processes, self.ports = {}, {}

    def start(self, name, command=None, env=None):
        """`montecarlo-2` is a second replica."""
        port = self.ports.setdefault(name, free_port())
        with (self.settings.root / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                command or [sys.executable, "-m", "hdis", "serve", name.partition("-")[0]],
                env=(env or self.env) | {"HDIS_METRICS_PORT": str(port)},
                stderr=log,
            )

    def start_all(self, names=ROUTES):
        for name in names:
            self.start(name)
        self.wait_ready()
        return self

    def kill(self, name):
        self.processes[name].kill()
        self.processes[name].wait()

    def ready(self, name):
        assert self.processes[name].poll() is None, f"{name} stopped:\n{self.log(name)}"
        return fetch(f"http://127.0.0.1:{self.ports[name]}/readyz")

    def wait_ready(self):
        until(lambda: all(self.ready(name) for name in self.processes), "the services to be ready")

    def log(self, name):
        return (self.settings.root / f"{name}.log").read_text()

    def metric(self, name, metric, **labels):
        """The sum of the matching samples, or None if there are none."""
        families = text_string_to_metric_families(fetch(f"http://127.0.0.1:{self.ports[name]}/metrics") or "")
        values = [
            s.value for f in families for s in f.samples if s.name == metric and labels.items() <= s.labels.items()
        ]
        return sum(values) if values else None

    def change_profile(self, buyer="default", **profile):
        """Returns the run that ingest numbered for it."""
        before = self.store.last_run()
        write_profile(self.settings, buyer, **profile)
        return until(lambda: (run := self.store.last_run()) > before and run, "ingest to see the profile")

    def decided(self, run=1, buyer="default"):
        def entry():
            return next((e for e in self.ledger.latest(buyer) if e.call.run >= run), None)

        found = until(entry, f"run {run} to be recorded for {buyer}")
        until(lambda: not self.ledger.unsent(1), "the outbox to empty")
        return found

    def events(self, subject, stream=None):
        stream = stream or (PUBLIC_STREAM if subject in PUBLIC_SUBJECTS else INTERNAL_STREAM)
        return [json.loads(body) for body in stored(self.url, subject, stream)]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for name in self.processes:
            self.kill(name)
