"""Every service and the web page on one machine, with a private broker unless another is named."""

import os
import sys

from hdis.operate.nats_server import PrivateServer, free_port, port_is_free
from hdis.operate.supervisor import Repair, sole_supervisor, supervise
from hdis.web.settings import PORT, WebEnvironment
from hdis_shared.base.settings import Settings
from hdis_shared.bus.settings import BusEnvironment, BusSettings
from hdis_shared.bus.topology import ROUTES
from hdis_shared.wording.notices import SYNTHETIC


def run_everything(settings: Settings, url: str | None, nats_port: int | None) -> None:
    with sole_supervisor(settings.home) as lock:
        commands: dict[str, list[str]] = {}
        repairs = {}
        if not (url := url or BusEnvironment.read().nats_url):
            server = PrivateServer(settings, nats_port)
            url, commands["nats-server"] = server.url, server.command
            repairs["nats-server"] = Repair(server.lost_its_store, server.start_afresh)
            if not server.syncs:
                print(
                    "This nats-server is older than 2.10: a power cut can lose its last two minutes.", file=sys.stderr
                )
        address = BusSettings.from_env(settings, url).address
        hdis = [sys.executable, "-m", "hdis"]
        commands |= {service: [*hdis, "serve", service] for service in ROUTES} | {"web": [*hdis, "web", "--no-open"]}
        web_port = WebEnvironment.read().port or str(PORT if port_is_free(PORT) else free_port())
        env = {name: value for name, value in os.environ.items() if name != "HDIS_METRICS_PORT"}
        env |= {"HDIS_NATS_URL": url, "HDIS_SAMPLE": str(int(settings.sample)), "HDIS_WEB_PORT": web_port}

        lines = [
            f"Home     {settings.home}",
            f"Web page http://127.0.0.1:{web_port}",
            f"Changes  hdis watch --nats {address}",
            "Ctrl-C stops everything.",
        ]
        print(*([SYNTHETIC] if settings.sample else []), *lines, sep="\n", flush=True)
        supervise(commands, env, lock, repairs)
