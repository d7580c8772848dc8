"""A channel's address from the few things that a buyer knows, so that nobody has to write a URL."""

import re
from urllib.parse import quote, urlencode

from hdis_shared.base.errors import FieldError

SHORTEST_TOPIC = 12
# Apprise knows the servers of these. For any other it would guess one, and send the password there.
_KNOWN_MAIL = re.compile(r"(gmail\.com|yahoo\.(com|ca)|fastmail\.com|zoho\.com)")
_ADDRESS = re.compile(r"[\w.+'-]+@((?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,})")
_MAILBOX = re.compile(r"(mailtos?://[^/?]*)[^?]*\??(.*)")
_STARTTLS, _IMPLICIT_TLS = 587, 465


def phone_url(topic: str) -> str:
    """On ntfy's public server, where whoever knows a topic can read it."""
    if not re.fullmatch(rf"[A-Za-z0-9_-]{{{SHORTEST_TOPIC},64}}", topic):
        raise FieldError({"topic": f"Use {SHORTEST_TOPIC} to 64 letters, digits and dashes that nobody could guess."})
    return f"ntfys://{topic}?mode=cloud"


def email_url(address: str, password: str, server: str = "") -> str:
    """From the buyer's own mailbox to itself, always encrypted. `server` is HOST or HOST:PORT."""
    if not (parts := _ADDRESS.fullmatch(address)):
        raise FieldError({"address": "Write it like name@example.com."})
    if not password:
        raise FieldError({"password": "Enter the app password that your mail provider gave you."})
    domain, options, port = parts[1].lower(), {"user": address, "to": address, "from": address}, ""
    options["pass"] = password.replace("%", "%25")  # Apprise decodes it twice
    if server:
        host, number = _host_and_port(server)
        options, port = options | {"smtp": host, "mode": "ssl" if number == _IMPLICIT_TLS else "starttls"}, f":{number}"
    elif not _KNOWN_MAIL.fullmatch(domain):
        raise FieldError({"server": "Enter your provider's outgoing mail server, like smtp.example.com."})
    return f"mailtos://{domain}{port}?{urlencode(options, quote_via=quote)}"


def is_mailbox(url: str) -> bool:
    return bool(_MAILBOX.fullmatch(url))


def readdressed(url: str, to: str) -> str:
    """From the same mailbox, to this address alone."""
    if not _ADDRESS.fullmatch(to):
        raise FieldError({"to": "Write it like name@example.com."})
    login, query = _MAILBOX.findall(url)[0]
    kept = [pair for pair in query.split("&") if pair.partition("=")[0].lower() not in ("", "to", "cc", "bcc")]
    return f"{login}?{'&'.join([*kept, urlencode({'to': to}, quote_via=quote)])}"


def _host_and_port(server: str) -> tuple[str, int]:
    if re.fullmatch(r"[A-Za-z0-9.-]+(:\d{1,5})?", server):
        host, _, port = server.partition(":")
        if 0 < int(port or _STARTTLS) < 2**16:
            return host, int(port or _STARTTLS)
    raise FieldError({"server": "Write it like smtp.example.com, or smtp.example.com:465."})
