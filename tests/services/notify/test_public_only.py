"""Every server here is the test's own, on loopback, and no name reaches a real resolver."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import ip_address

import pytest

from hdis_services.notify import check_url, public_only, transport
from hdis_services.notify.models import Failure, Message
from hdis_shared.base.errors import UserError
from tests.support.receivers import Mailbox, Webhook

HELLO, PRIVATE = Message("Hello", "A test."), Failure(cause="private")


@pytest.fixture(autouse=True)
def looked_up(monkeypatch):
    """Every name leads to 127.0.0.1."""
    asked, real = [], socket.getaddrinfo

    def resolve(host, *rest, **options):
        asked.append(host)
        try:
            assert ip_address(host).is_loopback
        except ValueError:
            host = "127.0.0.1"
        return real(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setenv("no_proxy", "*")
    return asked


def test_which_addresses_are_public():
    private = (
        "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255 :: ::1 "
        "fd00::1 fe80::1%eth0 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: a.name /a/file"
    )
    assert not any(map(public_only.is_public, private.split()))
    assert all(map(public_only.is_public, ["93.184.216.34", "2606:2800::1", "64:ff9b::5db8:d822"]))


@pytest.mark.parametrize(
    "url",
    [
        "json://127.0.0.1/x",
        "jsons://[::1]/x",
        "form://inside.test/x",
        "ntfy://inside.test/topic",
        "gotify://inside.test/token",
        "mailto://me:pw@example.test?smtp=inside.test",
    ],
)
def test_a_private_server_is_refused_when_it_is_added(url):
    assert check_url(url)
    with pytest.raises(UserError, match="private network"):
        check_url(url, only_public=True)


def test_a_topic_or_a_token_is_never_looked_up(looked_up):
    for url in ("ntfys://a-long-secret-topic?mode=cloud", "tgram://123456789:abcdefg_hijklmnop/1234"):
        assert check_url(url, only_public=True)
    assert not looked_up


def test_nothing_is_sent_to_a_private_address_or_a_name_for_one():
    with Webhook() as hook, Mailbox().open() as mailbox:
        urls = [hook.url, mailbox.url, f"ntfy://127.0.0.1:{hook.server_port}/topic"]
        urls += [url.replace("127.0.0.1", "inside.test") for url in urls]
        assert [transport.send(url, HELLO, only_public=True) for url in urls] == [PRIVATE] * 6
        assert (hook.tries, mailbox.received) == (0, [])
        assert [transport.send(url, HELLO) for url in urls] == [None] * 6


def test_a_public_server_is_sent_to_but_cannot_redirect_inside(monkeypatch):
    monkeypatch.setattr(public_only, "is_public", lambda host: host == "127.0.0.2")
    answers = [307, 200]

    class Outside(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            self.send_response(answers.pop())
            self.send_header("Location", f"http://127.0.0.1:{hook.server_port}/")
            self.end_headers()

    with Webhook() as hook, HTTPServer(("127.0.0.2", 0), Outside) as outside:
        threading.Thread(target=outside.serve_forever, args=(0.01,), daemon=True).start()
        url = f"json://127.0.0.2:{outside.server_port}/"
        outcomes = [transport.send(url, HELLO, only_public=True) for _ in range(2)]
        outside.shutdown()
    assert (outcomes, answers, hook.tries) == ([None, PRIVATE], [], 0)
