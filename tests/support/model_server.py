"""A loopback server that speaks OpenAI's chat protocol, and misbehaves on request."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.memo_cases import WAIT, assess


def completion(content, finish="stop", **message):
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": text, **message}}
    return {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 20}}


def role_of(request):
    return request["response_format"]["json_schema"]["name"]


def packet_of(request):
    return json.loads(request["messages"][1]["content"].partition("\n")[0])


def sound_reply(request):
    """A reply that is true of the sample's condos on the WAIT day."""
    packet, state = packet_of(request), assess(WAIT)
    if role_of(request) == "narrator":
        return {"lines": [f"For now, {packet['prices']}, while {packet['leverage']}."]}
    if role_of(request) == "plateau":
        return state.plateau.quality.model_dump(exclude={"source", "reason"})
    labels = state.regime.model_dump(include={"regime", "cycle_stage", "analogue"})
    return labels | {"signals_used": [f"momentum.trend={packet['momentum.trend']}"], "confidence": "medium"}


def replying(**fields):
    """Sound replies, with these fields replaced wherever a role has them."""
    return lambda request: completion({key: fields.get(key, value) for key, value in sound_reply(request).items()})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(request)
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        answer = self.server.answer(request)
        with suppress(OSError):
            if answer in ("hang", "drip"):
                self._stall(answer)
            elif answer != "hang up":
                self._send(*(answer if isinstance(answer, tuple) else (200, answer)))

    def _send(self, status, body):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("location", f"{self.server.url}/elsewhere")
        self.end_headers()
        self.wfile.write(data)

    def _stall(self, how):
        if how == "drip":
            self._send(200, b" ")
        while not self.server.closing.wait(0.02):
            if how == "drip":
                self.wfile.write(b" ")

    def log_message(self, *_):
        pass


@contextmanager
def model_server(monkeypatch):
    """Configures the product to use it. Set `answer` to a function of the request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.headers, server.closing = [], [], threading.Event()
        server.answer = replying()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        monkeypatch.setenv("HDIS_LLM_BASE_URL", server.url)
        monkeypatch.setenv("HDIS_LLM_MODEL", "test-model")
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
