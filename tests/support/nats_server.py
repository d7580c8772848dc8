"""A real nats-server for tests: from PATH, else in a container, else Debian's package unpacked into .tools."""

import os
import shutil
import socket
import subprocess
import time
from functools import cache
from pathlib import Path

from filelock import FileLock

from hdis.operate.nats_server import find_server
from tests.support.ports import free_port

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".tools"
IMAGE = "nats:2.11.15-alpine"
MISSING = (
    "The bus tests need a NATS server. Install nats-server (`apt install nats-server`, `brew install nats-server` "
    "or https://nats.io/download), or start Docker."
)


def until(condition, what, seconds=120):
    """Waits for something true and returns it. The limit only ends a test that is already lost."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def docker_runs():
    return shutil.which("docker") and subprocess.run(["docker", "info"], capture_output=True).returncode == 0


def unpack_debian_package():
    TOOLS.mkdir(exist_ok=True)
    with FileLock(TOOLS / "lock"):
        if not (TOOLS / "usr/sbin/nats-server").exists() and shutil.which("apt-get"):
            (TOOLS / "lists/partial").mkdir(parents=True, exist_ok=True)
            apt = ["apt-get", "-qq", f"-oDir::State::Lists={TOOLS}/lists", f"-oDir::Cache={TOOLS}/lists"]
            for step in (["update"], ["download", "nats-server"]):
                subprocess.run([*apt, *step], cwd=TOOLS, capture_output=True)
            for package in TOOLS.glob("nats-server*.deb"):
                subprocess.run(["dpkg", "-x", package, TOOLS], check=True)
            shutil.rmtree(TOOLS / "lists")
    os.environ["PATH"] += f"{os.pathsep}{TOOLS / 'usr/sbin'}"


@cache
def program():
    """The nats-server to run, or None for a container."""
    if os.environ.get("NATS") == "container":
        assert docker_runs(), "NATS=container needs a running Docker engine."
        return None
    if not find_server() and not docker_runs():
        unpack_debian_package()
        assert find_server(), MISSING
    return find_server()


class NatsServer:
    """Keeps its port and its store when killed and started again."""

    def __init__(self, folder, command=None, port=None):
        self.port = port or free_port()
        self.url = f"nats://127.0.0.1:{self.port}"
        self.process = self.container = None
        self.command = command or (
            program() and [program(), "-js", "-sd", folder, "-a", "127.0.0.1", "-p", str(self.port)]
        )

    def start(self):
        if self.command:
            self.process = subprocess.Popen(self.command, stderr=subprocess.DEVNULL)
        elif self.container:
            self.container.get_wrapped_container().start()
        else:
            from testcontainers.core.container import DockerContainer

            self.container = DockerContainer(IMAGE).with_command("-js -sd /data")
            self.container.with_bind_ports(4222, ("127.0.0.1", self.port)).start()
        try:
            until(self._greets, "nats-server to start")
        except BaseException:  # a `with` that fails to enter never exits
            self.__exit__()
            raise
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
        else:
            self.container.get_wrapped_container().kill()
            self.container.get_wrapped_container().wait()

    def _greets(self):
        assert not self.process or self.process.poll() is None, f"nats-server stopped: {self.command}"
        try:
            with socket.create_connection(("127.0.0.1", self.port), timeout=2) as client:
                return client.recv(4) == b"INFO"
        except OSError:
            return False

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.container.stop() if self.container else self.kill()
