import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

KEPT = {"HDIS_REAL_DATA", "HDIS_FAULT_RUNS"}
for name in [name for name in os.environ if name.startswith("HDIS_") and name not in KEPT]:
    del os.environ[name]
os.environ["HDIS_OFFLINE"] = "1"


def pytest_collection_modifyitems(items):
    """The longest first, so that both workers finish together."""
    items.sort(key=lambda item: item.path.parent.name != "e2e")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the developer's own home."""
    monkeypatch.setenv("HDIS_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def real_data():
    """The publishers' files, which may not be redistributed."""
    folder = os.environ.get("HDIS_REAL_DATA")
    if not folder:
        pytest.skip("set HDIS_REAL_DATA to test on the publishers' data")
    assert Path(folder, "gta").is_dir(), f"HDIS_REAL_DATA={folder} has no gta/ folder"
    return Path(folder).absolute()


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def hdis(capsys):
    """Run the command line in this process."""
    from hdis.cli import main

    def run(*args):
        capsys.readouterr()
        try:
            code = main([str(arg) for arg in args])
        except SystemExit as stop:
            code = stop.code
        return Result(code, *capsys.readouterr())

    return run


@pytest.fixture
def nats(tmp_path):
    """A real server with JetStream, new for each test."""
    from tests.support.nats_server import NatsServer

    with NatsServer(tmp_path / "jetstream") as server:
        yield server


@pytest.fixture(scope="session")
def nats_program():
    """For tests in which the product starts nats-server itself, so a container will not do."""
    from tests.support import nats_server

    if not nats_server.program():
        pytest.skip("install nats-server to run this test")


@pytest.fixture(scope="session")
def program():
    """Finds another project's program. Without it a test is skipped, except in CI."""

    def find(name):
        found = shutil.which(name)
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"install {name} to run this test")
        return found

    return find
