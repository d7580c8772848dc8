"""The compose file as Compose itself resolves it. That needs no Docker engine."""

import json
import os
import shutil
import subprocess

from tests.support.nats_server import ROOT


def compose_config(program, *overrides, **env):
    plugin = shutil.which("docker") and subprocess.run(["docker", "compose", "version"], capture_output=True)
    command = ["docker", "compose"] if plugin and plugin.returncode == 0 else [program("docker-compose")]
    files = [part for name in ("docker-compose.yml", *overrides) for part in ("--file", name)]
    command += [*files, "--env-file", os.devnull, "--profile", "commands", "config", "--format", "json"]
    result = subprocess.run(command, cwd=ROOT, env=os.environ | env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)
