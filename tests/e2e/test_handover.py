"""`hdis web` alone, then beside the services, then alone again, on one home."""

import subprocess
import sys

import httpx

from hdis.features.notify import action as notify
from hdis.home import Home
from tests.support.nats_server import until
from tests.support.receivers import Webhook
from tests.support.stack import TEMPERAMENTS, Stack, write_profile


def test_nobody_is_told_twice_and_subscribers_miss_nothing(tmp_path, nats):
    def told(count):
        until(lambda: len(hook.received) >= count, f"message {count}")
        until(lambda: not notify.listing(Home(stack.settings))[0].health.waiting, "it to be marked as sent")

    def published(count):
        until(lambda: len(stack.events("decision.changed")) >= count, f"change {count}")
        until(lambda: not stack.metric("notify", "hdis_consumer_lag"), "notify to read it")

    with Stack(tmp_path, nats.url) as stack, Webhook() as hook:
        notify.add(Home(stack.settings), notify.ChannelRequest(hook.url, topics=["call"]))
        write_profile(stack.settings, **TEMPERAMENTS["WAIT"])
        command, alone = [sys.executable, "-m", "hdis", "web", "--port", "0"], stack.env | {"HDIS_NATS_URL": ""}
        with subprocess.Popen(command, env=alone, stdout=subprocess.PIPE, text=True) as page:
            try:
                url = next(line.split()[-1] for line in page.stdout if "http://" in line)
                told(1)
                write_profile(stack.settings, **TEMPERAMENTS["PREPARE"])
                told(2)
                stack.start_all(["ingest", "decision", "notify"])
                published(2)
                httpx.post(f"{url}numbers", data={"horizon_years": "10"}, trust_env=False, timeout=60)
                told(3)
                for name in stack.processes:
                    stack.kill(name)
                write_profile(stack.settings, **TEMPERAMENTS["WAIT"])
                told(4)
                stack.start_all(["ingest", "decision", "notify"])
                published(4)
            finally:
                page.kill()
        assert [change["sequence"] for change in stack.events("decision.changed")] == [1, 2, 3, 4]
        assert (len(hook.received), stack.ledger.size(), stack.ledger.held(), stack.ledger.unsent()) == (4, 4, [], [])
        assert stack.events("memo.published")[-1]["action"] == "WAIT"
