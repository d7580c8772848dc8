"""A service's life as a process."""

import sys

import pytest

from hdis_shared.bus.provision import provision
from tests.support.cut_line import cut_line
from tests.support.nats_server import until
from tests.support.stack import Stack, ask

# A NATS request on Python 3.11 does this when its reply and the cancellation arrive together.
DEAF = """
import asyncio, contextlib, sys
from hdis_shared.bus import deadletters
from hdis_shared.bus.runtime import run_service
from hdis_shared.bus.service import Service
from hdis_shared.bus.settings import BusSettings
from hdis_shared.base.settings import Settings

async def deaf(*_):
    print("waiting", file=sys.stderr, flush=True)
    for _ in range(3):
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.sleep(1000)
    return 0

def bind(bus, settings):
    service = Service(bus)
    if sys.argv[1] == "chore":
        service.every(1)(deaf)
    else:
        deadletters.count = deaf
    return service

settings = Settings.from_env()
run_service("regret", bind, settings, BusSettings.from_env(settings))
"""


@pytest.mark.parametrize("place", ["check", "chore"])
def test_a_service_stops_though_a_library_swallows_the_cancellation(nats, tmp_path, place):
    ask(nats.url, lambda connection: provision(connection.jetstream(), sample=True, ack_wait=2))
    with Stack(tmp_path, nats.url) as stack:
        stack.start("regret", [sys.executable, "-c", DEAF, place])
        until(lambda: "waiting" in stack.log("regret"), "the service to get there")
        stack.processes["regret"].terminate()
        assert stack.processes["regret"].wait(30) == 0
        assert '"stopped"' in stack.log("regret")


def test_a_service_outlives_a_broker_that_goes_while_it_subscribes(nats, tmp_path):
    ask(nats.url, lambda connection: provision(connection.jetstream(), sample=True, ack_wait=2))
    # It asks for its consumer once to see that it is there, and again to subscribe.
    with cut_line(nats, b"consumer_info_response", nth=2) as url, Stack(tmp_path, url) as stack:
        stack.start_all(["decision"])
        assert ask(nats.url, lambda connection: connection.request("decision.current", b"", 10)).data == b"[]"
        ask(nats.url, lambda connection: connection.jetstream().publish("regret.scored", b"malformed"))
        until(lambda: "dead letter" in stack.log("decision"), "it to take an event")
