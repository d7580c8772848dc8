"""The product installed outside the checkout: by the Dockerfile's steps, from a wheel, and from a git URL."""

import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import httpx
import pytest

from hdis_shared.wording.notices import SYNTHETIC
from tests.support.nats_server import ROOT, until

UV = Path(sys.executable).with_name("uv")
pytestmark = pytest.mark.timeout(900)


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def works(venv, cwd):
    assert run(venv / "bin/python", "-c", "import hdis; print(hdis.__file__)", cwd=cwd).startswith(str(venv))
    assert run(venv / "bin/hdis", "decide", "--sample", cwd=cwd).startswith(SYNTHETIC)
    release = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert run(venv / "bin/hdis", "--version", cwd=cwd).split() == ["hdis", release]


def fresh_venv(folder, package):
    run(UV, "venv", "--python", sys.executable, folder / "venv", cwd=folder)
    run(UV, "pip", "install", "--python", folder / "venv", "-c", ROOT / "requirements.txt", package, cwd=folder)
    return folder / "venv"


def test_from_a_wheel_with_all_its_data_files(tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=ROOT)
    venv = fresh_venv(tmp_path, *tmp_path.glob("*.whl"))
    works(venv, tmp_path)
    [site] = venv.glob("lib/*/site-packages")
    sources = run("git", "ls-files", "app", "services", "shared", cwd=ROOT).splitlines()
    assert [name for name in sources if not (site / name.partition("/")[2]).exists()] == []


def test_one_command_from_a_git_url_starts_the_page_and_opens_it(tmp_path):
    """The browser is a script that notes the address, and the terminal is a pseudo-terminal."""
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > {shlex.quote(str(tmp_path))}/opened\n')
    browser.chmod(0o700)
    source = ["--python", sys.executable, "-c", ROOT / "requirements.txt", "--from", f"git+{ROOT.as_uri()}"]
    env = os.environ | {"BROWSER": str(browser), "DISPLAY": ":0", "UV_TOOL_DIR": str(tmp_path / "tools")}
    opened, (screen, terminal) = tmp_path / "opened", os.openpty()
    command = [UV, "tool", "run", "--quiet", *source, "hdis", "web", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, env=env, stdout=terminal) as process:
        try:
            until(lambda: process.poll() is not None or (opened.exists() and opened.read_text()), "the browser", 600)
            page = httpx.get(opened.read_text().strip(), params={"sample": 1}, trust_env=False, timeout=120)
            assert page.status_code == 200 and SYNTHETIC in page.text
        finally:
            process.terminate()
            os.close(screen)
            os.close(terminal)


@pytest.mark.long
def test_by_the_dockerfiles_install_steps(tmp_path):
    build_stage = (ROOT / "infra/Dockerfile").read_text().split("\nFROM ")[0]
    allowed = (ROOT / ".dockerignore").read_text().split()
    (source := tmp_path / "src").mkdir()
    for instruction, _, rest in (line.partition(" ") for line in build_stage.splitlines()):
        if instruction == "COPY":
            *names, target = rest.split()
            for name in names:
                assert f"!{name}" in allowed
                (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / target)
        elif instruction == "RUN":
            step = rest.replace("/opt/hdis", shlex.quote(str(tmp_path / "opt")))
            run(
                "env",
                f"PATH={Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
                "PIP_COMPILE=0",  # bytecode is half of the time
                "sh",
                "-c",
                step,
                cwd=source,
            )
    shutil.rmtree(source)
    works(tmp_path / "opt", tmp_path)
