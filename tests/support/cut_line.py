"""A loopback line to a NATS server that drops once, as if the server were killed just before it replied."""

import socket
from contextlib import contextmanager, suppress
from threading import Thread


@contextmanager
def cut_line(server, reply, nth=1):
    """Yields its URL. It loses the `nth` reply that holds these bytes, and the connection with it."""
    seen = 0

    def is_lost(data):
        nonlocal seen
        seen += reply in data
        return reply in data and seen == nth

    def carry(source, target, lost):
        with source, suppress(OSError):
            while (data := source.recv(65_536)) and not lost(data):
                target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)

    def accept():
        with suppress(OSError):
            while True:
                near, far = listener.accept()[0], socket.create_connection(("127.0.0.1", server.port))
                for way in ((near, far, lambda _: False), (far, near, is_lost)):
                    Thread(target=carry, args=way, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        Thread(target=accept, daemon=True).start()
        yield f"nats://127.0.0.1:{listener.getsockname()[1]}"
    assert seen >= nth, "that reply never came"
