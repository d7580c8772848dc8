"""hdis up"""

import argparse
import os
import sys

from hdis.commands._flags import Commands, add_command, add_nats, add_sample


def register(commands: Commands) -> None:
    parser = add_command(commands, "up", "run the nine services and the web page, without Docker", run)
    add_nats(parser, "HDIS_NATS_URL, else start one on loopback")
    parser.add_argument("--nats-port", type=int, default=4222, metavar="N", help="for the server it starts")
    add_sample(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.operate import nats_server
    from hdis.operate.supervisor import supervise
    from hdis.web.settings import PORT, WebEnvironment
    from hdis_shared.base.settings import Settings
    from hdis_shared.bus.settings import BusEnvironment, BusSettings
    from hdis_shared.bus.topology import ROUTES
    from hdis_shared.wording.notices import SYNTHETIC

    settings = Settings.from_env(sample=args.sample)
    commands: dict[str, list[str]] = {}
    if not (url := args.nats or BusEnvironment.read().nats_url):
        url = f"nats://127.0.0.1:{args.nats_port}"
        server = commands["nats-server"] = nats_server.server_command(settings, args.nats_port)
        if not nats_server.can_sync(server[0]):
            print("This nats-server is older than 2.10.23: a power cut can lose its last two minutes.", file=sys.stderr)
    address = BusSettings.from_env(settings, url).address
    hdis = [sys.executable, "-m", "hdis"]
    commands |= {service: [*hdis, "serve", service] for service in ROUTES} | {"web": [*hdis, "web"]}
    web_port = WebEnvironment.read().port or str(PORT if nats_server.port_is_free(PORT) else nats_server.free_port())
    env = {name: value for name, value in os.environ.items() if name != "HDIS_METRICS_PORT"}
    env |= {"HDIS_NATS_URL": url, "HDIS_SAMPLE": str(int(settings.sample)), "HDIS_WEB_PORT": web_port}

    lines = [
        f"Home     {settings.home}",
        f"Web page http://127.0.0.1:{web_port}",
        f"Changes  hdis watch --nats {address}",
        "Ctrl-C stops everything.",
    ]
    print(*([SYNTHETIC] if settings.sample else []), *lines, sep="\n", flush=True)
    supervise(commands, env)
