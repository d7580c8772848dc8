"""python -m tests.benchmarks.bus: the sharing among 1,000 buyers, and each service's memory."""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from random import Random

import psutil

from hdis.operate.nats_server import can_sync
from hdis_services.montecarlo.scenario import perfect_plateau, scenario_for
from hdis_shared.bus.topology import ROUTES
from hdis_shared.data.series import AREAS, SEGMENTS
from tests.support.markets import POLICY
from tests.support.nats_server import NatsServer, program, until
from tests.support.ports import free_port
from tests.support.stack import Stack, write_profile

BUYERS = 1000


def server(root, *, sync):
    port = free_port()
    option = ", sync_interval: always" if sync else ""
    (root / "nats.conf").write_text(f'listen: 127.0.0.1:{port}\njetstream {{ store_dir: "{root}"{option} }}')
    return NatsServer(None, [program(), "--config", root / "nats.conf"], port)


def distinct_scenarios(stack):
    found = set()
    for entry in stack.ledger.entries():
        state = stack.ledger.record_of(entry.id).assessment
        found.add(perfect_plateau(state.purchase.risk_model, state.signals.momentum, POLICY))
        for month in filter(None, (state, state.last_month)):
            for model in ("baseline", "stress"):
                found.add(scenario_for(model, month.plateau.probability, month.signals.momentum, POLICY.montecarlo))
    return len(found)


def many_buyers(root):
    random = Random(1)
    usual = {"HDIS_LOOK_SECONDS": "60", "HDIS_ACK_WAIT_SECONDS": "60", "HDIS_CHECK_SECONDS": "5"}
    with server(root, sync=can_sync(program())) as running, Stack(root, running.url, env=usual) as stack:
        for n in range(BUYERS):
            profile = {
                "area": random.choice(AREAS),
                "segment": random.choice(SEGMENTS),
                "income": random.randrange(9, 30) * 10_000,
            }
            write_profile(stack.settings, f"buyer-{n}", price=random.randrange(400, 1400) * 1000, **profile)
        stack.start_all()
        started, seconds = time.monotonic(), {}
        for what, done in (
            ("decisions", stack.ledger.size),
            ("memos", lambda: stack.metric("memo", "hdis_events_published_total", subject="memo.published") or 0),
        ):
            until(lambda done=done: done() >= BUYERS or time.sleep(1), what, 1800)
            seconds[what] = time.monotonic() - started
            print(f"{BUYERS} {what} after {seconds[what]:.0f} s")
        print(f"memos take {seconds['memos'] / seconds['decisions']:.1f} times as long as decisions")
        print(f"market passes: {stack.metric('signal', 'hdis_market_passes_total'):.0f} for {len(AREAS)} areas")
        simulations = stack.metric("montecarlo", "hdis_simulations_total")
        print(f"simulations: {simulations:.0f} for {distinct_scenarios(stack)} distinct markets and models")
        memory = (f"{name} {psutil.Process(stack.processes[name].pid).memory_info().rss / 1e6:.0f}" for name in ROUTES)
        print("resident MB:", ", ".join(memory))


if __name__ == "__main__":
    print(subprocess.run([program(), "--version"], capture_output=True, text=True).stdout.strip())
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"HDIS_HOME": folder, "HDIS_OFFLINE": "1"}
        many_buyers(Path(folder))
