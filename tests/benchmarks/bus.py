"""python -m tests.benchmarks.bus: the cost of a hop, the sharing among 1,000 buyers, and each service's memory."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import nats
import psutil

from hdis.operate.nats_server import can_sync
from hdis_services.montecarlo.scenario import perfect_plateau, scenario_for
from hdis_shared.bus.provision import provision
from hdis_shared.bus.topology import INTERNAL_STREAM, ROUTES
from hdis_shared.data.health import SnapshotRef
from hdis_shared.data.series import AREAS, SEGMENTS
from hdis_shared.events import MonteCarloSimulated, wire
from tests.support.markets import BOLD, POLICY, TRUE_BOTTOM, sample_pipeline
from tests.support.nats_server import NatsServer, program, until
from tests.support.ports import free_port
from tests.support.stack import Stack, write_profile

EVENTS, ROUNDS, BUYERS = 500, 5, 1000
BARE_HOP = """
import asyncio, sys, nats
async def main():
    js = (await nats.connect(sys.argv[1])).jetstream()
    pull = await js.pull_subscribe("montecarlo.simulated", "regret", stream="HDIS_INTERNAL")
    while True:
        [message] = await pull.fetch(1, timeout=60)
        await js.publish("regret.scored", message.data, stream="HDIS_INTERNAL")
        await message.ack()
asyncio.run(main())
"""


def server(root, *, sync):
    port = free_port()
    option = ", sync_interval: always" if sync else ""
    (root / "nats.conf").write_text(f'listen: 127.0.0.1:{port}\njetstream {{ store_dir: "{root}"{option} }}')
    return NatsServer(None, [program(), "--config", root / "nats.conf"], port)


async def time_hop(url, command, bodies):
    """Seconds an event, from the first result of a waiting backlog to the last, so start-up is left out."""
    connection = await nats.connect(url)
    js = connection.jetstream()
    await provision(js, sample=True, ack_wait=60)
    for body in bodies:
        await js.publish("montecarlo.simulated", body)
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while (await js.stream_info(INTERNAL_STREAM)).state.messages < 2 * len(bodies):
            await asyncio.sleep(0.25)
        process.kill()
    results = await js.subscribe("regret.scored", ordered_consumer=True, headers_only=True)
    times = [(await results.next_msg()).metadata.timestamp for _ in bodies]
    await connection.close()
    return (times[-1] - times[0]).total_seconds() / (len(bodies) - 1)


def hop(*, sync):
    state = sample_pipeline().assess(BOLD, TRUE_BOTTOM)
    state = state.model_copy(update={"regret": None, "decision": None})
    state = state.model_copy(
        update={"last_month": state.last_month.model_copy(update={"regret": None, "decision": None})}
    )
    fields = {"store": "s", "sample": True, "policy": POLICY, "snapshot": SnapshotRef(rows=0, sha256="")}
    bodies = [wire.encode(MonteCarloSimulated(run=n, assessment=state, **fields)) for n in range(EVENTS)]
    commands = {"bare": ["-c", BARE_HOP], "ours": ["-m", "hdis", "serve", "regret", "--sample", "--nats"]}
    best = dict.fromkeys(commands, float("inf"))
    for _ in range(ROUNDS):
        for name, arguments in commands.items():
            with tempfile.TemporaryDirectory() as root, server(Path(root), sync=sync) as running:
                seconds = asyncio.run(time_hop(running.url, [sys.executable, *arguments, running.url], bodies))
            best[name] = min(best[name], seconds)
    ours, bare = best["ours"] * 1000, best["bare"] * 1000
    print(
        f"hop of {len(bodies[0]) / 1000:.0f} kB, {'synced' if sync else 'not synced'} to disk: "
        f"regret service {ours:.2f} ms, bare nats-py {bare:.2f} ms, ratio {ours / bare:.1f}"
    )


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
        for synced in {False, can_sync(program())}:
            hop(sync=synced)
        if "--hop" not in sys.argv:
            many_buyers(Path(folder))
