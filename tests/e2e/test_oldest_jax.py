"""The simulation's own tests, on the JAX that an Intel Mac gets. They run on this computer's build of it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.nats_server import ROOT

pytestmark = [pytest.mark.long, pytest.mark.timeout(1200)]
UV = Path(sys.executable).with_name("uv")


def run(*command, **options):
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr
    return done.stdout


@pytest.mark.parametrize("system", ["x86_64-apple-darwin", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"])
@pytest.mark.parametrize("pins", [(), ("-c", "requirements.txt")])
def test_every_library_has_a_wheel(system, pins):
    wheels = [f"--python-platform={system}", "--python-version=3.13", "--only-binary=:all:", "--python", sys.executable]
    chosen = run(UV, "pip", "compile", *wheels, *pins, "pyproject.toml")
    assert ("jaxlib==0.4.38" in chosen) == (system == "x86_64-apple-darwin")


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="that JAX has no wheel for this Python")
def test_the_kernel_and_the_released_decisions(tmp_path):
    pins = re.findall(r"^(jax\S+) ; sys_platform == 'darwin'", (ROOT / "requirements.txt").read_text(), re.MULTILINE)
    run(UV, "pip", "install", "--python", sys.executable, "--target", tmp_path, "--no-deps", *pins)
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert run(sys.executable, "-c", "import jax; print(jax.__version__)", env=env).strip() == "0.4.38"
    run(sys.executable, "-m", "pytest", "-q", "tests/services/montecarlo", "tests/release", "-m", "not long", env=env)
