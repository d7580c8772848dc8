"""Keeps a channel that an invited buyer added away from the server's own network."""

import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

_LOOKUP_SECONDS = 2
_ASSIGNED = ip_network("2000::/3")  # all of the public IPv6 internet
_NAT64 = ip_network("64:ff9b::/96")
_refused: ContextVar[list[object] | None] = ContextVar("refused", default=None)


def is_public(host: object) -> bool:
    """Only a numeric address can be. One that wraps an IPv4 address is judged by that."""
    try:
        address = ip_address(str(host))
    except ValueError:
        return False
    if isinstance(address, IPv6Address):
        inner = ip_address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
        return is_public(inner) if inner else address.is_global and address in _ASSIGNED
    return address.is_global and not address.is_multicast


def leads_inside(host: str) -> bool:
    """For an early, clear refusal. A name that is unknown or slow passes, since every connection is checked too."""
    found: list[object] = []

    def look_up() -> None:
        with suppress(OSError, UnicodeError):
            found.extend(place[0] for *_, place in socket.getaddrinfo(host.strip("[]"), None))

    thread = threading.Thread(target=look_up, daemon=True)
    thread.start()
    thread.join(_LOOKUP_SECONDS)
    return not all(map(is_public, found))


@contextmanager
def public_only() -> Iterator[list[object]]:
    """Inside it, this thread can connect only to public addresses. It gives those that were refused.

    The check is on the socket itself, so it also covers a redirect, and a name that has changed since it was looked up.
    """
    _watch_sockets()
    refused: list[object] = []
    before = _refused.set(refused)
    try:
        yield refused
    finally:
        _refused.reset(before)


@cache
def _watch_sockets() -> None:
    """On first use, since a hook can never be removed."""
    sys.addaudithook(_check)


def _check(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "socket.connect" and (refused := _refused.get()) is not None and not is_public(arguments[1][0]):
        refused.append(arguments[1])
        raise PermissionError("not a public address")
