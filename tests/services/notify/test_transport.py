"""What a URL may make Apprise do, and what comes back from a real HTTP or SMTP server."""

import io
import logging
import ssl
import subprocess

import pytest
from aiosmtpd.smtp import AuthResult
from hypothesis import given
from hypothesis import strategies as st

from hdis.features.notify.urls import FieldError, email_url, phone_url
from hdis_services.notify import check_url, transport
from hdis_services.notify.models import Attachment, Failure, Message
from hdis_shared.base.errors import UserError
from tests.support.receivers import SECRET, Mailbox, Webhook

HELLO = Message("Zoë <b>& 王</b>", "First <i>line</i> & more.\n\nSecond.")
HERE = f"127.0.0.1:1/{SECRET}"


@pytest.fixture
def logged(caplog):
    """All that reaches the root logger. `caplog` also listens to loggers that do not propagate."""
    handler = logging.StreamHandler(io.StringIO())
    logging.root.addHandler(handler)
    with caplog.at_level(logging.DEBUG):
        yield handler.stream
    logging.root.removeHandler(handler)


@pytest.mark.parametrize(
    "url",
    [
        *(f"{local}://" for local in ("syslog", "dbus", "gnome", "macosx", "windows", "blink1")),
        f"file:///{SECRET}",
        f"http://{HERE}",
        f"json://{HERE}?optional=yes",
        f"json://{HERE}?retry=9&wait=60",
        f"json://{HERE}?TEMPLATE=/tmp/{SECRET}",
        f"json://{HERE}?%74emplate=/tmp/{SECRET}",
        f"mailto://127.0.0.1:1?from=a@example.invalid&pgpkey=/tmp/{SECRET}",
        f"mailto://127.0.0.1:1?from=a@example.invalid&to={SECRET}",
        f"json://{HERE} syslog://",
        f"json://{HERE}\nsyslog://",
        f"json://{HERE}{'x' * 2000}",
        f"json://[{SECRET}",
        f"{SECRET}@example.invalid",
        "",
    ],
    ids=lambda url: url[:70],
)
def test_anything_but_one_plain_network_address_is_refused_without_being_quoted(url, logged):
    with pytest.raises(UserError) as refusal:
        check_url(url)
    assert SECRET not in f"{refusal.value}{refusal.value.__cause__}{refusal.value.__context__}{logged.getvalue()}"


def test_a_second_address_after_a_comma_is_never_a_second_channel():
    with Webhook() as first, Webhook() as second:
        transport.send(f"{first.url},{second.url}", HELLO)
        assert second.tries == 0


def test_every_kind_is_one_that_apprise_has():
    from apprise.plugins import N_MGR

    assert [scheme for scheme in transport.KINDS if scheme not in N_MGR] == []


@given(st.sampled_from(sorted(transport.KINDS)), st.text(":/@?&=%#[]+-.a1é", max_size=30))
def test_whatever_is_typed_is_accepted_or_refused_with_a_reason(scheme, rest):
    try:
        assert check_url(f"{scheme}://{rest}").kind == transport.KINDS[scheme]
    except UserError as error:
        assert str(error).endswith(".")


def test_a_webhook_gets_the_text_as_it_is_and_may_have_headers_of_its_own():
    with Webhook() as hook:
        assert transport.send(f"{hook.url}?+X-Key=1&-page=2&:extra=3", HELLO) is None
        assert (hook.titles, hook.received[0]["message"]) == ([HELLO.title], HELLO.body)


def test_ntfy_on_ones_own_server_gets_the_topic():
    with Webhook() as hook:
        assert transport.send(f"ntfy://127.0.0.1:{hook.server_port}/{SECRET}?mode=private", HELLO) is None
        assert (hook.received[0]["topic"], hook.titles) == (SECRET, [HELLO.title])


def test_each_way_of_failing_is_told_apart_and_none_is_logged(monkeypatch, logged, capsys):
    with Webhook() as hook:
        hook.status = 500
        assert transport.send(hook.url, HELLO) == Failure(cause="refused", status=500)
        assert transport.send(Mailbox().url, HELLO) == Failure(cause="unreachable")
        hook.answering.clear()
        monkeypatch.setattr(transport, "LONGEST_SECONDS", 0.2)
        assert transport.send(hook.url, HELLO) == Failure(cause="slow")
    assert SECRET not in logged.getvalue() + "".join(capsys.readouterr())


def test_an_email_keeps_markup_as_text_and_carries_the_pdf():
    with Mailbox().open() as mailbox:
        assert transport.send(mailbox.url, HELLO._replace(attachment=Attachment("memo.pdf", b"%PDF-\xff"))) is None
    [mail] = mailbox.received
    assert mail["subject"] == HELLO.title
    assert all("<i>" not in part.get_content() for part in mail.walk() if part.get_content_type() == "text/html")
    assert "First <i>line</i> & more." in mail.get_body(("plain",)).get_content()
    assert [(f.get_filename(), f.get_content()) for f in mail.iter_attachments()] == [("memo.pdf", b"%PDF-\xff")]


def test_the_email_form_logs_in_over_tls_with_any_password(tmp_path, program):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    subprocess.run([program("openssl"), *make.split(), "-keyout", key, "-out", certificate], capture_output=True)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    logins, password = [], "a b&c=d/e#f%41+g@h:"

    def accept(server, session, envelope, mechanism, login):
        logins.append((login.login.decode(), login.password.decode()))
        return AuthResult(success=True)

    with Mailbox().open(tls_context=tls, require_starttls=True, auth_required=True, authenticator=accept) as mailbox:
        url = email_url("me+home@example.invalid", password, f"127.0.0.1:{mailbox.port}")
        assert transport.send(url, HELLO) == Failure(cause="unreachable") and not logins  # nobody vouches for it
        assert transport.send(f"{url}&verify=no", HELLO) is None
    assert logins == [("me+home@example.invalid", password)]
    assert mailbox.received[0]["to"] == "me+home@example.invalid"


@pytest.mark.parametrize(
    ("make", "field"),
    [
        (lambda: phone_url("short"), "topic"),
        (lambda: phone_url("long-enough/but?template=x"), "topic"),
        (lambda: email_url("nobody", "p"), "address"),
        (lambda: email_url("me@example.invalid", ""), "password"),
        (lambda: email_url("me@example.invalid", "p"), "server"),
        (lambda: email_url("me@example.invalid", "p", "host/?x=1"), "server"),
    ],
)
def test_a_mistake_in_a_form_names_its_field(make, field):
    with pytest.raises(FieldError) as refusal:
        make()
    assert list(refusal.value.by_field) == [field]
