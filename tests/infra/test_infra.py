"""The files under infra/, checked by their own programs."""

import json
import re
import runpy
import subprocess

import pytest

from hdis_shared.bus.topology import ROUTES
from hdis_shared.model.decision import Alert
from tests.support.compose import compose_config
from tests.support.nats_server import IMAGE, ROOT

INFRA = ROOT / "infra"


def check(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def services(program):
    return compose_config(program)["services"]


def test_every_long_running_container_is_bounded_watched_and_local(services):
    kept = {name: service for name, service in services.items() if name not in ("setup", "hdis")}
    assert set(kept) == {*ROUTES, "web", "nats", "prometheus", "alertmanager", "grafana"}
    for name, service in kept.items():
        assert service["restart"] and service["mem_limit"] and service["healthcheck"]["test"], name
        assert service["stop_grace_period"] == "30s" and not service["image"].endswith("latest"), name
        assert {port["host_ip"] for port in service.get("ports", [])} <= {"127.0.0.1"}, name
    assert [name for name, service in services.items() if service.get("user", "").startswith("0")] == ["setup"]
    assert services["nats"]["image"] == IMAGE


def test_every_mounted_path_is_committed(services):
    mounts = [v["source"] for s in services.values() for v in s.get("volumes", []) if v["type"] == "bind"]
    assert len(set(mounts)) > 10
    assert [source for source in set(mounts) if not check("git", "ls-files", source, cwd=ROOT)] == []


def test_one_variable_switches_to_the_sample_and_the_gpu_override_touches_only_montecarlo(program, services):
    sample = compose_config(program, HDIS_SAMPLE="1")["services"]
    assert {sample[name]["environment"]["HDIS_SAMPLE"] for name in (*ROUTES, "web", "hdis")} == {"1"}
    assert sample["nats"]["command"] != services["nats"]["command"]
    gpu = compose_config(program, "docker-compose.gpu.yml")["services"]
    assert [name for name in gpu if gpu[name] != services[name]] == ["montecarlo"]


def test_prometheus_accepts_its_configuration_and_the_alert_rules_pass_their_tests(program):
    folder = INFRA / "prometheus"
    check(program("promtool"), "check", "config", "prometheus.yml", cwd=folder)
    check(program("promtool"), "test", "rules", "rules.test.yml", cwd=folder)
    names = {
        kind: re.findall(r"- alert: (\w+)", (folder / f"{kind}.rules.yml").read_text())
        for kind in ("buyer", "operator")
    }
    tested = set(re.findall(r"alertname: (\w+)", (folder / "rules.test.yml").read_text()))
    assert {*names["buyer"], *names["operator"]} == tested and len(names["buyer"]) == len(Alert.__args__)


def test_every_service_is_scraped_and_missed_when_it_is_gone():
    [scraped] = re.findall(r"- names: \[(.*)\]", (INFRA / "prometheus/prometheus.yml").read_text())
    missed = re.findall(r'absent\(hdis_ready{service="(\w+)"', (INFRA / "prometheus/operator.rules.yml").read_text())
    assert scraped.split(", ") == missed == list(ROUTES)


@pytest.mark.parametrize("audience", ["buyer", "operator"])
def test_alertmanager_keeps_the_audiences_apart(program, audience):
    config = f"--config.file={INFRA / 'alertmanager/alertmanager.yml'}"
    assert check(program("amtool"), "config", "routes", "test", config, f"audience={audience}").strip() == audience


def test_the_documented_receivers_are_valid(program, tmp_path):
    [receivers] = re.findall(r"```yaml\n(receivers:.*?)```", (ROOT / "docs/operators/running.md").read_text(), re.S)
    routes = (INFRA / "alertmanager/alertmanager.yml").read_text().partition("receivers:")[0]
    (tmp_path / "alertmanager.yml").write_text(routes + receivers)
    assert "2 receivers" in check(program("amtool"), "check-config", tmp_path / "alertmanager.yml")


def test_the_dashboards_are_current_and_their_panels_do_not_overlap():
    for name, text in runpy.run_path(str(INFRA / "grafana/build_dashboards.py"))["dashboards"]().items():
        assert (INFRA / "grafana/dashboards" / name).read_text() == text, "run `make docs`"
        boxes = [panel["gridPos"] for panel in json.loads(text)["panels"]]
        cells = [(b["x"] + x, b["y"] + y) for b in boxes for x in range(b["w"]) for y in range(b["h"])]
        assert len(cells) == len(set(cells)) == 24 * max(b["y"] + b["h"] for b in boxes)
