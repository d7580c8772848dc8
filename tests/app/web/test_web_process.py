import os
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from hdis.web.settings import address
from hdis_shared.base.errors import UserError

COMMAND = [sys.executable, "-m", "hdis", "web"]


def test_flags_outrank_the_environment_and_it_the_defaults(monkeypatch):
    assert address() == ("127.0.0.1", 8470)
    monkeypatch.setenv("HDIS_WEB_HOST", "[::1]")
    monkeypatch.setenv("HDIS_WEB_PORT", "9000")
    assert address() == ("::1", 9000)
    assert address("localhost", "0") == ("localhost", 0)


@pytest.mark.parametrize("port", ["eighty", "-1", "65536", "80.5"])
def test_a_bad_port_is_named(monkeypatch, port):
    monkeypatch.setenv("HDIS_WEB_PORT", port)
    with pytest.raises(UserError, match=f"HDIS_WEB_PORT is '{port}'"):
        address()


def test_a_port_in_use_exits_2_with_the_cure():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = subprocess.run([*COMMAND, "--port", port], capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith(f"hdis: Port {port} is in use")
    assert "--port" in result.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs SIGTERM")
def test_sigterm_stops_it_with_connections_open():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(COMMAND, env=os.environ | {"HDIS_WEB_PORT": "0"}, **pipes) as process:
        try:
            url = httpx.URL(process.stdout.readline().split()[-1])
            assert url.host == "127.0.0.1"
            with (
                httpx.Client(trust_env=False, timeout=60) as page,
                socket.create_connection((url.host, url.port)) as slow,
            ):
                slow.sendall(b"GET / HTTP/1.1\r\n")
                assert "No decision yet" in page.get(url.join("/regret?price=654321")).text
                process.send_signal(signal.SIGTERM)
                out, err = process.communicate(timeout=30)
        finally:
            process.kill()
    assert (process.returncode, out, err) == (0, "", "")
