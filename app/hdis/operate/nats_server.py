"""A private nats-server on loopback, for running without Docker."""

import json
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.bus.access import access_config, ensure_password, write_private
from hdis_shared.bus.settings import password_file

SYNC_FROM = (2, 10, 23)  # older servers reject `sync_interval`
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


def server_command(settings: Settings, port: int) -> list[str]:
    """Writes the server's configuration into the home, and returns the command that starts it."""
    program = find_server()
    if program is None:
        raise UserError(f"nats-server is not on PATH. {INSTALL}")
    if not port_is_free(port):
        raise UserError(f"Port {port} is taken. Choose another with --nats-port, or use that server with --nats URL.")
    folder: Path = settings.home / "nats"
    sync = ", sync_interval: always" if can_sync(program) else ""
    try:
        write_private(
            folder / "nats.conf",
            f"listen: 127.0.0.1:{port}\n"
            f"jetstream {{ store_dir: {json.dumps(str(folder), ensure_ascii=False)}{sync} }}\n"
            + access_config(ensure_password(password_file(settings))),
        )
    except OSError as error:
        raise UserError(f"Cannot write in {folder}: {error.strerror}. Set HDIS_HOME to a folder you own.") from error
    return [program, "--config", str(folder / "nats.conf"), "--log", str(folder / "nats.log")]
