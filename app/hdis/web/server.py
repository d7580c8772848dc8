"""Runs the page as a process."""

import asyncio
import errno
import ipaddress
import logging
import os
import signal
import socket
import sys
from contextlib import suppress
from types import FrameType

import uvicorn
from starlette.datastructures import State

from hdis.features.access.password import credentials_path
from hdis.web import browser
from hdis.web.guard import hosts_from_env
from hdis.web.settings import WebEnvironment
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.bus import logs
from hdis_shared.bus.settings import BusEnvironment
from hdis_shared.wording.notices import SYNTHETIC

STOP_SECONDS = 8
BACKGROUND_SECONDS = 2  # what is cut short is done at the next start


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, state: State) -> None:
        super().__init__(config)
        self._state, self._signal = state, int(signal.SIGTERM)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.should_exit, self._signal = True, sig

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """A write is given time to finish. Open pages are not waited for, and nor is a backtest."""
        state = self._state
        for server in self.servers:
            server.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(state.writing.acquire(), STOP_SECONDS)
        state.background.stop(BACKGROUND_SECONDS)
        _leave(self._signal, None)


def serve(settings: Settings, host: str, port: int, open_browser: bool | None = False) -> None:
    # For the start: as a container's first process, it would otherwise ignore them.
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, _leave)
    hosts, listener = hosts_from_env(), listen(host, port)
    from hdis.web.app import create_app  # after the port is ours, so that a taken one is reported at once

    bound = ipaddress.ip_address(listener.getsockname()[0])
    loopback = (WebEnvironment.read().published_on or bound).is_loopback
    app = create_app(settings, hosts, loopback=loopback, services=bool(BusEnvironment.read().nats_url))
    app.state.address = host, listener.getsockname()[1]
    # No access log: a what-if's address holds the buyer's numbers.
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, server_header=False, proxy_headers=False, ws="none"
    )
    if not (loopback or credentials_path(settings).exists()):
        print(
            "hdis: other computers can reach this port, and there is no password, so the page stays closed. "
            "It opens as soon as you run `hdis password`.",
            file=sys.stderr,
        )
    browser.show(_announce(settings, bound, listener.getsockname()[1]), open_browser)
    logs.configure("web", logging.WARNING)
    app.state.background.start()
    _Server(config, app.state).run([listener])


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


def _announce(settings: Settings, address: ipaddress.IPv4Address | ipaddress.IPv6Address, port: int) -> str:
    if address.version == 4:
        host = "127.0.0.1" if address.is_unspecified else str(address)
    else:
        host = "[::1]" if address.is_unspecified else f"[{address}]"
    if settings.sample:
        print(SYNTHETIC)
    url = f"http://{host}:{port}/"
    print(f"The page is at {url}", flush=True)
    return url


def _leave(number: int, _: FrameType | None) -> None:
    os._exit(130 if number == signal.SIGINT else 0)
