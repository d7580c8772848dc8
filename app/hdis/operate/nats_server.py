"""A private nats-server on loopback, for running without Docker."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import suppress

from hdis.operate.accounts import access_config, adopt_streams, ensure_password, write_private
from hdis.operate.home_files import UP_LOCK
from hdis_shared.base.errors import UserError
from hdis_shared.base.locks import is_held
from hdis_shared.base.settings import Settings
from hdis_shared.bus.settings import DEFAULT_PORT, password_file

SYNC_FROM = (2, 10, 0)  # older servers reject `sync_interval`
INSTALL = (
    "Install it (`apt install nats-server`, `brew install nats-server`, or from https://nats.io/download), "
    "or give --nats the URL of a server with JetStream."
)


def find_server() -> str | None:
    return shutil.which("nats-server", path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"]))


def can_sync(program: str) -> bool:
    shown = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
    return tuple(map(int, re.findall(r"\d+", shown)[:3])) >= SYNC_FROM


def port_is_free(port: int) -> bool:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", port))
        except (OSError, OverflowError):
            return False
    return True


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def choose_port(wanted: int | None) -> int:
    """Debian's package starts a server of its own on the usual port, so by default take the next free one."""
    if wanted is None:
        return next(filter(port_is_free, range(DEFAULT_PORT, DEFAULT_PORT + 100)), None) or free_port()
    if not port_is_free(wanted):
        raise UserError(f"Port {wanted} is taken. Choose another with --nats-port, or use that server with --nats URL.")
    return wanted


def running_url(settings: Settings) -> str | None:
    """Of the server that `hdis up` runs on this home or its sample."""
    for home in (settings.home, Settings(settings.root, sample=True).home):
        with suppress(OSError):
            if is_held(home / UP_LOCK):
                return (home / "nats" / "url").read_text()
    return None


class PrivateServer:
    def __init__(self, settings: Settings, port: int | None) -> None:
        if (program := find_server()) is None:
            raise UserError(f"nats-server is not on PATH. {INSTALL}")
        self.settings, self.folder, self.port = settings, settings.home / "nats", choose_port(port)
        self.syncs = can_sync(program)
        self.url = f"nats://127.0.0.1:{self.port}"
        self.command = [program, "--config", str(self.folder / "nats.conf"), "--log", str(self.folder / "nats.log")]
        self._configure()

    def lost_its_store(self) -> bool:
        """The server would go on answering, and store nothing."""
        return not all((self.folder / name).exists() for name in ("nats.conf", "jetstream"))

    def start_afresh(self) -> None:
        print(
            f"Files in {self.folder} were deleted, so the broker starts again without them. "
            "Past events may be lost; `hdis history` still has every decision.",
            file=sys.stderr,
        )
        self._configure()

    def _configure(self) -> None:
        folder, sync = self.folder, ", sync_interval: always" if self.syncs else ""
        try:
            write_private(
                folder / "nats.conf",
                f"listen: 127.0.0.1:{self.port}\n"
                f"jetstream {{ store_dir: {json.dumps(str(folder), ensure_ascii=False)}{sync} }}\n"
                + access_config(ensure_password(password_file(self.settings))),
            )
            write_private(folder / "url", self.url)
            (folder / "jetstream").mkdir(exist_ok=True)
            adopt_streams(folder)
        except OSError as error:
            cure = "Set HDIS_HOME to a folder you own."
            raise UserError(f"Cannot write in {folder}: {error.strerror}. {cure}") from error
