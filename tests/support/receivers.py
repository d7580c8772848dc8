"""A webhook and a mail server on this machine, which keep what they are sent."""

import json
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller

from tests.support.ports import free_port

SECRET = "s3cret-Xyzzy"


class Webhook(ThreadingHTTPServer):
    """Set `status` to make it refuse, and clear `answering` to make it hang."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.status, self.tries, self.received = 200, 0, []
        self.answering = threading.Event()
        self.answering.set()
        self.url = f"json://user:{SECRET}@127.0.0.1:{self.server_port}/{SECRET}"

    @property
    def titles(self):
        return [message["title"] for message in self.received]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A sender that was killed, or gave up."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.tries += 1
        self.server.answering.wait()
        if (status := self.server.status) == 200:
            self.server.received.append(message)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(f"You asked for {self.path}".encode())

    def log_message(self, *_):
        pass


class Mailbox:
    def __init__(self):
        self.port, self.received = free_port(), []
        self.url = f"mailto://127.0.0.1:{self.port}?from=hdis@example.invalid&to={SECRET}@example.invalid"

    async def handle_DATA(self, server, session, envelope):
        self.received.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    @contextmanager
    def open(self, **options):
        controller = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=60, **options)
        controller.start()
        try:
            yield self
        finally:
            controller.stop()
