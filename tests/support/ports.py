"""Ports that stay free until a test uses them, even while it restarts what listens there.

The system's own choice would not: it gives the same numbers to outgoing connections, and to other test processes.
"""

import socket
from contextlib import suppress
from functools import cache
from itertools import cycle

from hdis.operate.nats_server import port_is_free

BLOCK = 500
BLOCKS = range(20_000, 32_000, BLOCK)  # Linux gives out ports from 32,768, and macOS from 49,152


@cache
def _claim():
    """A block of this process's own, held for as long as the UDP socket on its first number stays open."""
    lock = socket.socket(type=socket.SOCK_DGRAM)
    for first in BLOCKS:
        with suppress(OSError):
            lock.bind(("127.0.0.1", first))
            return lock, cycle(range(first, first + BLOCK))
    raise RuntimeError("Too many test processes are running: every block of ports is taken.")


def free_port():
    return next(filter(port_is_free, _claim()[1]))
