"""The compose stack without Docker: each container's own command and environment, and a real Prometheus.

Only paths, host names and ports are moved, to a scratch folder and loopback.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
import yaml

from hdis.operate.nats_server import can_sync
from hdis_shared.bus.topology import ROUTES
from hdis_shared.model.decision import RANK
from hdis_shared.model.turn import SIGNS, STATES
from hdis_shared.wording.turn import SIGN_TESTS
from tests.support import nats_server
from tests.support.compose import compose_config
from tests.support.nats_server import ROOT, NatsServer, until
from tests.support.ports import free_port
from tests.support.stack import Stack, ask, fetch

BIN = Path(sys.executable).parent


def start_nats(root, port, service):
    """On a store that has streams from before there were accounts."""
    with NatsServer(root / "nats/sample-1") as old:
        ask(old.url, lambda connection: connection.jetstream().add_stream(name="EARLIER", subjects=["earlier"]))
    config = (ROOT / "infra/nats/nats.conf").read_text()
    if not can_sync(nats_server.program()):
        config = config.replace("sync_interval: always", "")
    config = config.replace("0.0.0.0:4222", f"127.0.0.1:{port}").replace(":8222", f":{free_port()}")
    (root / "nats.conf").write_text(config)
    [script] = service["command"]
    moves = {"$$": "$", "/data": f"{root}/nats", "/etc/nats": str(root), "nats-server": nats_server.program()}
    for inside, outside in moves.items():
        script = script.replace(inside, outside)
    return NatsServer(None, [*service["entrypoint"], script], port)


def start_prometheus(program, root, ports):
    config = yaml.safe_load((ROOT / "infra/prometheus/prometheus.yml").read_text())
    [job] = config["scrape_configs"]
    [found] = job.pop("dns_sd_configs")
    assert found["port"] == 9400
    job["static_configs"] = [{"targets": [f"127.0.0.1:{ports[name]}" for name in found["names"]]}]
    config |= {"alerting": {}, "global": {"scrape_interval": "2s", "evaluation_interval": "2s"}}
    config["rule_files"] = [str(ROOT / "infra/prometheus" / name) for name in config["rule_files"]]
    (root / "prometheus.yml").write_text(yaml.safe_dump(config))
    address = f"127.0.0.1:{free_port()}"
    flags = [
        f"--config.file={root}/prometheus.yml",
        f"--storage.tsdb.path={root}/tsdb",
        f"--web.listen-address={address}",
    ]
    return subprocess.Popen([program("prometheus"), *flags], stderr=subprocess.DEVNULL), f"http://{address}"


@pytest.fixture(scope="module")
def up(tmp_path_factory, program, nats_program):
    program("prometheus")
    root, port, web = tmp_path_factory.mktemp("compose"), free_port(), free_port()
    services = compose_config(program, HDIS_SAMPLE="1", HDIS_UID=str(os.getuid()), HDIS_GID=str(os.getgid()))[
        "services"
    ]
    shutil.copytree(ROOT / "home/policy", root / "policy")
    moves = {"nats:4222": f"127.0.0.1:{port}", "0.0.0.0": "127.0.0.1", "8470": str(web)}

    def moved(text):
        for old, new in moves.items():
            text = text.replace(old, new)
        return f"{root}{text}" if text.startswith("/") else text

    def container(name):
        service = services[name]
        first, *rest = [*(service.get("entrypoint") or ["hdis"]), *(service.get("command") or [])]
        env = {key: moved(value) for key, value in service["environment"].items()}
        return [BIN / first, *map(moved, rest)], env | {"PATH": str(BIN), "HOME": str(root)}

    command, env = container("setup")
    subprocess.run(command, env=env, check=True)
    with start_nats(root, port, services["nats"]) as server, Stack(root / "data", server.url) as stack:
        for name in (*ROUTES, "web"):
            stack.start(name, *container(name))
        prometheus, url = start_prometheus(program, root, stack.ports)
        try:
            stack.decided()
            yield SimpleNamespace(stack=stack, services=services, container=container, moved=moved, prometheus=url)
        finally:
            prometheus.kill()
            prometheus.wait()


def query(up, expr):
    reply = json.loads(fetch(f"{up.prometheus}/api/v1/query?{urlencode({'query': expr})}") or "{}")
    return reply.get("data", {}).get("result", [])


def panels(name):
    return json.loads((ROOT / "infra/grafana/dashboards" / name).read_text())["panels"]


def test_each_health_check_passes(up):
    for name in (*ROUTES, "web"):
        _, _, *check = up.services[name]["healthcheck"]["test"]
        check = [up.moved(part).replace("9400", str(up.stack.ports[name])) for part in check]
        until(lambda check=check: subprocess.run([sys.executable, *check], capture_output=True).returncode == 0, name)


def test_the_brokers_earlier_streams_are_kept(up):
    login = {"user": "hdis", "password": (up.stack.settings.root.parent / "secrets/nats-password").read_text()}
    assert ask(up.stack.url, lambda connection: connection.jetstream().stream_info("EARLIER"), **login)


def expected(decided):
    """What each panel's queries must give: a value, labels, or a value for each month."""
    turn, signals, decision = decided["turn"], decided["signals"], decided["decision"]
    history = decided["history"]

    def months(key):
        return dict(zip(history["month"], history[key], strict=True))

    def by_month(column, scale=1):
        return {month: on * scale for month, on in zip(history["month"], column, strict=True)}

    points = {"PME": 30, "IS": 25, "SS": 15, "RPN": 15, "AR": 15}
    return {
        "Your call": [RANK[decision["action"]]],
        "The market": [STATES.index(turn["state"])],
        "Figures for": [{"month": decided["month"]}],
        "Data": [1],
        **{SIGN_TESTS[name]: [turn["signs"][name]["holds"]] for name in SIGNS},
        "Monthly price change, over three months": [months("slope")],
        "Homes for sale, against a year ago": [months("listings_year_change")],
        "Rates": [months("policy_rate"), months("mortgage_rate")],
        "Signs that held": [by_month(history["signs"][name]) for name in SIGNS],
        "Five checks of the wider market, in points": [
            by_month(history["components"][n], p) for n, p in points.items()
        ],
        "Months of inventory": [signals["inventory"]["moi"]],
        "Room to negotiate, 0 to 1": [decided["leverage"]["score"]],
        "Payment strain, z": [signals["affordability"]["z"]],
        "Your downside, 1 in 4": [decided["montecarlo"]["precedents"]["low_p25"]],
        "Your regret balance": [round(decided["regret"]["rms"], 2)],
    }


def shown(up, segment):
    def read(panel, target):
        expr = target["expr"].replace("$area", "gta").replace("$segment", segment).replace("$buyer", "default")
        rows = until(lambda: query(up, expr), expr)
        if panel["type"] == "barchart":
            return {row["metric"]["month"]: float(row["value"][1]) for row in rows}
        [row] = rows
        return row["metric"] or float(row["value"][1])

    return {panel["title"]: [read(panel, target) for target in panel["targets"]] for panel in panels("buyer.json")}


def decide(up, *flags):
    command, env = up.container("hdis")
    return json.loads(subprocess.run([command[0], "decide", "--json", *flags], env=env, capture_output=True).stdout)


def test_every_panel_shows_what_decide_gives(up):
    assert shown(up, "condo") == expected(decide(up))


def test_the_segment_switch_moves_the_market_panels(up):
    freehold, wanted = shown(up, "freehold"), expected(decide(up, "--segment", "freehold"))
    market = [title for title in wanted if not title.startswith("Your")]
    assert [freehold[title] for title in market] == [wanted[title] for title in market]
    assert len(freehold["Rates"][0]) == 24


def test_every_operations_panel_has_data_and_no_alert_fires(up):
    until(lambda: len(query(up, "hdis_ready == 1")) == len(ROUTES), "every service to be scraped")
    for panel in panels("operations.json"):
        [target] = panel["targets"]
        if "hdis_feed_" not in target["expr"]:  # the sample has no feeds
            until(lambda target=target: query(up, target["expr"]), panel["title"])
    assert query(up, 'ALERTS{alertstate="firing"}') == []


def test_gauges_are_back_after_a_restart_with_no_new_run(up):
    for name, metric in (("leverage", "hdis_history_leverage"), ("decision", "hdis_buyer_rms")):
        before = up.stack.metric(name, metric)
        up.stack.kill(name)
        up.stack.start(name, *up.container(name))
        assert until(lambda name=name, metric=metric: up.stack.metric(name, metric), metric) == before
    assert up.stack.store.last_run() == 1
