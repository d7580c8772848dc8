"""Runs the page as a process."""

import errno
import ipaddress
import os
import signal
import socket
import sys
from types import FrameType

import uvicorn

from hdis.web.guard import hosts_from_env
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.wording.notices import SYNTHETIC


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        _leave(sig, frame)


def serve(settings: Settings, host: str, port: int) -> None:
    # For the start: as a container's first process, it would otherwise ignore them.
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, _leave)
    hosts, listener = hosts_from_env(), listen(host, port)
    from hdis.web.app import create_app  # after the port is ours, so that a taken one is reported at once

    # No access log: a what-if's address holds the buyer's numbers.
    config = uvicorn.Config(
        create_app(settings, hosts, loopback=ipaddress.ip_address(listener.getsockname()[0]).is_loopback),
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
    )
    _announce(settings, *listener.getsockname()[:2])
    _Server(config).run([listener])


def listen(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, place = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(place, family=family)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            cure = "is in use. If `hdis up` or `hdis web` is running, the page is there already; otherwise choose"
        elif code == errno.EACCES:
            cure = "is not open to this user. Choose"
        else:
            raise UserError(
                f"Cannot listen on '{host}': it is not an address of this machine. "
                "Set --host or HDIS_WEB_HOST to one that is, such as 127.0.0.1."
            ) from error
        raise UserError(f"Port {port} {cure} another with --port or HDIS_WEB_PORT.") from error


def _announce(settings: Settings, host: str, port: int) -> None:
    address = ipaddress.ip_address(host)
    if not address.is_loopback:
        print(
            f"hdis: listening on {host}. The page has no password: whoever can reach it can read buyers' finances. "
            "It answers only to localhost and the names in HDIS_WEB_HOSTS.",
            file=sys.stderr,
        )
    if address.is_unspecified:
        host = "127.0.0.1" if address.version == 4 else "::1"
    if settings.sample:
        print(SYNTHETIC)
    print(f"The dashboard is at http://{host if address.version == 4 else f'[{host}]'}:{port}/", flush=True)


def _leave(number: int, _: FrameType | None) -> None:
    """Nothing here writes, so there is no reason to wait for open pages, or for a backtest that is still running."""
    os._exit(130 if number == signal.SIGINT else 0)
